/* Labels outside the signal handler: making slots, and turning their text into the catalog's. */
#pragma once

#include "agent/source/source.h"
#include "sigsafe/labels.h"

extern const struct source labels_source;

/* Adds an unused slot to the owner's bucket. NULL, with a notice, at the limit. */
struct label_slot *labels_add_slot(uint64_t owner);
/* Has recordings say that a label was left out. */
void labels_note_overflow(void);

/* An id in the catalog, or 0. Needs the engine's lock. */
uint32_t labels_in_catalog(const char *text, uint32_t size);
