#include "classfile/class_path.h"

#include "base/buffer.h"
#include "support/unit.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct jar {
    const char *content, *name; /* before the list of names, and within it */
    uint32_t name_at, comment_bytes;
    bool is_zip64;
};

enum {
    DIRECTORY_BYTES = 200000
};

static void put_filling(struct buffer *out, size_t size)
{
    while (size--)
        buffer_byte(out, 'x');
}

static void put_record(struct buffer *out, const char *signature, size_t gap, uint32_t size,
                       size_t rest)
{
    buffer_text(out, signature);
    put_filling(out, gap);
    buffer_append(out, &size, sizeof size);
    put_filling(out, rest);
}

static bool has_api(struct jar jar)
{
    struct buffer bytes = {0};
    buffer_text(&bytes, jar.content ? jar.content : "");
    put_filling(&bytes, 1000 + jar.name_at);
    buffer_text(&bytes, jar.name);
    put_filling(&bytes, DIRECTORY_BYTES - jar.name_at - strlen(jar.name));
    if (jar.is_zip64)
        put_record(&bytes, "PK\6\6", 36, DIRECTORY_BYTES, 32);
    put_record(&bytes, "PK\5\6", 8, jar.is_zip64 ? UINT32_MAX : DIRECTORY_BYTES,
               6 + jar.comment_bytes);
    int fd = memfd_create("jar", MFD_CLOEXEC);
    ck_assert_int_eq(write(fd, bytes.bytes, bytes.size), bytes.size);
    bool found = jar_has_api(fd);
    close(fd);
    buffer_free(&bytes);
    return found;
}

TEST_LOOP(a_name_is_found_across_the_end_of_a_piece, 20)
{
    ck_assert(has_api((struct jar){.name = "sampler/Traced.class", .name_at = 65500 + 4 * _i}));
}

TEST(long_comments_and_zip64_hide_nothing)
{
    ck_assert(has_api((struct jar){.name = "lib/sampler.jar", .comment_bytes = UINT16_MAX}));
    ck_assert(has_api((struct jar){.name = "lib/sampler-0.1.0.jar", .is_zip64 = true}));
}

TEST(other_names_and_the_content_do_not_count)
{
    ck_assert(!has_api((struct jar){.name = "lib/resampler.jar lib/sampler-core.jar sampler/A"}));
    ck_assert(!has_api((struct jar){.content = "sampler/Traced.class", .name = ""}));
    ck_assert(!class_path_has_api("/dev/zero:/no/such.jar", true));
}
