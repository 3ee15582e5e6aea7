#include "base/time.h"
#include "outlet/outlet.h"
#include "support/unit.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void enter_empty_folder(void)
{
    char name[] = "files-XXXXXX";
    ck_assert(mkdtemp(name) && chdir(name) == 0);
}

static struct outlet *open_outlet(const char *text)
{
    struct options options;
    struct error error;
    ck_assert(options_parse(&options, text, &error));
    struct outlet *outlet = file_outlet_new(&options);
    ck_assert(outlet->open(outlet, &error));
    return outlet;
}

/* Each file has 1000 bytes, and covers a minute. */
static void write_files(struct outlet *outlet, int count)
{
    static int64_t time_ns;
    struct error error;
    static const uint8_t bytes[1000];
    while (count--) {
        struct parcel parcel = {bytes, sizeof bytes, time_ns += 60 * SECOND, PARCEL_ENDS_FILE};
        ck_assert(outlet->write(outlet, &parcel, &error));
    }
}

static void assert_files(struct outlet *outlet, const char *expected)
{
    glob_t found;
    struct buffer names = {0};
    ck_assert_int_eq(glob("*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        buffer_printf(&names, "%s%s", i ? " " : "", found.gl_pathv[i]);
    ck_assert_str_eq(buffer_string(&names), expected);
    globfree(&found);
    buffer_free(&names);
    outlet->close(outlet);
    outlet->free(outlet);
}

TEST(keep_by_size_leaves_room_for_the_next_file)
{
    enter_empty_folder();
    struct outlet *outlet = open_outlet("file=a,rotate=1000b,keep=3000b");
    write_files(outlet, 9);
    assert_files(outlet, "a-000008 a-000009");
}

TEST(keep_by_time_covers_that_time)
{
    enter_empty_folder();
    struct outlet *outlet = open_outlet("file=a,rotate=1m,keep=3m");
    write_files(outlet, 9);
    assert_files(outlet, "a-000007 a-000008 a-000009");
}

TEST(files_of_others_are_neither_written_nor_deleted)
{
    enter_empty_folder();
    fclose(fopen("a-000002", "w"));
    struct outlet *outlet = open_outlet("file=a,rotate=1m,keep=1m");
    write_files(outlet, 1);
    fclose(fopen("theirs", "w"));
    ck_assert_int_eq(rename("theirs", "a-000001"), 0);
    write_files(outlet, 3);
    assert_files(outlet, "a-000001 a-000002 a-000005");
}
