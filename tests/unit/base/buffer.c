#include "base/buffer.h"

#include "support/unit.h"

TEST(empty_buffer_is_an_empty_string)
{
    struct buffer buffer = {0};
    buffer_append(&buffer, NULL, 0);
    ck_assert_str_eq(buffer_string(&buffer), "");
    ck_assert(!buffer.failed);
    buffer_free(&buffer);
}

TEST(appends_go_on_after_it_was_read_as_a_string)
{
    struct buffer buffer = {0};
    buffer_text(&buffer, "a");
    ck_assert_str_eq(buffer_string(&buffer), "a");
    buffer_byte(&buffer, 'b');
    buffer_printf(&buffer, "%5000d", 42);
    ck_assert_uint_eq(buffer.size, 5002);
    ck_assert_mem_eq(buffer.bytes, "ab ", 3);
    ck_assert_str_eq(buffer_string(&buffer) + 4999, " 42");
    buffer_free(&buffer);
}

TEST(failure_lasts)
{
    struct buffer buffer = {0};
    buffer_text(&buffer, "before");
    ck_assert_ptr_null(buffer_room(&buffer, SIZE_MAX));
    buffer_text(&buffer, "after");
    ck_assert(buffer.failed);
    ck_assert_str_eq(buffer_string(&buffer), "");
    buffer_free(&buffer);
}
