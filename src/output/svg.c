/* A flame graph as a picture, with the root at the top and no script. */
#include "model/totals.h"
#include "output/format.h"
#include "output/names.h"
#include "output/text.h"

#include <limits.h>
#include <string.h>
#include <wchar.h>

enum {
    WIDTH = 1200,
    MARGIN = 10,
    ROW_HEIGHT = 17,
    LABEL_PADDING = 3
};

#define CHARACTER_WIDTH 6.7 /* of the 11px monospace font */
#define LEAST_WIDTH 0.4

static const struct {
    unsigned hue, saturation;
    const char *legend;
} colours[FUNCTION_KIND_COUNT] = {
    [FRAME_JAVA] = {120, 45, "Java"},    [FRAME_INLINED] = {175, 45, "inlined"},
    [FRAME_JNI] = {80, 50, NULL},        [FRAME_STUB] = {280, 40, "stub"},
    [FRAME_JVM] = {50, 75, "JVM"},       [FRAME_NATIVE] = {5, 70, "native"},
    [FRAME_KERNEL] = {28, 85, "kernel"}, [FRAME_MARKER] = {0, 0, NULL},
    [FUNCTION_THREAD] = {215, 25, NULL}, [FUNCTION_CLASS] = {210, 70, NULL},
};

struct picture {
    const struct profile *profile;
    const struct series *series;
    struct names names;
    struct buffer body, label;
    int top;
    /* The last box, and the text that follows its name. Most boxes lie under one just like them. */
    uint64_t start, weight;
    struct buffer figures;
};

/* Appends as much as fits. A method keeps its own name rather than its package or class. */
static void append_label(struct picture *picture, const struct function *function, size_t columns)
{
    const char *text = function->name + function->class_at;
    if (strlen(text) > columns && function->method_at)
        text = function->name + function->method_at;
    mbstate_t state = {0};
    size_t size = 0;
    size_t fitting = 0;
    size_t used = 0;
    while (text[size] && used <= columns) {
        wchar_t character = 0;
        size_t bytes = mbrtowc(&character, text + size, MB_LEN_MAX, &state);
        size += bytes <= MB_LEN_MAX ? bytes : 1;
        used += wcwidth(character) == 2 ? 2 : 1;
        fitting = used < columns && (text[size] & 0xc0) != 0x80 ? size : fitting;
    }
    picture->label.size = 0;
    buffer_append(&picture->label, text, used <= columns ? size : fitting);
    text_markup(&picture->body, buffer_string(&picture->label));
    if (used > columns)
        buffer_text(&picture->body, "\u2026");
}

static void append_colour(struct buffer *out, uint32_t kind, unsigned shade)
{
    buffer_text(out, "fill=\"hsl(");
    text_number(out, colours[kind].hue);
    buffer_byte(out, ',');
    text_number(out, colours[kind].saturation);
    buffer_text(out, "%,");
    text_number(out, 68 + shade);
    buffer_text(out, "%)\"");
}

static double width_of(const struct picture *picture, uint64_t weight)
{
    return (WIDTH - 2 * MARGIN) / (double)picture->series->weight * (double)weight;
}

static void append_figures(struct picture *picture, uint64_t start, uint64_t weight)
{
    if (picture->start != start || picture->weight != weight) {
        double width = width_of(picture, weight);
        picture->start = start;
        picture->weight = weight;
        picture->figures.size = 0;
        buffer_printf(&picture->figures,
                      " (%s, %.2f%%)</title><rect x=\"%.1f\" width=\"%.1f\" height=\"%d\" ",
                      amount_of((double)weight, picture->series->unit).text,
                      100 * (double)weight / (double)picture->series->weight,
                      MARGIN + width_of(picture, start), width > 2 ? width - 0.5 : width,
                      ROW_HEIGHT - 1);
        must(!picture->figures.failed);
    }
    buffer_append(&picture->body, picture->figures.bytes, picture->figures.size);
}

static void draw_node(struct picture *picture, const struct node *node, uint64_t start,
                      uint64_t weight)
{
    static const struct function all = {"all", "", .kind = FRAME_MARKER};
    const struct function *function =
        node->function ? function_at(&picture->profile->functions, node->function) : &all;
    struct buffer *out = &picture->body;
    int y = picture->top + (int)node->depth * ROW_HEIGHT;
    buffer_text(out, "<g><title>");
    if (node->function)
        names_append(&picture->names, out, node->function);
    else
        buffer_text(out, all.name);
    append_figures(picture, start, weight);
    buffer_text(out, "y=\"");
    text_number(out, (uint64_t)y);
    buffer_text(out, "\" ");
    append_colour(out, node->kinds == 1U << FRAME_INLINED ? FRAME_INLINED : function->kind,
                  map_hash(node->function) % 12);
    buffer_text(out, "/>");
    double columns = (width_of(picture, weight) - 2 * LABEL_PADDING) / CHARACTER_WIDTH;
    if (columns >= 3) {
        buffer_printf(out, "<text x=\"%.1f\" y=\"%d\">",
                      MARGIN + width_of(picture, start) + LABEL_PADDING, y + ROW_HEIGHT - 5);
        append_label(picture, function, (size_t)columns);
        buffer_text(out, "</text>");
    }
    buffer_text(out, "</g>\n");
}

