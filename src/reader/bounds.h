/* What a reader refuses, whatever the format. docs/format.md and docs/imports.md state these. */
#pragma once

enum {
    LIMIT_TEXT_BYTES = 16 << 20,     /* also of a line of collapsed stacks */
    LIMIT_LABELS = 4096,             /* in one set */
    LIMIT_TYPES = 8192,              /* of events, in all inputs */
    LIMIT_SEGMENT_BYTES = 256 << 20, /* of memory, to decode one segment */
    LIMIT_CATALOG_BYTES = 1 << 30,   /* of memory, for all names and frames */
    LIMIT_CHUNK_BYTES = 2000 << 20,  /* of a JFR file */
    LIMIT_METADATA_BYTES = 16 << 20, /* of a JFR chunk */
    LIMIT_NESTING = 16               /* of JFR metadata and values */
};
