#include "output/text.h"
#include "base/array.h"

#include "base/random.h"
#include "support/unit.h"

#include <jansson.h>
#include <string.h>

TEST_LOOP(json_text_reads_back_the_same_and_cannot_end_a_script, 20)
{
    static const char *const pieces[] = {"a",    "\"",   "\\",       "</script>",    "\n",
                                         "\x01", "\x7f", "\xc2\x85", "\xe2\x80\xa8", "\xef\xbf\xbf",
                                         "é",    "漢",   "🔥"};
    uint64_t state = (uint64_t)_i;
    struct buffer text = {0};
    struct buffer json = {0};
    for (int i = 0; i < 40; i++)
        buffer_text(&text, pieces[random_below(&state, COUNT_OF(pieces))]);
    text_json(&json, buffer_string(&text));
    ck_assert_ptr_null(strpbrk(buffer_string(&json), "<\n\x01\x7f"));
    json_t *read = json_loads(buffer_string(&json), JSON_DECODE_ANY, NULL);
    ck_assert_pstr_eq(json_string_value(read), buffer_string(&text));
    json_decref(read);
    buffer_free(&text);
    buffer_free(&json);
}

static const struct {
    double value;
    enum field_kind unit;
    const char *text;
} amounts[] = {
    {0, FIELD_DURATION, "0"},
    {999, FIELD_DURATION, "999 ns"},
    {999600, FIELD_DURATION, "1.00 ms"},
    {9996e3, FIELD_DURATION, "10.0 ms"},
    {7200e9, FIELD_DURATION, "7200 s"},
    {-1536, FIELD_BYTES, "-1.50 KiB"},
    {999, FIELD_COUNT, "999"},
    {-1234567, FIELD_COUNT, "-1,234,567"},
};

TEST_LOOP(amounts_have_three_digits_and_a_unit, COUNT_OF(amounts))
{
    struct amount amount = amount_of(amounts[_i].value, amounts[_i].unit);
    ck_assert_str_eq(amount.text, amounts[_i].text);
}