static int count_rows(const struct picture *picture, const uint64_t *totals)
{
    const struct tree *tree = &picture->series->tree;
    int rows = 0;
    for (size_t i = 0; i < tree->nodes.count; i++)
        if (tree->nodes.items[i].depth >= rows && width_of(picture, totals[i]) >= LEAST_WIDTH)
            rows = tree->nodes.items[i].depth + 1;
    return rows;
}

static void draw_tree(struct picture *picture, const uint64_t *totals, FILE *file)
{
    const struct tree *tree = &picture->series->tree;
    uint32_t *order = tree_order(tree, &picture->profile->functions);
    ARRAY(uint64_t) next_starts = {0}; /* by depth */
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const struct node *node = &tree->nodes.items[order[i]];
        array_extend(&next_starts, (size_t)node->depth + 2);
        uint64_t start = next_starts.items[node->depth];
        next_starts.items[node->depth] += totals[order[i]];
        next_starts.items[node->depth + 1] = start;
        if (width_of(picture, totals[order[i]]) < LEAST_WIDTH)
            continue;
        draw_node(picture, node, start, totals[order[i]]);
        text_drain(&picture->body, file);
    }
    array_free(&next_starts);
    free(order);
}

static void draw_line(struct picture *picture, const char *attributes, const char *text)
{
    picture->top += ROW_HEIGHT;
    buffer_printf(&picture->body, "<text x=\"%d\" y=\"%d\" %s>", MARGIN, picture->top - 5,
                  attributes);
    text_markup(&picture->body, text);
    buffer_text(&picture->body, "</text>\n");
}

static void draw_heading(struct picture *picture)
{
    const struct series *series = picture->series;
    draw_line(picture, "font-size=\"14\" font-weight=\"bold\"", profile_title(picture->profile));
    if (series)
        buffer_printf(&picture->label, "%s: %s", series->label,
                      amount_of((double)series->weight, series->unit).text);
    draw_line(picture, "", series ? buffer_string(&picture->label) : "No samples");
    int x = WIDTH - MARGIN;
    for (uint32_t kind = FUNCTION_KIND_COUNT; kind-- > 0;) {
        if (!colours[kind].legend)
            continue;
        x -= 70;
        buffer_printf(&picture->body, "<rect x=\"%d\" y=\"%d\" width=\"10\" height=\"10\" ", x,
                      picture->top - 14);
        append_colour(&picture->body, kind, 4);
        buffer_printf(&picture->body, "/><text x=\"%d\" y=\"%d\">%s</text>\n", x + 14,
                      picture->top - 5, colours[kind].legend);
    }
    struct texts warnings = profile_warnings(picture->profile);
    for (size_t i = 0; i < warnings.count; i++)
        draw_line(picture, "fill=\"#a33\"", warnings.items[i]);
    texts_free(&warnings);
    picture->top += MARGIN / 2;
}

static bool finish(struct output *output, struct error *error)
{
    (void)error;
    struct picture picture = {output->profile, profile_main_series(output->profile),
                              .names = {&output->profile->functions, .escape = text_markup},
                              .top = MARGIN};
    draw_heading(&picture);
    uint64_t *totals =
        picture.series && picture.series->weight ? series_self_weights(picture.series) : NULL;
    if (totals)
        tree_accumulate(&picture.series->tree, totals);
    int height = picture.top + (totals ? count_rows(&picture, totals) * ROW_HEIGHT : 0) + MARGIN;
    fprintf(output->file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"monospace\" font-size=\"11\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            WIDTH, height, WIDTH, height);
    if (totals)
        draw_tree(&picture, totals, output->file);
    buffer_text(&picture.body, "</svg>\n");
    text_flush(&picture.body, output->file);
    buffer_free(&picture.body);
    buffer_free(&picture.label);
    buffer_free(&picture.figures);
    names_free(&picture.names);
    free(totals);
    return true;
}

const struct format format_svg = {
    .name = "svg",
    .summary = "a flame graph as a picture",
    .extensions = {".svg"},
    .one_event = true,
    .finish = finish,
};
