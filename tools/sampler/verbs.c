#include "verb.h"

#define VERBS(VERB)                                                                                \
    VERB(convert)                                                                                  \
    VERB(report)                                                                                   \
    VERB(info)                                                                                     \
    VERB(diff)

#define DECLARE(name) extern const struct verb verb_##name;
#define LIST(name) &verb_##name,
VERBS(DECLARE)

const struct verb *const verbs[] = {VERBS(LIST) NULL};
