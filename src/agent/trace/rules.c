#include "agent/trace/rules.h"

#include "agent/trace/rests.h"
#include "base/mutf8.h"

static uint64_t rule_named(const char *item, size_t size)
{
    FOR_EACH_RULE (i, rules.active) {
        if (utf8_is((struct utf8){item, size}, rules.list[i].text))
            return UINT64_C(1) << i;
    }
    return 0;
}

uint64_t rules_named(const char *items)
{
    uint64_t named = 0;
    for (const char *end; (end = strchr(items, '\n')); items = end + 1)
        named |= rule_named(items, (size_t)(end - items));
    return named;
}

static void narrow(struct reach *reach, uint64_t kept)
{
    reach->rules &= kept;
    reach->roots &= kept;
    if (!reach->rules)
        reach->levels = 0;
}

static void keep_only(uint64_t kept)
{
    FOR_EACH_RULE (i, rules.active & ~kept) {
        rests_note_removal(&rules.list[i]);
        free(rules.list[i].text);
    }
    rules.active = kept;
    rules.resting &= kept;
    rules.in_platform &= kept;
    rules.implemented &= kept;
    rules.has_wanted_sites &= kept != 0;
    for (struct site *site = sites + 1; site <= sites + site_count(); site++) {
        site->matched &= kept;
        narrow(&site->wanted, kept);
        narrow(&site->wanted_of_overrides, kept);
        narrow(&site->planned, kept);
        if (!site->planned.rules) {
            site->state = NULL;
            site->is_dropped = false;
        }
        site_update(site);
    }
}

static bool add_rule(const char *item, size_t size, struct error *error)
{
    if (rules.active == UINT64_MAX)
        return error_set(error, "at most %d patterns can be traced at once; join some with *",
                         MAX_RULES);
    int index = __builtin_ctzll(~rules.active);
    struct rule *rule = &rules.list[index];
    *rule = (struct rule){.text = strndup(item, size)};
    if (!rule->text)
        return error_set(error, "there is no memory for tracing");
    if (!trace_pattern_parse(&rule->pattern, rule->text, error)) {
        free(rule->text);
        return false;
    }
    rule->is_implied =
        rule->pattern.is_annotation && strcmp(rule->pattern.glob, &TRACE_ANNOTATED[1]) == 0;
    rules.active |= UINT64_C(1) << index;
    return true;
}

static int count_items(const char *items)
{
    int count = 0;
    for (; *items; items++)
        count += *items == '\n';
    return count;
}

void rules_remove(uint64_t removed)
{
    keep_only(rules.active & ~removed);
}

bool rules_set(const char *items, uint32_t follow, uint64_t *added, struct error *error)
{
    uint64_t kept = rests_choose(rules_named(items), follow);
    if (__builtin_popcountll(rules.resting) + count_items(items) > MAX_RULES)
        kept &= ~rules.resting;
    keep_only(kept);
    for (const char *end; (end = strchr(items, '\n')); items = end + 1)
        if (!rule_named(items, (size_t)(end - items)) &&
            !add_rule(items, (size_t)(end - items), error)) {
            keep_only(kept);
            return false;
        }
    *added = rules.active & ~kept;
    rules.follow = (uint8_t)follow;
    for (struct site *site = sites + 1; site <= sites + site_count(); site++)
        if (site->matched & ~rules.resting && site->planned.levels <= follow)
            holder_needs_rewrite(site->holder);
    return true;
}

uint64_t rules_for_annotations(void)
{
    uint64_t found = 0;
    FOR_EACH_RULE (i, rules.active) {
        found |= (uint64_t)rules.list[i].pattern.is_annotation << i;
    }
    return found;
}

uint64_t rules_that_may_match(uint64_t among, const char *class_title)
{
    uint64_t found = 0;
    FOR_EACH_RULE (i, among) {
        found |= (uint64_t)trace_pattern_may_match(&rules.list[i].pattern, class_title) << i;
    }
    return found;
}

uint64_t rules_matching_method(uint64_t among, const char *class_title, struct utf8 name)
{
    static struct buffer title;
    title.size = title.failed = 0;
    buffer_text(&title, class_title);
    buffer_byte(&title, '.');
    mutf8_append(&title, name.bytes, name.size);
    uint64_t found = 0;
    FOR_EACH_RULE (i, among) {
        if (trace_pattern_matches(&rules.list[i].pattern, class_title, buffer_string(&title)))
            found |= UINT64_C(1) << i;
    }
    return found;
}

uint64_t rules_matching_annotation(uint64_t among, struct utf8 type)
{
    struct buffer title = {0};
    put_class_title(&title, type);
    uint64_t found = 0;
    FOR_EACH_RULE (i, among) {
        if (trace_pattern_matches_annotation(&rules.list[i].pattern, buffer_string(&title)))
            found |= UINT64_C(1) << i;
    }
    buffer_free(&title);
    return found;
}

bool rule_reaches(unsigned rule, int64_t follow, const struct site *site)
{
    return site->matched >> rule & 1 || (site->planned.rules >> rule & 1 && follow &&
                                         site->planned.levels + follow > rules.follow);
}

struct rule_counts rule_counts(unsigned rule, int64_t follow)
{
    struct rule_counts counts = {0};
    for (const struct site *site = sites + 1; site <= sites + site_count(); site++) {
        if (!site->state || !rule_reaches(rule, follow, site))
            continue;
        ++*(site->matched >> rule & 1 ? &counts.matched : &counts.followed);
        counts.left_out += !site->has_probes;
    }
    return counts;
}
