#include "agent/trace/rests.h"

#include "agent/trace/probe_binding.h"
#include "base/map.h"
#include "base/time.h"

#include <sys/param.h>
#include <xxhash.h>

enum {
    PROMPT_REMOVALS = 4,
    MOST_GROWTHS = 10 /* of a rest, fourfold each time: to 24 days */
};

static const int64_t first_rest_ns = 2 * SECOND;

static struct map removals; /* by the hash of a rule's text */

static uint64_t key_of(const struct rule *rule)
{
    return XXH3_64bits(rule->text, strlen(rule->text));
}

void rests_note_removal(const struct rule *rule)
{
    if (rule->has_matched)
        map_put(&removals, key_of(rule), map_get(&removals, key_of(rule)) + 1);
}

/* The next recording may have no budget, and must get those probes back. */
static uint64_t rules_with_dropped_probes(void)
{
    uint64_t found = 0;
    for (const struct site *site = sites + 1; site <= sites + site_count(); site++)
        found |= site->is_dropped ? site->planned.rules : 0;
    return found;
}

static bool begin_rest(struct rule *rule)
{
    uint32_t count = map_get(&removals, key_of(rule));
    if (!rule->has_matched || count < PROMPT_REMOVALS)
        return false;
    rule->rests_until_ns = clock_ns(CLOCK_REALTIME) +
                           (first_rest_ns << 2 * MIN(count - PROMPT_REMOVALS, MOST_GROWTHS));
    rule->rest_follow = rules.follow;
    return true;
}

uint64_t rests_choose(uint64_t asked, uint32_t follow)
{
    uint64_t kept = asked, may_rest = rules.active & ~asked & ~rules_with_dropped_probes();
    FOR_EACH_RULE (i, asked & rules.resting) {
        if (rules.list[i].rest_follow != follow)
            kept &= ~(UINT64_C(1) << i);
    }
    rules.resting &= may_rest;
    FOR_EACH_RULE (i, may_rest & ~rules.resting) {
        rules.resting |= (uint64_t)begin_rest(&rules.list[i]) << i;
    }
    return kept | rules.resting;
}

uint64_t rests_ended(int64_t time_ns)
{
    uint64_t ended = 0;
    FOR_EACH_RULE (i, rules.resting) {
        ended |= (uint64_t)(rules.list[i].rests_until_ns <= time_ns) << i;
    }
    return ended;
}

int64_t rests_next_end_ns(void)
{
    int64_t end_ns = 0;
    sites_lock();
    FOR_EACH_RULE (i, rules.resting) {
        if (!end_ns || rules.list[i].rests_until_ns < end_ns)
            end_ns = rules.list[i].rests_until_ns;
    }
    sites_unlock();
    return end_ns;
}

void rests_skip_probes(JNIEnv *jni)
{
    sites_lock();
    uint32_t count = site_count() + 1;
    jboolean *is_skipped = rules.resting ? calloc(count, sizeof *is_skipped) : NULL;
    for (uint32_t id = 1; id < count; id++) {
        sites[id].is_skipped = is_skipped && sites[id].has_probes && !sites[id].role;
        if (sites[id].is_skipped)
            is_skipped[id] = true;
    }
    rules.skips_too_much = false;
    sites_unlock();
    probe_binding_skip(jni, is_skipped, is_skipped ? (jsize)count : 0);
    free(is_skipped);
    rests_check_skipping(jni);
}

void rests_check_skipping(JNIEnv *jni)
{
    sites_lock();
    bool skips_too_much = rules.skips_too_much;
    sites_unlock();
    if (skips_too_much)
        probe_binding_skip(jni, NULL, 0);
}
