/* Follows the loader's list of libraries, and publishes it to walks as the code map.
 * A round is the time from one `libraries_next_round` to the next: one drain of the rings. */
#pragma once

#include "agent/native/image.h"
#include "agent/native/symbols.h"
#include "sigsafe/native_rules.h"

struct library {
    struct native_code code; /* first, so that the code map leads to the library */
    struct image image;
    char *path;
    char *name; /* the file's, as valid UTF-8 */
    bool is_jvm;

    /* For the thread that names frames. */
    bool symbols_sought;
    struct symbols symbols;

    /* Under the list's lock. */
    bool listed;         /* by the loader, in the latest scan */
    uint64_t last_round; /* for an unloaded library, the last in which its samples can arrive */
    uint64_t doubtful_until_round;
    uint64_t settled_round;
};

static inline struct library *library_of(struct native_code *code)
{
    return (struct library *)code;
}

static inline size_t library_page_count(const struct library *library)
{
    return (library->code.end - library->code.start + RULE_PAGE_BYTES - 1) / RULE_PAGE_BYTES;
}

/* Catches up with the loader, on any thread. Nearly free when nothing changed. */
void libraries_scan(void);

/* The rest is for one thread at a time. */

/* Scans, and frees what nobody can need any more. True when addresses may have changed owner. */
bool libraries_next_round(void);
/* The library that held the address when this round's samples were taken, valid for the round.
 * NULL if there was none, or if it could have been any of several. */
struct library *libraries_owner(uintptr_t address);
/* The code map has no readers. */
void libraries_free(void);
