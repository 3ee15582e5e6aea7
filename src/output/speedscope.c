/* speedscope's JSON: a profile for each event or, with --threads, for each event and thread, whose
 * samples are then in order of time. */
#include "model/totals.h"
#include "output/format.h"
#include "output/text.h"

struct entry {
    uint32_t group, node; /* a group is one of speedscope's profiles */
    int64_t time_ns;
    uint64_t weight;
};

struct writer {
    FILE *file;
    const struct profile *profile;
    struct buffer out, name;
    size_t profile_count;
    /* The last stack, whose text the next one mostly shares. */
    struct buffer path;
    ARRAY(uint32_t) path_nodes;
    ARRAY(size_t) path_sizes;
};

static void write_frames(struct writer *writer)
{
    const struct functions *functions = &writer->profile->functions;
    struct buffer *out = &writer->out;
    buffer_text(out, ",\"shared\":{\"frames\":[");
    for (uint32_t id = 1; id < functions->list.count; id++) {
        const struct function *function = function_at(functions, id);
        buffer_text(out, id > 1 ? ",\n{\"name\":" : "\n{\"name\":");
        text_json(out, function->name);
        if (*function->file) {
            buffer_text(out, ",\"file\":");
            text_json(out, function->file);
        }
        if (function->line)
            buffer_printf(out, ",\"line\":%u", function->line);
        buffer_byte(out, '}');
        text_drain(out, writer->file);
    }
    buffer_text(out, "]}");
}

static void append_stack(struct writer *writer, const struct node *nodes, uint32_t node)
{
    size_t depth = nodes[node].depth;
    array_extend(&writer->path_sizes, depth + 1);
    array_extend(&writer->path_nodes, depth + 1);
    writer->path_nodes.count = depth + 1;
    size_t shared = depth;
    for (; shared && writer->path_nodes.items[shared] != node; node = nodes[node].parent)
        writer->path_nodes.items[shared--] = node;
    writer->path.size = writer->path_sizes.items[shared];
    while (shared++ < depth) {
        buffer_byte(&writer->path, shared == 1 ? '[' : ',');
        text_number(&writer->path, nodes[writer->path_nodes.items[shared]].function - 1);
        writer->path_sizes.items[shared] = writer->path.size;
    }
    must(!writer->path.failed);
    buffer_append(&writer->out, writer->path.bytes, writer->path.size);
    buffer_byte(&writer->out, ']');
}

static void write_profile(struct writer *writer, const struct series *series,
                          const struct entry *entries, size_t count)
{
    struct buffer *out = &writer->out;
    writer->name.size = writer->path_nodes.count = 0;
    buffer_text(&writer->name, series->label);
    if (entries->group)
        buffer_printf(&writer->name, " %s",
                      function_at(&writer->profile->functions, entries->group)->name);
    buffer_printf(out, "%s\n{\"type\":\"sampled\",\"name\":", writer->profile_count++ ? "," : "");
    text_json(out, buffer_string(&writer->name));
    buffer_printf(out, ",\"unit\":\"%s\",\"samples\":[", unit_name(series->unit, "none"));
    for (size_t i = 0; i < count; i++) {
        buffer_text(out, i ? ",\n" : "\n");
        append_stack(writer, series->tree.nodes.items, entries[i].node);
        text_drain(out, writer->file);
    }
    buffer_text(out, "],\n\"weights\":[");
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (i)
            buffer_byte(out, ',');
        text_number(out, entries[i].weight);
        total += entries[i].weight;
        text_drain(out, writer->file);
    }
    buffer_text(out, "],\"startValue\":0,\"endValue\":");
    text_number(out, total);
    buffer_byte(out, '}');
}

static void write_merged(struct writer *writer, const struct series *series)
{
    uint64_t *self = series_self_weights(series);
    uint32_t *order = tree_order(&series->tree, &writer->profile->functions);
    ARRAY(struct entry) entries = {0};
    for (size_t i = 1; i < series->tree.nodes.count; i++)
        if (self[order[i]])
            must(array_push(&entries, (struct entry){.node = order[i], .weight = self[order[i]]}));
    if (entries.count)
        write_profile(writer, series, entries.items, entries.count);
    array_free(&entries);
    free(order);
    free(self);
}

static int compare_entries(const void *left_entry, const void *right_entry)
{
    const struct entry *left = left_entry;
    const struct entry *right = right_entry;
    return left->group != right->group ? ORDER(left->group, right->group)
                                       : ORDER(left->time_ns, right->time_ns);
}

static void write_by_thread(struct writer *writer, const struct series *series)
{
    const struct node *nodes = series->tree.nodes.items;
    uint32_t *roots = allocate(series->tree.nodes.count, sizeof *roots);
    for (size_t i = 1; i < series->tree.nodes.count; i++)
        roots[i] = nodes[i].parent ? roots[nodes[i].parent] : nodes[i].function;
    size_t count = series->timeline.moments.count;
    struct entry *entries = allocate(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        struct moment moment = series->timeline.moments.items[i];
        uint32_t node = series->cells.items[moment.cell].node;
        entries[i] = (struct entry){roots[node], node, moment.time_ns, moment.weight};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && entries[end].group == entries[start].group)
            end++;
        write_profile(writer, series, entries + start, end - start);
    }
    free(entries);
    free(roots);
}

static bool finish(struct output *output, struct error *error)
{
    (void)error;
    const struct profile *profile = output->profile;
    struct writer writer = {.file = output->file, .profile = profile};
    buffer_text(&writer.name, profile_title(profile));
    struct texts warnings = profile_warnings(profile);
    for (size_t i = 0; i < warnings.count; i++)
        buffer_printf(&writer.name, " - %s", warnings.items[i]);
    texts_free(&warnings);
    buffer_text(&writer.out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
                             "\"exporter\":\"sampler@" PACKAGE_VERSION "\",\"name\":");
    text_json(&writer.out, buffer_string(&writer.name));
    write_frames(&writer);
    buffer_text(&writer.out, ",\"profiles\":[");
    for (size_t i = 0; i < profile->series.count; i++)
        (profile->selection->thread_roots ? write_by_thread
                                          : write_merged)(&writer, profile->series.items[i]);
    buffer_text(&writer.out, "]}\n");
    text_flush(&writer.out, writer.file);
    buffer_free(&writer.out);
    buffer_free(&writer.name);
    buffer_free(&writer.path);
    array_free(&writer.path_nodes);
    array_free(&writer.path_sizes);
    return true;
}

const struct format format_speedscope = {
    .name = "speedscope",
    .summary = "for speedscope; with --threads, each thread in order of time",
    .extensions = {".speedscope.json", ".speedscope", ".json"},
    .needs = {.moments = 1 << 18},
    .finish = finish,
};
