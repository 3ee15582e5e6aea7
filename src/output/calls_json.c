#include "model/call_edges.h"
#include "output/calls.h"
#include "output/text.h"

static void put_number(struct buffer *out, const char *key, uint64_t number)
{
    buffer_text(out, ",\"");
    buffer_text(out, key);
    buffer_text(out, "\":");
    text_number(out, number);
}

static void put_text(struct buffer *out, const char *before, const char *text)
{
    buffer_text(out, before);
    text_json(out, text);
}

/* Leaves the object open. */
static void put_figures(struct buffer *out, const char *name, const struct call_figures *figures)
{
    put_text(out, "\n{\"method\":", name);
    put_number(out, "calls", figures->calls);
    put_number(out, "threw", figures->threw);
    put_number(out, "total_ns", figures->total_ns);
    put_number(out, "self_ns", figures->self_ns);
    put_number(out, "p50_ns", calls_percentile_ns(figures, 0.5));
    put_number(out, "p99_ns", calls_percentile_ns(figures, 0.99));
    put_number(out, "p999_ns", calls_percentile_ns(figures, 0.999));
    put_number(out, "max_ns", figures->max_ns);
    buffer_text(out, ",\"exceptions\":{");
    for (size_t i = 0; i < figures->exceptions.count; i++) {
        put_text(out, i ? "," : "", figures->exceptions.items[i].class_name);
        buffer_byte(out, ':');
        text_number(out, figures->exceptions.items[i].count);
    }
    buffer_byte(out, '}');
}

/* The recursion is no deeper than CALLS_MAX_DEPTH. */
static void put_children(struct buffer *out, FILE *file, const struct calls *calls, uint32_t first)
{
    buffer_byte(out, '[');
    for (uint32_t id = first; id; id = calls->nodes.items[id].next_sibling) {
        const struct call_node *node = &calls->nodes.items[id];
        buffer_text(out, id == first ? "" : ",");
        put_figures(out, calls->methods.items[node->method].name, &node->figures);
        buffer_text(out, ",\"children\":");
        put_children(out, file, calls, node->first_child);
        buffer_byte(out, '}');
        text_drain(out, file);
    }
    buffer_byte(out, ']');
}

/* Those that were called, or else those that were not. */
static void put_methods(struct buffer *out, FILE *file, const struct calls *calls, bool called)
{
    size_t count;
    uint32_t *ids = calls_ranking(calls, &count);
    const char *separator = "";
    for (size_t i = 0; i < count; i++) {
        const struct traced_method *method = &calls->methods.items[ids[i]];
        if ((method->figures.calls != 0) != called)
            continue;
        buffer_text(out, separator);
        if (called)
            put_figures(out, method->name, &method->figures);
        else
            put_text(out, "\n{\"method\":", method->name);
        put_text(out, ",\"state\":", method->state);
        put_text(out, ",\"detail\":", method->detail);
        buffer_byte(out, '}');
        separator = ",";
        text_drain(out, file);
    }
    free(ids);
}

static void put_edges(struct buffer *out, FILE *file, const struct calls *calls)
{
    struct call_edges edges = calls_edges(calls);
    for (size_t i = 0; i < edges.count; i++) {
        const struct call_edge *edge = &edges.items[i];
        put_text(out,
                 i ? ",\n{\"caller\":" : "\n{\"caller\":", calls->methods.items[edge->caller].name);
        put_text(out, ",\"callee\":", calls->methods.items[edge->callee].name);
        put_number(out, "calls", edge->calls);
        put_number(out, "threw", edge->threw);
        put_number(out, "total_ns", edge->total_ns);
        buffer_byte(out, '}');
        text_drain(out, file);
    }
    array_free(&edges);
}

void calls_write_json(FILE *file, const struct profile *profile)
{
    const struct calls *calls = &profile->calls;
    struct buffer out = {0};
    buffer_text(&out, "{\"patterns\":[");
    for (size_t i = 0; i < calls->patterns.count; i++) {
        const struct traced_pattern *pattern = &calls->patterns.items[i];
        put_text(&out, i ? ",\n{\"pattern\":" : "\n{\"pattern\":", pattern->text);
        put_number(&out, "matched", pattern->matched);
        put_number(&out, "followed", pattern->followed);
        put_text(&out, ",\"near\":", pattern->matched ? "" : pattern->suggestion);
        buffer_byte(&out, '}');
    }
    buffer_text(&out, "],\n\"methods\":[");
    put_methods(&out, file, calls, true);
    buffer_text(&out, "],\n\"uncalled\":[");
    put_methods(&out, file, calls, false);
    buffer_text(&out, "],\n\"tree\":");
    put_children(&out, file, calls, calls->nodes.count ? calls->nodes.items[0].first_child : 0);
    buffer_text(&out, ",\n\"edges\":[");
    put_edges(&out, file, calls);
    buffer_text(&out, "]}\n");
    text_flush(&out, file);
    buffer_free(&out);
}
