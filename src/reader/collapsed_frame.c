#include "reader/collapsed_frame.h"

#include "base/class_name.h"

#include <ctype.h>
#include <string.h>

enum {
    UNMARKED = FRAME_KIND_COUNT,
    MARK_BYTES = sizeof "_[j]" - 1,
    LINE_MAX_DIGITS = 9
};

/* flamegraph.pl and async-profiler mark a frame's kind with a suffix. */
static uint32_t cut_mark(char *text)
{
    static const struct {
        const char *mark;
        enum frame_kind kind;
    } marks[] = {{"_[0]", FRAME_INTERPRETED},
                 {"_[1]", FRAME_C1},
                 {"_[j]", FRAME_C2},
                 {"_[i]", FRAME_INLINED},
                 {"_[k]", FRAME_KERNEL}};
    size_t size = strlen(text);
    for (size_t i = 0; size > MARK_BYTES && i < COUNT_OF(marks); i++)
        if (strcmp(text + size - MARK_BYTES, marks[i].mark) == 0) {
            text[size - MARK_BYTES] = 0;
            return marks[i].kind;
        }
    return UNMARKED;
}

/* The dot before a Java method's name, or NULL: libraries and the clones that a C compiler makes
 * of a function have dots too. */
static char *method_dot(char *text)
{
    char *dot = strrchr(text, '.');
    if (!dot || dot == text || *text == '/' || !dot[1] || isdigit((unsigned char)dot[1]) ||
        strpbrk(text, "( ") || strstr(text, "::") || strcmp(dot, ".so") == 0 ||
        strcmp(dot, ".cold") == 0)
        return NULL;
    return dot;
}

static uint32_t cut_line(char *name)
{
    char *colon = strrchr(name, ':');
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    if (!digits || digits > LINE_MAX_DIGITS || colon[1 + digits] || colon == name)
        return 0;
    *colon = 0;
    return (uint32_t)strtoul(colon + 1, NULL, 10);
}

uint32_t collapsed_frame(struct catalog *catalog, char *text)
{
    uint32_t kind = cut_mark(text);
    if (*text == '[' && text[strlen(text) - 1] == ']')
        return catalog_add_symbol(catalog, FRAME_MARKER, text, "");
    char *dot = kind == FRAME_KERNEL ? NULL : method_dot(text);
    if (!dot)
        return catalog_add_symbol(catalog, kind == UNMARKED ? FRAME_NATIVE : kind, text, "");
    *dot = 0;
    class_name_dot(text);
    struct frame frame = {.kind = kind == UNMARKED ? FRAME_JAVA : kind, .bci = -1};
    frame.line = cut_line(dot + 1);
    frame.method = catalog_add_method(catalog, (struct method){text, dot + 1, "", ""});
    return catalog_add_frame(catalog, frame);
}
