#include "base/mutf8.h"

#include "base/array.h"
#include "base/random.h"
#include "support/unit.h"

#include <locale.h>
#include <string.h>

#define BAD "\xef\xbf\xbd"

static const struct {
    const char *text, *expected;
} cases[] = {
    {"a;é線😀", "a;é線😀"},           {"\xed\xa0\xbd\xed\xb8\x80", "😀"}, /* a surrogate pair */
    {"\xed\xa0\xbdx", BAD "x"},                                        /* its first half */
    {"\xed\xb8\x80x", BAD "x"},                                        /* its second half */
    {"x\xc0\x80x", "x" BAD "x"},                                       /* the JVM's NUL */
    {"\xe0\x80\xbc", BAD},                                             /* an overlong '<' */
    {"\xf4\x90\x80\x80", BAD},                                         /* past U+10FFFF */
    {"\xe7\xb7x\xe7", BAD "x" BAD},                                    /* cut characters */
};

TEST_LOOP(converts, COUNT_OF(cases))
{
    struct buffer out = {0};
    mutf8_append(&out, cases[_i].text, strlen(cases[_i].text));
    ck_assert_str_eq(buffer_string(&out), cases[_i].expected);
    buffer_free(&out);
}

TEST_LOOP(any_bytes_become_text_that_the_c_library_accepts, 5)
{
    uint8_t bytes[50000];
    uint64_t seed = _i;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)random_next(&seed);
    struct buffer out = {0};
    mutf8_append(&out, bytes, sizeof bytes);
    ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    ck_assert_uint_eq(strlen(buffer_string(&out)), out.size);
    ck_assert_uint_ne(mbstowcs(NULL, buffer_string(&out), 0), (size_t)-1);
    buffer_free(&out);
}
