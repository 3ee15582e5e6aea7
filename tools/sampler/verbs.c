#include "verb.h"

#define VERBS(VERB)                                                                                \
    VERB(record)                                                                                   \
    VERB(ps)                                                                                       \
    VERB(start)                                                                                    \
    VERB(stop)                                                                                     \
    VERB(status)                                                                                   \
    VERB(dump)                                                                                     \
    VERB(doctor)                                                                                   \
    VERB(top)                                                                                      \
    VERB(stream)                                                                                   \
    VERB(serve)                                                                                    \
    VERB(convert)                                                                                  \
    VERB(report)                                                                                   \
    VERB(calls)                                                                                    \
    VERB(info)                                                                                     \
    VERB(diff)

#define DECLARE(name) extern const struct verb verb_##name;
#define LIST(name) &verb_##name,
VERBS(DECLARE)

const struct verb *const verbs[] = {VERBS(LIST) NULL};
