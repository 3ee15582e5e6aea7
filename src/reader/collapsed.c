#include "reader/collapsed.h"

#include "base/mutf8.h"
#include "reader/bounds.h"
#include "reader/collapsed_frame.h"

#include <inttypes.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    COUNT_MAX_DIGITS = 19,
    QUOTED_BYTES = 40
};

struct collapsed {
    struct source *source;
    uint64_t line_number, total;
    uint64_t stack_lines, two_number_lines;
    struct intern texts;
    ARRAY(uint32_t) frame_of_text, frames;
    struct buffer clean_text;
};

static const struct field_type fields[] = {{"stack", FIELD_STACK}, {"samples", FIELD_COUNT}};
static const struct event_type counted_stack = {
    "cpu", "Samples", "Profile", "A stack, and how often it was seen", EVENT_SAMPLED, 1, 2, fields};

static bool is_blank(uint8_t byte)
{
    return byte == ' ' || byte == '\t';
}

static void trim(struct cursor *text)
{
    while (cursor_left(text) && is_blank(*text->at))
        text->at++;
    while (cursor_left(text) && is_blank(text->end[-1]))
        text->end--;
}

static char *clean_text(struct collapsed *in, struct cursor text)
{
    in->clean_text.size = 0;
    mutf8_append(&in->clean_text, text.at, cursor_left(&text));
    buffer_string(&in->clean_text);
    return source_allocated(in->source, !in->clean_text.failed) ? (char *)in->clean_text.bytes
                                                                : NULL;
}

static uint32_t frame_of(struct collapsed *in, struct cursor text)
{
    uint32_t number = intern_add(&in->texts, text.at, cursor_left(&text));
    if (number && number <= in->frame_of_text.count)
        return in->frame_of_text.items[number - 1];
    char *clean = number ? clean_text(in, text) : NULL;
    uint32_t frame = clean ? collapsed_frame(in->source->catalog, clean) : 0;
    source_check_memory(in->source, intern_bytes(&in->texts));
    return frame && array_push(&in->frame_of_text, frame) ? frame : 0;
}

static bool read_frames(struct collapsed *in, struct cursor stack)
{
    in->frames.count = 0;
    while (cursor_left(&stack) && !in->source->failed) {
        const uint8_t *semicolon = memchr(stack.at, ';', cursor_left(&stack));
        struct cursor text = {.at = stack.at, .end = semicolon ? semicolon : stack.end};
        stack.at = semicolon ? semicolon + 1 : stack.end;
        trim(&text);
        if (!cursor_left(&text))
            continue;
        if (in->frames.count == STACK_MAX_DEPTH)
            return source_fail(in->source, "line %" PRIu64 " passes the limit of %d frames",
                               in->line_number, STACK_MAX_DEPTH);
        uint32_t frame = frame_of(in, text);
        source_allocated(in->source, frame && array_push(&in->frames, frame));
    }
    return !in->source->failed;
}

/* Scripts that hold counts as floating-point numbers write 12.0. */
static bool parse_count(struct cursor word, uint64_t *count)
{
    if (cursor_left(&word) > 2 && memcmp(word.end - 2, ".0", 2) == 0)
        word.end -= 2;
    if (cursor_left(&word) > COUNT_MAX_DIGITS)
        return false;
    for (*count = 0; cursor_left(&word); word.at++) {
        if (*word.at < '0' || *word.at > '9')
            return false;
        *count = *count * 10 + (*word.at - '0');
    }
    return true;
}

static void refuse_line(struct collapsed *in, struct cursor word)
{
    if (cursor_left(&word) > QUOTED_BYTES)
        word.at = word.end - QUOTED_BYTES;
    char *quoted = clean_text(in, word);
    for (char *at = quoted; at && *at; at++)
        if (*at < ' ' || *at > '~')
            *at = '?';
    source_fail(in->source,
                "it is not a recording or a JFR file, and line %" PRIu64 " is not a collapsed "
                "stack such as \"main;work 12\": it ends in \"%s\", not in a space and a whole "
                "number",
                in->line_number, quoted ? quoted : "");
}

