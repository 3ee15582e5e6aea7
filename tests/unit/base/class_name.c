#include "base/class_name.h"
#include "base/array.h"
#include "support/unit.h"

static const char *const names[][2] = {
    {"java/util/Map$Entry", "java.util.Map$Entry"},
    {"[[B", "byte[][]"},
    {"[Ljava/lang/String;", "java.lang.String[]"},
    {"a/B$$Lambda/0x0007", "a.B$$Lambda/0x0007"},
    {"I", "I"},
    {"long[]", "long[]"},
    {"", ""},
};

TEST_LOOP(names_are_written_as_in_source, COUNT_OF(names))
{
    struct buffer out = {0};
    class_name_append(&out, names[_i][0]);
    ck_assert_str_eq(buffer_string(&out), names[_i][1]);
    buffer_free(&out);
}
