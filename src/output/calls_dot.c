#include "model/call_edges.h"
#include "model/memory.h"
#include "output/calls.h"
#include "output/text.h"

/* Graphviz reads escapes and entities even within quotes. */
static void put_name(FILE *file, const char *name)
{
    struct buffer plain = {0};
    text_plain(&plain, name);
    for (const char *at = buffer_string(&plain); *at; at++) {
        if (*at == '"' || *at == '\\')
            fputc('\\', file);
        fputc(*at, file);
        if (*at == '&')
            fputs("amp;", file);
    }
    buffer_free(&plain);
}

static void put_method(FILE *file, uint32_t id, const struct traced_method *method,
                       uint64_t longest_ns)
{
    const struct call_figures *figures = &method->figures;
    fprintf(file, "  m%u [label=\"", id);
    put_name(file, method->name);
    fprintf(file, "\\n%s calls", amount_of((double)figures->calls, FIELD_COUNT).text);
    if (figures->threw)
        fprintf(file, ", %s threw", amount_of((double)figures->threw, FIELD_COUNT).text);
    int fade =
        255 - (int)(140 * (double)figures->self_ns /
                    (double)(longest_ns > figures->self_ns ? longest_ns : figures->self_ns + 1));
    fprintf(file, "\\ntotal %s, self %s\", fillcolor=\"#ff%02x%02x\"];\n",
            amount_of((double)figures->total_ns, FIELD_DURATION).text,
            amount_of((double)figures->self_ns, FIELD_DURATION).text, fade, fade);
}

void calls_write_dot(FILE *file, const struct profile *profile, size_t rows)
{
    const struct calls *calls = &profile->calls;
    size_t count;
    uint32_t *ids = calls_ranking(calls, &count);
    bool *is_drawn = allocate(calls->methods.count + 1, sizeof *is_drawn);
    struct call_edges edges = calls_edges(calls);
    bool *has_callees = allocate(calls->methods.count + 1, sizeof *has_callees);
    for (size_t i = 0; i < edges.count; i++)
        has_callees[edges.items[i].caller] = true;

    fputs("digraph calls {\n  node [shape=box, style=filled, fontname=\"sans-serif\"];\n"
          "  edge [fontname=\"sans-serif\"];\n",
          file);
    for (size_t i = 0; i < count && rows; i++) {
        const struct traced_method *method = &calls->methods.items[ids[i]];
        if (!(is_drawn[ids[i]] = method->figures.calls || has_callees[ids[i]]))
            continue;
        put_method(file, ids[i], method, calls->methods.items[ids[0]].figures.total_ns);
        rows--;
    }
    for (size_t i = 0; i < edges.count; i++) {
        const struct call_edge *edge = &edges.items[i];
        if (is_drawn[edge->caller] && is_drawn[edge->callee])
            fprintf(file, "  m%u -> m%u [label=\" %s calls\\n %s\"];\n", edge->caller, edge->callee,
                    amount_of((double)edge->calls, FIELD_COUNT).text,
                    amount_of((double)edge->total_ns, FIELD_DURATION).text);
    }
    fputs("}\n", file);
    array_free(&edges);
    free(has_callees);
    free(is_drawn);
    free(ids);
}
