#include "agent/trace/summary.h"

#include "agent/trace/rules.h"
#include "agent/trace/trace.h"
#include "schema/event_types.h"

#include <inttypes.h>

static void put_miss(struct buffer *out, const struct rule *rule, const char *when)
{
    buffer_printf(out, "trace=%s matched no method%s", rule->text, when);
    if (*rule->suggestion)
        buffer_printf(out, "; did you mean %s?", rule->suggestion);
}

void summary_report_misses(void)
{
    struct buffer lines[MAX_RULES] = {0};
    sites_lock();
    FOR_EACH_RULE (i, rules.active) {
        if (!rules.list[i].has_matched && !rules.list[i].is_implied)
            put_miss(&lines[i], &rules.list[i], "");
    }
    sites_unlock();
    for (size_t i = 0; i < MAX_RULES; i++) {
        if (lines[i].size)
            report("%s", buffer_string(&lines[i]));
        buffer_free(&lines[i]);
    }
}

static void put_matches(struct buffer *out, unsigned rule, int64_t follow)
{
    struct rule_counts counts = rule_counts(rule, follow);
    buffer_printf(out, "trace=%s matched %" PRIu32 " method%s", rules.list[rule].text,
                  counts.matched, counts.matched == 1 ? "" : "s");
    if (counts.followed)
        buffer_printf(out, " and followed %" PRIu32, counts.followed);
    if (counts.left_out)
        buffer_printf(out, "; sampler calls lists %" PRIu32 " left alone or dropped",
                      counts.left_out);
}

void trace_summarise(const struct options *asked, struct buffer *out)
{
    sites_lock();
    uint64_t named = rules_named(asked->trace);
    FOR_EACH_RULE (i, named) {
        if (!rules.list[i].has_matched && rules.list[i].is_implied)
            continue;
        buffer_text(out, "  ");
        if (rules.list[i].has_matched)
            put_matches(out, i, asked->follow);
        else
            put_miss(out, &rules.list[i], " of the classes loaded so far");
        buffer_byte(out, '\n');
    }
    sites_unlock();
}
