#include "base/mutf8.h"

enum {
    REPLACEMENT = 0xfffd
};

static uint32_t next_unit(struct cursor *in)
{
    static const uint32_t least[] = {1, 0x80, 0x800, 0x10000};
    uint32_t unit = cursor_byte(in);
    if (unit < 0x80)
        return unit ? unit : REPLACEMENT;
    if (unit < 0xc0 || unit > 0xf4)
        return REPLACEMENT;
    unsigned more = 1 + (unit >= 0xe0) + (unit >= 0xf0);
    unit &= 0x3fU >> more;
    for (unsigned i = 0; i < more; i++) {
        if (!cursor_left(in) || (*in->at & 0xc0) != 0x80)
            return REPLACEMENT;
        unit = unit << 6 | (cursor_byte(in) & 0x3f);
    }
    return unit < least[more] || unit > 0x10ffff ? REPLACEMENT : unit;
}

static uint32_t next_character(struct cursor *in)
{
    uint32_t unit = next_unit(in);
    if (unit < 0xd800 || unit > 0xdfff)
        return unit;
    struct cursor ahead = *in;
    uint32_t low = next_unit(&ahead);
    if (unit >= 0xdc00 || low < 0xdc00 || low > 0xdfff)
        return REPLACEMENT;
    *in = ahead;
    return 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
}

void mutf8_append(struct buffer *out, const void *text, size_t size)
{
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    for (struct cursor in = cursor_over(text, size); cursor_left(&in);) {
        const uint8_t *ascii = in.at;
        while (in.at < in.end && *in.at && *in.at < 0x80)
            in.at++;
        buffer_append(out, ascii, (size_t)(in.at - ascii));
        if (!cursor_left(&in))
            break;
        uint32_t character = next_character(&in);
        unsigned more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
        buffer_byte(out, (uint8_t)(lead[more] | character >> 6 * more));
        while (more--)
            buffer_byte(out, (uint8_t)(0x80 | (character >> 6 * more & 0x3f)));
    }
}
