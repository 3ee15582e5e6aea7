#include "agent/trace/sites.h"

#include "agent/trace/slow_calls.h"
#include "base/class_name.h"
#include "base/map.h"
#include "base/mutf8.h"

#include <pthread.h>
#include <xxhash.h>

struct rules rules;
struct site *sites;
_Atomic bool sites_unsettled;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t last_site;
static ARRAY(struct holder) holders;
static struct map by_hash, by_title;
static struct intern texts;
static struct schedule {
    uint32_t done;
    bool is_due;
} reviews, rewrites;
static ARRAY(uint32_t) newly_called;

bool sites_init(void)
{
    if (!sites)
        sites = calloc(MAX_SITES, sizeof *sites);
    return sites && (holders.count || array_push(&holders, (struct holder){.title = ""}));
}

void sites_lock(void)
{
    pthread_mutex_lock(&lock);
}

void sites_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static uint64_t hash_of(struct utf8 text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text.bytes, text.size, seed);
}

static const char *keep(struct utf8 text)
{
    uint32_t id = intern_add(&texts, text.bytes, text.size);
    return id ? intern_get(&texts, id) : NULL;
}

static const char *keep_title(struct buffer *title)
{
    const char *kept = title->failed ? NULL : keep(utf8_of(buffer_string(title)));
    buffer_free(title);
    return kept;
}

void put_class_title(struct buffer *out, struct utf8 name)
{
    size_t start = out->size;
    mutf8_append(out, name.bytes, name.size);
    if (*buffer_string(out))
        class_name_dot((char *)out->bytes + start);
}

uint32_t holder_find(struct utf8 name)
{
    return map_get(&by_hash, hash_of(name, 0));
}

uint32_t holder_add(struct utf8 name)
{
    uint32_t id = holder_find(name);
    if (id || holders.count == MAX_SITES)
        return id;
    struct buffer title = {0};
    put_class_title(&title, name);
    struct holder holder = {.title = keep_title(&title)};
    id = (uint32_t)holders.count;
    return holder.title && array_push(&holders, holder) && map_put(&by_hash, hash_of(name, 0), id)
               ? id
               : 0;
}

struct holder *holder_at(uint32_t id)
{
    return &holders.items[id];
}

uint32_t site_find(uint32_t holder, struct utf8 name, struct utf8 descriptor)
{
    return holder ? map_get(&by_hash, hash_of(name, hash_of(descriptor, holder))) : 0;
}

uint32_t site_with_title(const char *title)
{
    return map_get(&by_title, hash_of(utf8_of(title), 0));
}

uint32_t site_add(uint32_t holder, struct utf8 name, struct utf8 descriptor)
{
    uint32_t id = site_find(holder, name, descriptor);
    if (id || !holder || last_site + 1 == MAX_SITES)
        return id;
    struct buffer title = {0};
    buffer_printf(&title, "%s.", holder_at(holder)->title);
    mutf8_append(&title, name.bytes, name.size);
    id = last_site + 1;
    struct site *site = &sites[id];
    site->title = keep_title(&title);
    site->name = keep(name);
    site->descriptor = keep(descriptor);
    if (!site->title || !site->name || !site->descriptor ||
        !map_put(&by_hash, hash_of(name, hash_of(descriptor, holder)), id))
        return 0;
    site->holder = holder;
    site->is_constructor = utf8_is(name, "<init>");
    site->next_in_holder = holder_at(holder)->first_site;
    site->next_with_title = site_with_title(site->title);
    map_put(&by_title, hash_of(utf8_of(site->title), 0), id);
    return holder_at(holder)->first_site = last_site = id;
}

uint32_t site_count(void)
{
    return last_site;
}

static uint32_t ask_for(struct schedule *schedule)
{
    sites_unsettled = schedule->is_due = true;
    return schedule->done + 1;
}

static uint32_t begin(struct schedule *schedule)
{
    bool is_due = schedule->is_due;
    schedule->is_due = false;
    return is_due ? ++schedule->done : 0;
}

void site_needs_review(uint32_t id, bool with_overrides)
{
    sites_unsettled = true;
    if (with_overrides)
        holder_at(sites[id].holder)->review_round = ask_for(&reviews);
    else if (!array_push(&newly_called, id))
        site_needs_review(id, true);
}

void holder_needs_rewrite(uint32_t id)
{
    holder_at(id)->rewrite_round = ask_for(&rewrites);
}

uint32_t sites_begin_reviews(void)
{
    /* Most of these were rewritten as their class was loaded, and need no round. */
    for (size_t i = 0; i < newly_called.count; i++) {
        const struct site *site = &sites[newly_called.items[i]];
        struct reach planned = site->planned;
        if (reach_merge(&planned, site->wanted))
            holder_at(site->holder)->review_round = ask_for(&reviews);
    }
    array_free(&newly_called);
    rules.has_urgent_sites = false;
    return begin(&reviews);
}

uint32_t sites_begin_rewrites(void)
{
    return begin(&rewrites);
}

void sites_end_round(void)
{
    sites_unsettled = reviews.is_due || rewrites.is_due || newly_called.count;
}

static void update_slow_calls(struct site *site)
{
    int64_t threshold_ns = INT64_MAX;
    bool keeps_slowest = false;
    FOR_EACH_RULE (i, site->matched & ~rules.resting) {
        int64_t asked_ns = rules.list[i].pattern.threshold_ns;
        keeps_slowest |= asked_ns < 0;
        if (asked_ns >= 0 && asked_ns < threshold_ns)
            threshold_ns = asked_ns;
    }
    site->threshold_ns = threshold_ns;
    if (keeps_slowest != (site->slowest_group != 0))
        site->slowest_group = keeps_slowest ? slow_calls_next_group() : 0;
}

void site_update(struct site *site)
{
    if (site->has_probes && (site->is_dropped || !(site->matched | site->planned.rules))) {
        site->has_probes = false;
        holder_needs_rewrite(site->holder);
    }
    update_slow_calls(site);
    site->role = !site->has_probes                         ? ROLE_OFF
                 : site->matched & ~rules.resting          ? ROLE_MATCHED
                 : !(site->planned.rules & ~rules.resting) ? ROLE_OFF
                 : site->planned.levels > 0                ? ROLE_FOLLOWED
                                                           : ROLE_WATCHED;
    rules.skips_too_much |= site->is_skipped && site->role;
}

void site_set_state(struct site *site, const char *state, const char *detail)
{
    site->is_news |= !site->state || strcmp(site->state, state) || strcmp(site->detail, detail);
    site->state = state;
    site->detail = detail;
}

bool reach_merge(struct reach *reach, struct reach more)
{
    if (!more.rules || (!(more.rules & ~reach->rules) && !(more.roots & ~reach->roots) &&
                        more.levels <= reach->levels))
        return false;
    reach->rules |= more.rules;
    reach->roots |= more.roots;
    if (reach->levels < more.levels)
        reach->levels = more.levels;
    return true;
}
