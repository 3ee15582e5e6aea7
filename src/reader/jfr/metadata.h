/* Reads the types that a JFR chunk declares. */
#pragma once

#include "reader/jfr/chunk.h"

/* Fills the chunk's types from the metadata event at `offset`. False when that is malformed. */
bool jfr_read_metadata(struct jfr_chunk *chunk, uint64_t offset);
