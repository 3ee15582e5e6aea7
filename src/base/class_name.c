#include "base/class_name.h"

#include <string.h>

void class_name_dot(char *name)
{
    for (char *slash = name; (slash = strchr(slash, '/')); slash++)
        if (slash[1] < '0' || slash[1] > '9')
            *slash = '.';
}

void class_name_append(struct buffer *out, const char *name)
{
    static const char codes[] = "ZBCSIJFD";
    static const char *const primitives[] = {"boolean", "byte", "char",  "short",
                                             "int",     "long", "float", "double"};
    size_t start = out->size, dimensions = strspn(name, "[");
    const char *element = name + dimensions;
    const char *code = dimensions && *element && !element[1] ? strchr(codes, *element) : NULL;
    if (code)
        buffer_text(out, primitives[code - codes]);
    else if (dimensions && *element == 'L')
        buffer_append(out, element + 1, strcspn(element + 1, ";"));
    else
        buffer_text(out, element);
    while (dimensions--)
        buffer_text(out, "[]");
    buffer_string(out);
    if (!out->failed)
        class_name_dot((char *)out->bytes + start);
}
