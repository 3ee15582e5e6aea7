/* The flags that choose events, the same on every verb that reads. */
#pragma once

#include "verb.h"

extern const struct flag selector_flags[];

/* Ignores flags that are not selectors. The value must outlive the selection, and may be cut up. */
bool selectors_take(struct selection *selection, struct given_flag given, struct error *error);
bool selectors_check(const struct selection *selection, struct error *error);
bool selectors_check_live(const struct selection *selection, struct error *error);
bool selectors_parse_bound(struct given_flag given, struct time_bound *bound, struct error *error);
