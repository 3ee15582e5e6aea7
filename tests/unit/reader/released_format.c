#include "reader/input.h"
#include "support/transcript.h"
#include "support/unit.h"

#include <stdio.h>
#include <string.h>

static const char *kept(struct buffer *path, const char *extension)
{
    path->size = 0;
    buffer_printf(path, "%s/tests/recordings/version-1.%s", getenv("SAMPLER_ROOT"), extension);
    return buffer_string(path);
}

TEST(every_field_of_a_recording_by_the_agent_reads_as_it_did)
{
    struct buffer path = {0};
    struct transcript read = {0};
    ck_assert(input_read(kept(&path, "smp"), &read.catalog, transcript_listener(&read),
                         &read.status, &read.error));
    ck_assert(read.status.closed);
    FILE *file = fopen(kept(&path, "events"), "re");
    ck_assert_ptr_nonnull(file);
    char *expected = NULL;
    size_t capacity = 0;
    ck_assert_int_eq(getdelim(&expected, &capacity, 0, file), (ssize_t)read.text.size);
    ck_assert(strcmp(buffer_string(&read.text), expected) == 0);
    free(expected);
    fclose(file);
    transcript_free(&read);
    buffer_free(&path);
}
