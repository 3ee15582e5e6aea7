#include "model/filter.h"

#include "base/time.h"
#include "model/profile.h"

#include <fnmatch.h>
#include <string.h>

enum {
    MATCHED = 1,
    INCLUDED = 2,
    EXCLUDED = 4
};

static int64_t saturating_add(int64_t left, int64_t right)
{
    int64_t sum;
    if (__builtin_add_overflow(left, right, &sum))
        return right > 0 ? INT64_MAX : INT64_MIN;
    return sum;
}

/* That time on the day the inputs start, or on the next when that is nearer to them. */
static int64_t time_of_day(int64_t since_midnight_ns, int64_t start_ns, int64_t end_ns)
{
    time_t start = start_ns / SECOND;
    int64_t times_ns[2];
    for (int day = 0; day < 2; day++) {
        struct tm local;
        localtime_r(&start, &local);
        local = (struct tm){.tm_year = local.tm_year,
                            .tm_mon = local.tm_mon,
                            .tm_mday = local.tm_mday + day,
                            .tm_hour = (int)(since_midnight_ns / (3600 * SECOND)),
                            .tm_isdst = -1};
        if (__builtin_mul_overflow(mktime(&local), SECOND, &times_ns[day]))
            return INT64_MAX;
        times_ns[day] = saturating_add(times_ns[day], since_midnight_ns % (3600 * SECOND));
    }
    double early_ns = (double)start_ns - (double)times_ns[0];
    return times_ns[early_ns > 0 && (double)times_ns[1] - (double)end_ns < early_ns];
}

static int64_t resolve(struct time_bound bound, int64_t start_ns, int64_t end_ns, int64_t open_ns)
{
    switch (bound.anchor) {
    case BOUND_AFTER_START:
        return saturating_add(start_ns, bound.time_ns);
    case BOUND_BEFORE_END:
        return saturating_add(end_ns, -bound.time_ns);
    case BOUND_TIME_OF_DAY:
        return time_of_day(bound.time_ns, start_ns, end_ns);
    case BOUND_EPOCH:
        return bound.time_ns;
    default:
        return open_ns;
    }
}

void filter_set_range(struct filter *filter, int64_t start_ns, int64_t end_ns)
{
    filter->from_ns = resolve(filter->selection->from, start_ns, end_ns, INT64_MIN);
    filter->to_ns = resolve(filter->selection->to, start_ns, end_ns, INT64_MAX);
    filter->has_range = true;
}

/* Brackets are common in names ("byte[]", "[truncated]"), so here they stand for themselves. */
static bool matches(const char *glob, const char *text)
{
    struct buffer escaped = {0};
    for (; *glob; glob++) {
        if (*glob == '[' || *glob == '\\')
            buffer_byte(&escaped, '\\');
        buffer_byte(&escaped, (uint8_t)*glob);
    }
    bool found = fnmatch(buffer_string(&escaped), text, 0) == 0;
    must(!escaped.failed);
    buffer_free(&escaped);
    return found;
}

static uint8_t *verdict_of(struct verdicts *verdicts, uint32_t id)
{
    array_extend(verdicts, (size_t)id + 1);
    return &verdicts->items[id];
}

bool filter_thread(struct filter *filter, uint32_t thread)
{
    const struct texts *globs = &filter->selection->threads;
    if (!globs->count)
        return true;
    uint8_t *verdict = verdict_of(&filter->by_thread, thread);
    if (!*verdict) {
        const char *name = thread_name(filter->functions->catalog, thread);
        *verdict = MATCHED;
        for (size_t i = 0; i < globs->count; i++)
            if (matches(globs->items[i], name) || fnmatch(globs->items[i], name, 0) == 0)
                *verdict |= INCLUDED;
    }
    return *verdict & INCLUDED;
}

/* Whether any of the wanted values for the key of `wanted` is among the labels. */
static bool has_label(const struct filter *filter, uint32_t set, const char *wanted)
{
    size_t key_size = strcspn(wanted, "=");
    size_t count;
    const struct label *labels = catalog_labels(filter->functions->catalog, set, &count);
    const struct texts *choices = &filter->selection->labels;
    for (size_t i = 0; i < count; i++) {
        if (strncmp(labels[i].key, wanted, key_size) != 0 || labels[i].key[key_size])
            continue;
        for (size_t choice = 0; choice < choices->count; choice++)
            if (strncmp(choices->items[choice], wanted, key_size + 1) == 0 &&
                matches(choices->items[choice] + key_size + 1, labels[i].value))
                return true;
    }
    return false;
}

bool filter_labels(struct filter *filter, uint32_t labels)
{
    const struct texts *wanted = &filter->selection->labels;
    if (!wanted->count)
        return true;
    uint8_t *verdict = verdict_of(&filter->by_labels, labels);
    if (!*verdict) {
        *verdict = MATCHED | INCLUDED;
        for (size_t i = 0; i < wanted->count; i++)
            if (!has_label(filter, labels, wanted->items[i]))
                *verdict = MATCHED;
    }
    return *verdict & INCLUDED;
}

/* A glob may leave out a method's package, or its class too, and may write a package with slashes.
 */
static bool matches_frame(const char *glob, const char *name, const struct function *function)
{
    if (matches(glob, name) || matches(glob, name + function->class_at) ||
        matches(glob, name + function->method_at))
        return true;
    if (!function->method_at || !strchr(glob, '/'))
        return false;
    char *slashed = strdup(name);
    must(slashed);
    for (uint32_t i = 0; i < function->class_at; i++)
        if (slashed[i] == '.')
            slashed[i] = '/';
    bool found = matches(glob, slashed);
    free(slashed);
    return found;
}

/* A glob may leave out the line. */
static bool any_matches(const struct texts *globs, const struct function *function, bool has_line)
{
    size_t size = has_line ? (size_t)(strrchr(function->name, ':') - function->name) : SIZE_MAX;
    char *bare = strndup(function->name, size);
    must(bare);
    bool found = false;
    for (size_t i = 0; i < globs->count && !found; i++)
        found = matches_frame(globs->items[i], bare, function) ||
                (has_line && matches_frame(globs->items[i], function->name, function));
    free(bare);
    return found;
}

static uint8_t function_verdict(struct filter *filter, uint32_t id)
{
    uint8_t *verdict = verdict_of(&filter->by_function, id);
    if (!*verdict) {
        const struct function *function = function_at(filter->functions, id);
        bool has_line = function->line && filter->functions->naming.show_lines;
        *verdict = MATCHED;
        if (any_matches(&filter->selection->includes, function, has_line))
            *verdict |= INCLUDED;
        if (any_matches(&filter->selection->excludes, function, has_line))
            *verdict |= EXCLUDED;
    }
    return *verdict;
}

bool filter_stack(struct filter *filter, struct stack stack, uint32_t leaf)
{
    const struct selection *selection = filter->selection;
    if (!selection->includes.count && !selection->excludes.count)
        return true;
    unsigned verdict = leaf ? function_verdict(filter, leaf) : 0;
    for (uint32_t i = 0; i < stack.depth; i++)
        verdict |= function_verdict(filter, function_of_frame(filter->functions, stack.frames[i]));
    return !(verdict & EXCLUDED) && (verdict & INCLUDED || !selection->includes.count);
}

void filter_free(struct filter *filter)
{
    slow_calls_free(&filter->slow_calls);
    array_free(&filter->by_thread);
    array_free(&filter->by_labels);
    array_free(&filter->by_function);
}