/* Takes the last word off a trimmed line, and leaves the line trimmed. */
static struct cursor cut_last_word(struct cursor *line)
{
    struct cursor word = {.at = line->end, .end = line->end};
    while (word.at > line->at && !is_blank(word.at[-1]))
        word.at--;
    line->end = word.at;
    trim(line);
    return word;
}

static bool ends_in_number(struct cursor line)
{
    return parse_count(cut_last_word(&line), &(uint64_t){0}) && cursor_left(&line);
}

static void read_line(struct collapsed *in, struct cursor line)
{
    if (cursor_left(&line) >= strlen(BYTE_ORDER_MARK) &&
        memcmp(line.at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line.at += strlen(BYTE_ORDER_MARK);
    trim(&line);
    if (!cursor_left(&line) || *line.at == '#')
        return;
    struct cursor word = cut_last_word(&line);
    uint64_t count;
    if (!cursor_left(&line) || !parse_count(word, &count)) {
        refuse_line(in, word);
        return;
    }
    if (__builtin_add_overflow(in->total, count, &in->total))
        source_fail(in->source,
                    "the counts up to line %" PRIu64 " add up to more than 64 bits hold",
                    in->line_number);
    if (in->two_number_lines == in->stack_lines++)
        in->two_number_lines += ends_in_number(line);
    if (!count || !read_frames(in, line))
        return;
    union value values[] = {{.stack = {in->frames.items, (uint32_t)in->frames.count}},
                            {.number = count}};
    source_emit(in->source, (struct event){.type = &counted_stack, .values = values});
}

/* Where the first line ends, or NULL. Looks at no more bytes than about twice that line's. */
static const uint8_t *line_end(struct cursor bytes)
{
    for (size_t span = 256; cursor_left(&bytes); bytes.at += span, span *= 2) {
        span = span < cursor_left(&bytes) ? span : cursor_left(&bytes);
        const uint8_t *feed = memchr(bytes.at, '\n', span);
        const uint8_t *carriage = memchr(bytes.at, '\r', feed ? (size_t)(feed - bytes.at) : span);
        if (feed || carriage)
            return carriage ? carriage : feed;
    }
    return NULL;
}

static bool next_line(struct collapsed *in, struct cursor *line)
{
    in->line_number++;
    for (size_t wanted = 1;; wanted = 2 * cursor_left(line)) {
        *line = source_peek(in->source, wanted);
        const uint8_t *end = line_end(*line);
        bool last = cursor_left(line) < wanted;
        size_t size = end ? (size_t)(end - line->at) : cursor_left(line);
        if (size > LIMIT_TEXT_BYTES)
            return source_fail(in->source, "line %" PRIu64 " passes the limit of %d MiB",
                               in->line_number, LIMIT_TEXT_BYTES >> 20);
        /* The byte after the end tells a lone CR from a CRLF. */
        if (!last && size + 1 >= cursor_left(line))
            continue;
        bool pair = end && end + 1 < line->end && memcmp(end, "\r\n", 2) == 0;
        source_skip(in->source, size + (end != NULL) + pair);
        line->end = line->at + size;
        return (end || size) && !in->source->failed;
    }
}

void collapsed_read(struct source *source)
{
    struct collapsed in = {.source = source};
    for (struct cursor line; next_line(&in, &line);)
        read_line(&in, line);
    /* A frame's name may end in a number, but not that of every leaf. */
    if (in.stack_lines > 1 && in.two_number_lines == in.stack_lines)
        source_fail(source, "each line ends in two counts, as from difffolded.pl; give the two "
                            "original files to sampler diff");
    source->status->closed = !source->failed;
    intern_free(&in.texts);
    array_free(&in.frame_of_text);
    array_free(&in.frames);
    buffer_free(&in.clean_text);
}
