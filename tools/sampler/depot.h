/* Cuts what an agent sends into blocks, and stores them for an outcome: in one file, or in files
 * that rotate. It checks only their headers; whoever reads them later checks the rest. */
#pragma once

#include "outcome.h"
#include "outlet/outlet.h"

/* Zeroed but for the first three fields. */
struct depot {
    struct outcome *outcome;
    /* If set, sees each block before it is stored. */
    bool (*watch)(void *context, const uint8_t *bytes, size_t size, struct error *error);
    void *context;
    uint64_t bytes; /* stored */
    int fd;
    struct outlet *files; /* in place of `fd` */
    struct buffer pending;
    bool closed;
};

/* `options`, which may be NULL, gives `rotate` and `keep`. depot_finish follows in any case. */
bool depot_open(struct depot *depot, const struct options *options, struct error *error);
/* Takes the next bytes, cut anywhere. */
bool depot_take(struct depot *depot, const uint8_t *bytes, size_t size, struct error *error);
/* What it has taken ends with the end of a recording. */
bool depot_is_closed(const struct depot *depot);
/* Closes the files and, unless nothing was stored, finishes the outcome. */
bool depot_finish(struct depot *depot, struct error *error);
