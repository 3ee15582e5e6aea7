#include "model/stable_name.h"

#include "base/array.h"

#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"
#define ALPHANUMERIC DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* After each stem comes a run of characters that differs between runs. */
static const struct {
    const char *stem, *varying;
} generated[] = {
    {"$$Lambda", "$" DIGITS},        {"$Proxy", DIGITS},
    {"jdk.proxy", DIGITS},           {"GeneratedMethodAccessor", DIGITS},
    {"ConstructorAccessor", DIGITS}, {"CGLIB$$", HEX_DIGITS},
    {"ByGuice$$", HEX_DIGITS},       {"_$$_jvst", "_" HEX_DIGITS},
    {"$ByteBuddy$", ALPHANUMERIC},   {"$HibernateProxy$", ALPHANUMERIC},
    {"$MockitoMock$", ALPHANUMERIC}, {"$auxiliary$", ALPHANUMERIC},
};

/* A hidden class's name ends with its address ("/0x7f01", ".0x7f01", "+0x7f01"), or before JDK 15
 * with its hash code ("/1831932724"). No Java identifier starts with a digit. */
static size_t hidden_suffix_size(const char *text)
{
    if (!strchr("/.+", text[0]))
        return 0;
    if (text[1] == '0' && text[2] == 'x')
        return 3 + strspn(text + 3, HEX_DIGITS);
    size_t digits = strspn(text + 1, DIGITS);
    return digits ? 1 + digits : 0;
}

/* Copies a stem, and returns how much of the text it and its varying part take. */
static size_t copy_stem(struct buffer *out, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(generated); i++) {
        if (generated[i].stem[0] != text[0])
            continue;
        size_t size = strlen(generated[i].stem);
        if (strncmp(text, generated[i].stem, size) == 0) {
            buffer_append(out, text, size);
            return size + strspn(text + size, generated[i].varying);
        }
    }
    return 0;
}

void stable_name_append(struct buffer *out, const char *name)
{
    /* Most names have no digit and no dollar sign, and so nothing that varies. */
    if (!strpbrk(name, "$" DIGITS)) {
        buffer_text(out, name);
        return;
    }
    while (*name) {
        size_t taken = hidden_suffix_size(name);
        if (!taken)
            taken = copy_stem(out, name);
        if (taken)
            name += taken;
        else
            buffer_byte(out, (uint8_t)*name++);
    }
}
