/* What a reader refuses, whatever the format. docs/format.md states these. */
#pragma once

enum {
    LIMIT_TEXT_BYTES = 16 << 20,
    LIMIT_LABELS = 4096,             /* in one set */
    LIMIT_SEGMENT_BYTES = 256 << 20, /* of memory, to decode one segment */
    LIMIT_CATALOG_BYTES = 1 << 30    /* of memory, for all names and frames */
};
