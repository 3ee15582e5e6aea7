/* For fuzz targets: a listener that aborts unless each event keeps the promises of schema/. */
#pragma once

#include "reader/source.h"

struct reader_listener checking_listener(struct catalog *catalog);
/* Runs an importer over bytes in memory, with that listener. */
void check_import(void (*import)(struct source *source), const uint8_t *bytes, size_t size);
