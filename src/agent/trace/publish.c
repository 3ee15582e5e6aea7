#include "agent/trace/publish.h"

#include "agent/trace/nodes.h"
#include "agent/writer/deliver.h"
#include "base/mutf8.h"

enum {
    /* Every segment of a recording repeats these, so they must be few beside its size. */
    MAX_DESCRIBED_SITES = 1000
};

static uint32_t path_sites[CALLS_MAX_DEPTH];

const uint32_t *publish_path_sites(void)
{
    return path_sites;
}

static uint32_t add_frame(const struct site *site)
{
    sites_lock();
    const char *holder = holder_at(site->holder)->title;
    sites_unlock();
    struct buffer descriptor = {0};
    mutf8_append(&descriptor, site->descriptor, strlen(site->descriptor));
    struct method method = {holder, site->title + strlen(holder) + 1, buffer_string(&descriptor),
                            .file = ""};
    uint32_t id = catalog_add_method(engine_catalog(), method);
    buffer_free(&descriptor);
    return id ? catalog_add_frame(engine_catalog(), (struct frame){id, FRAME_JAVA, -1, 0}) : 0;
}

static uint32_t frame_of(struct map *frames, uint32_t site)
{
    uint32_t frame = map_get(frames, site);
    if (frame)
        return frame;
    frame = site ? add_frame(&sites[site])
                 : catalog_add_symbol(engine_catalog(), FRAME_MARKER, MARKER_TRUNCATED, "");
    return frame && map_put(frames, site, frame) ? frame : 0;
}

/* Fills `path` and path_sites, and returns the depth; 0 for a node of an earlier session. */
static uint32_t find_path(uint32_t id, struct map *frames, uint32_t *path)
{
    uint32_t upward[CALLS_MAX_DEPTH], depth = 0;
    for (struct tree_node node; id != NODE_TOP; id = node.parent) {
        if (!node_get(id, &node) || node.label >= LABEL_THROWN || depth == CALLS_MAX_DEPTH)
            return 0;
        upward[depth++] = node.label;
    }
    for (uint32_t i = 0; i < depth; i++) {
        path_sites[i] = upward[depth - 1 - i];
        if (!(path[i] = frame_of(frames, path_sites[i])))
            return 0;
    }
    return depth;
}

void publish_calls(const struct harvest *harvest)
{
    struct map frames = {0};
    struct buffer histogram = {0};
    for (uint32_t id = 0; id < harvest->by_node.count; id++) {
        const struct node_sums *counted = &harvest->by_node.items[id];
        struct tree_node node;
        if (!counted->sums.count || !node_get(id, &node))
            continue;
        bool threw = node.label >= LABEL_THROWN;
        uint32_t path[CALLS_MAX_DEPTH], depth = find_path(threw ? node.parent : id, &frames, path);
        if (!depth || !path_sites[depth - 1])
            continue;
        histogram.size = 0;
        histogram_format(&counted->durations, &histogram);
        deliver_now(EVENT_CALLS, (union value[]){
                                     [CALLS_PATH].stack = {path, depth},
                                     [CALLS_METHOD].text = sites[path_sites[depth - 1]].title,
                                     [CALLS_THREW].text = threw ? thrown_name(node.label) : "",
                                     [CALLS_COUNT].number = counted->sums.count,
                                     [CALLS_TOTAL].number = counted->sums.total_ns,
                                     [CALLS_SELF].number = counted->sums.self_ns,
                                     [CALLS_MAX].number = counted->sums.max_ns,
                                     [CALLS_HISTOGRAM].text = buffer_string(&histogram),
                                 });
    }
    buffer_free(&histogram);
    map_free(&frames);
}

struct audience {
    event_visitor *visit;
    void *context;
};

/* These are called with sites_lock, and let go of it meanwhile, since the consumer takes it too. */
static void tell(struct audience audience, unsigned rule, const char *method, const char *state,
                 const char *detail)
{
    struct buffer texts[2] = {0};
    mutf8_append(&texts[0], rules.list[rule].text, strlen(rules.list[rule].text));
    buffer_text(&texts[1], detail);
    union value values[TRACED_FIELDS] = {[TRACED_PATTERN].text = buffer_string(&texts[0]),
                                         [TRACED_METHOD].text = method,
                                         [TRACED_STATE].text = state,
                                         [TRACED_DETAIL].text = buffer_string(&texts[1])};
    sites_unlock();
    audience.visit(audience.context,
                   &(struct event){&event_types[EVENT_TRACED], engine_now_ns(), .values = values});
    sites_lock();
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
}

static void tell_site(struct audience audience, const struct site *site)
{
    FOR_EACH_RULE (rule, site->state ? site->planned.rules & ~rules.resting : 0) {
        bool is_callee = !strcmp(site->state, TRACED_MATCHED) && !(site->matched >> rule & 1);
        tell(audience, rule, site->title, is_callee ? TRACED_FOLLOWED : site->state, site->detail);
    }
}

/* The counts differ by recording, so trace_select fills them in. */
static void tell_rules(struct audience audience)
{
    FOR_EACH_RULE (i, rules.active & ~rules.resting) {
        bool has_matched = rules.list[i].has_matched;
        if (!has_matched && rules.list[i].is_implied)
            continue;
        tell(audience, i, "", has_matched ? TRACED_MATCHED : TRACED_NO_MATCH,
             has_matched ? "" : rules.list[i].suggestion);
    }
}

static void pass_on(void *unused, const struct event *event)
{
    (void)unused;
    deliver(event);
}

void publish_news(bool with_patterns)
{
    struct audience audience = {.visit = pass_on};
    sites_lock();
    for (struct site *site = sites + 1; site <= sites + site_count(); site++) {
        if (!site->state || !site->is_news)
            continue;
        site->is_news = false;
        with_patterns = true;
        tell_site(audience, site);
    }
    if (with_patterns)
        tell_rules(audience);
    sites_unlock();
}

void publish_description(event_visitor *visit, void *context)
{
    struct audience audience = {visit, context};
    uint32_t room = MAX_DESCRIBED_SITES;
    sites_lock();
    tell_rules(audience);
    for (int refused = 1; refused >= 0; refused--) {
        for (const struct site *site = sites + 1; room && site <= sites + site_count(); site++) {
            if (site->state && site->planned.rules & ~rules.resting &&
                (site->has_code && !site->has_probes) == refused) {
                tell_site(audience, site);
                room--;
            }
        }
    }
    sites_unlock();
}
