#include "reader/bounds.h"
#include "reader/input.h"
#include "support/transcript.h"
#include "support/unit.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

/* The mode is zlib's: "wT" writes the bytes as they are. */
static struct transcript read_saved(const char *mode, const void *bytes, size_t size)
{
    gzFile file = gzopen("stacks", mode);
    ck_assert_int_eq(gzwrite(file, bytes, (unsigned)size), (int)size);
    ck_assert_int_eq(gzclose(file), Z_OK);
    struct transcript read = {0};
    read.readable =
        input_read("stacks", &read.catalog, transcript_listener(&read), &read.status, &read.error);
    return read;
}

static void expect(const char *mode, const char *text, const char *expected)
{
    struct transcript read = read_saved(mode, text, strlen(text));
    ck_assert_msg(read.readable, "%s", read.error.message);
    ck_assert(read.status.closed);
    ck_assert_str_eq(buffer_string(&read.text), expected);
    transcript_free(&read);
}

static void expect_refusal(const void *bytes, size_t size, const char *cause)
{
    struct transcript read = read_saved("wT", bytes, size);
    ck_assert(!read.readable);
    ck_assert_msg(strstr(read.error.message, cause), "%s", read.error.message);
    transcript_free(&read);
}

static const char *const spellings[] = {
    "main;two words 12\nidle 3\n",
    "main;two words 12\nidle 3",
    "main;two words 12\r\nidle 3\r\n",
    "main;two words 12\ridle 3\r",
    "\xef\xbb\xbfmain;two words 12\n\xef\xbb\xbfidle 3\n",
    "\n \t\nmain;two words 12\n\n\nidle 3\n\n",
    "  main ; two words;\t12 \nidle   3.0\t\n",
    "# from Tuesday 5\nmain;;two words 12\nnever 0\nidle 003\n",
};

TEST_LOOP(a_file_reads_the_same_however_it_was_saved, COUNT_OF(spellings))
{
    const char *expected =
        "cpu at 0 stack=<|main||:0@-1 kind 8><|two words||:0@-1 kind 8> samples=12\n"
        "cpu at 0 stack=<|idle||:0@-1 kind 8> samples=3\n";
    expect("wT", spellings[_i], expected);
    expect("w", spellings[_i], expected);
}

static const char *const frames[][2] = {
    {"java.util.HashMap.get", "java.util.HashMap|get||:0@-1 kind 0"},
    {"java/util/HashMap.get:57_[i]", "java.util.HashMap|get||:57@-1 kind 4"},
    {"a/B$$Lambda/0x00007f.run_[j]", "a.B$$Lambda/0x00007f|run||:0@-1 kind 3"},
    {"Main.<init>_[0]", "Main|<init>||:0@-1 kind 1"},
    {"do_syscall_64_[k]", "|do_syscall_64||:0@-1 kind 9"},
    {"Monitor::wait(long, a.b)", "|Monitor::wait(long, a.b)||:0@-1 kind 8"},
    {"/usr/lib/libc.so.6", "|/usr/lib/libc.so.6||:0@-1 kind 8"},
    {"inflate.part.0", "|inflate.part.0||:0@-1 kind 8"},
    {"[unwalkable: a.b]", "|[unwalkable: a.b]||:0@-1 kind 10"},
    {"漢字.🔥", "漢字|🔥||:0@-1 kind 0"},
    {"caf\xe9", "|caf\uFFFD||:0@-1 kind 8"},
};

TEST_LOOP(a_frame_is_named_and_classed_by_its_text, COUNT_OF(frames))
{
    char line[128], expected[128];
    snprintf(line, sizeof line, "%s 1\n", frames[_i][0]);
    snprintf(expected, sizeof expected, "cpu at 0 stack=<%s> samples=1\n", frames[_i][1]);
    expect("wT", line, expected);
}

static const char *const refusals[][2] = {
    {"", "it is empty"},
    {"a 1\r\n\r\nb;c\r\n", "line 3 is not a collapsed stack"},
    {"a 1.5\n", "ends in \"1.5\""},
    {"a 1,000\n", "ends in \"1,000\""},
    {"a -1\n", "ends in \"-1\""},
    {"a;b 10 12\na;c 3 0\n", "two counts"},
    {"a \033[2J\n", "ends in \"?[2J\""},
    {"a 99999999999999999999\n", "line 1"},
    {"a 9999999999999999999\nb 9999999999999999999\n", "up to line 2 add up"},
};

TEST_LOOP(a_bad_line_is_refused_by_its_number, COUNT_OF(refusals))
{
    expect_refusal(refusals[_i][0], strlen(refusals[_i][0]), refusals[_i][1]);
}

TEST(a_frame_may_end_in_a_number)
{
    expect("wT", "Thread 1 5\nb 2\n",
           "cpu at 0 stack=<|Thread 1||:0@-1 kind 8> samples=5\n"
           "cpu at 0 stack=<|b||:0@-1 kind 8> samples=2\n");
}

TEST(utf16_is_refused)
{
    const char text[] = "\xff\xfe"
                        "a\0 \0"
                        "1\0\n";
    expect_refusal(text, sizeof text, "collapsed stacks in UTF-8");
}

TEST(line_numbers_hold_across_reads)
{
    struct buffer text = {0};
    for (int i = 0; i < 100000; i++)
        buffer_text(&text, "a 1\r\n");
    buffer_text(&text, "bad");
    expect_refusal(text.bytes, text.size, "line 100001 ");
    buffer_free(&text);
}

TEST(limits_are_refused)
{
    struct buffer text = {0};
    for (int i = 0; i <= STACK_MAX_DEPTH; i++)
        buffer_text(&text, "a;");
    buffer_text(&text, " 1");
    expect_refusal(text.bytes, text.size, "limit of 65536 frames");
    memset(buffer_room(&text, LIMIT_TEXT_BYTES), 'a', LIMIT_TEXT_BYTES);
    expect_refusal(text.bytes, text.size + LIMIT_TEXT_BYTES, "limit of 16 MiB");
    buffer_free(&text);
}
