/* A library as the loader mapped it. It may be unloaded at any moment, so its memory is only ever
 * copied out, a page at a time, under the loader's lock. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    IMAGE_PAGE_BYTES = 4096,
    BUILD_ID_MAX_BYTES = 32
};

struct build_id {
    uint8_t size, bytes[BUILD_ID_MAX_BYTES];
};

struct image {
    uintptr_t bias; /* added to the file's addresses */
    uintptr_t start, end, code_start, code_end;
    uintptr_t unwind_index; /* .eh_frame_hdr, or 0 */
    uintptr_t dynamic;      /* or 0 */
    /* The first bytes of a file hold its layout and build id, so their hash tells files apart. */
    uint64_t head_hash;
    size_t head_size;
    uint64_t unloads_before; /* the loader's count when the image was described */
    struct build_id build_id;
};

enum image_read {
    IMAGE_READ,
    IMAGE_UNREADABLE,
    IMAGE_GONE
};

/* For a dl_iterate_phdr callback; allocates nothing. False for a library without code. */
bool image_describe(struct image *image, const struct dl_phdr_info *info);
bool image_equals(const struct image *one, const struct image *other);
enum image_read image_read(const struct image *image, uintptr_t address, void *out, size_t size);
/* Looks through the contents of a note section or segment. */
bool build_id_find(struct build_id *id, const void *notes, size_t size);
