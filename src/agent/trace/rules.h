/* Changing the rules, and matching against them. Everything here needs sites_lock. */
#pragma once

#include "agent/trace/sites.h"

/* Makes the items of the option `trace` the rules that do not rest. Marks the classes whose probes
 * must change, but for those that only the rules in `added` match. */
bool rules_set(const char *items, uint32_t follow, uint64_t *added, struct error *error);
void rules_remove(uint64_t removed);
/* The rules that stand for those items. */
uint64_t rules_named(const char *items);

uint64_t rules_for_annotations(void);
/* Each gives those of `among` that apply. Class names have dots. */
uint64_t rules_that_may_match(uint64_t among, const char *class_title);
uint64_t rules_matching_method(uint64_t among, const char *class_title, struct utf8 name);
/* `type` has slashes. */
uint64_t rules_matching_annotation(uint64_t among, struct utf8 type);

/* Methods, with each overload counted. */
struct rule_counts {
    uint32_t matched, followed;
    uint32_t left_out; /* of those */
};

struct rule_counts rule_counts(unsigned rule, int64_t follow);
/* Whether a recording with this `follow` can see calls of the site under the rule. */
bool rule_reaches(unsigned rule, int64_t follow, const struct site *site);
