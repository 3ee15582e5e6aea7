#include "output/text.h"

#include "model/memory.h"

#include <math.h>
#include <string.h>

enum {
    DRAIN_BYTES = 1 << 16
};

/* The character at `text` if it can move a cursor, end a line or reorder what follows it, or is
 * barred from XML; `size` is then its length in bytes, and otherwise 0. */
static uint32_t unsafe_character(const uint8_t *text, size_t *size)
{
    *size = 1;
    if (text[0] < 0x20 || text[0] == 0x7f)
        return text[0];
    *size = 2;
    if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] < 0xa0)
        return text[1];
    *size = 3;
    if ((text[0] == 0xe2 || text[0] == 0xef) && text[1] && text[2]) {
        uint32_t code = (text[0] & 0xfU) << 12 | (text[1] & 0x3fU) << 6 | (text[2] & 0x3fU);
        if ((code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
            code >= 0xfffe)
            return code;
    }
    *size = 0;
    return 0;
}

struct escapes {
    const char *ascii[128];  /* what these become, if not NULL */
    bool only_unicode_codes; /* \u001b rather than \x1b */
};

#define LINE_ESCAPES ['\n'] = "\\n", ['\r'] = "\\r", ['\t'] = "\\t"

static void escape(struct buffer *out, const char *text, const struct escapes *escapes)
{
    const uint8_t *run = (const uint8_t *)text;
    const uint8_t *at = run;
    while (*at) {
        const char *replacement = *at < 128 ? escapes->ascii[*at] : NULL;
        size_t size = 1;
        uint32_t code = replacement ? 0 : unsafe_character(at, &size);
        if (!size) {
            at++;
            continue;
        }
        buffer_append(out, run, (size_t)(at - run));
        if (replacement)
            buffer_text(out, replacement);
        else if (code < 0x80 && !escapes->only_unicode_codes)
            buffer_printf(out, "\\x%02x", code);
        else
            buffer_printf(out, "\\u%04x", code);
        run = at += size;
    }
    buffer_append(out, run, (size_t)(at - run));
}

void text_plain(struct buffer *out, const char *text)
{
    static const struct escapes escapes = {.ascii = {LINE_ESCAPES}};
    escape(out, text, &escapes);
}

void text_collapsed(struct buffer *out, const char *text)
{
    static const struct escapes escapes = {.ascii = {LINE_ESCAPES, [';'] = "\\x3b"}};
    escape(out, text, &escapes);
}

void text_markup(struct buffer *out, const char *text)
{
    static const struct escapes escapes = {
        .ascii = {LINE_ESCAPES, ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;",
                  ['\''] = "&#39;"}};
    escape(out, text, &escapes);
}

void text_json(struct buffer *out, const char *text)
{
    static const struct escapes escapes = {
        .ascii = {LINE_ESCAPES, ['"'] = "\\\"", ['\\'] = "\\\\", ['<'] = "\\u003c"},
        .only_unicode_codes = true};
    buffer_byte(out, '"');
    escape(out, text, &escapes);
    buffer_byte(out, '"');
}

void text_number(struct buffer *out, uint64_t number)
{
    char digits[20];
    size_t at = sizeof digits;
    do
        digits[--at] = (char)('0' + number % 10);
    while (number /= 10);
    buffer_append(out, digits + at, sizeof digits - at);
}

const char *unit_name(enum field_kind unit, const char *for_counts)
{
    if (unit == FIELD_DURATION)
        return "nanoseconds";
    return unit == FIELD_BYTES ? "bytes" : for_counts;
}

static struct amount grouped(double value)
{
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%.0f", fmin(fabs(value), 1e20));
    struct amount amount = {"-"};
    size_t size = value <= -0.5;
    for (int i = 0; i < count; i++) {
        if (i && (count - i) % 3 == 0)
            amount.text[size++] = ',';
        amount.text[size++] = digits[i];
    }
    amount.text[size] = 0;
    return amount;
}

struct amount amount_of(double value, enum field_kind unit)
{
    static const char *const times[] = {"ns", "us", "ms", "s", NULL};
    static const char *const sizes[] = {"B", "KiB", "MiB", "GiB", "TiB", NULL};
    if (unit != FIELD_DURATION && unit != FIELD_BYTES)
        return grouped(value);
    const char *const *names = unit == FIELD_DURATION ? times : sizes;
    size_t step = 0;
    for (; names[step + 1] && fabs(value) >= 999.5; step++)
        value /= unit == FIELD_DURATION ? 1000 : 1024;
    int decimals = step ? (fabs(value) < 99.95) + (fabs(value) < 9.995) : 0;
    struct amount amount = {"0"};
    if (value != 0)
        snprintf(amount.text, sizeof amount.text, "%.*f %s", decimals, value, names[step]);
    return amount;
}

void text_flush(struct buffer *buffer, FILE *file)
{
    must(!buffer->failed);
    if (buffer->size)
        fwrite(buffer->bytes, 1, buffer->size, file);
    buffer->size = 0;
}

void text_drain(struct buffer *buffer, FILE *file)
{
    if (buffer->size >= DRAIN_BYTES)
        text_flush(buffer, file);
}

void text_print(FILE *file, const char *before, const char *text, const char *after)
{
    struct buffer line = {0};
    buffer_text(&line, before);
    text_plain(&line, text);
    buffer_text(&line, after);
    text_flush(&line, file);
    buffer_free(&line);
}
