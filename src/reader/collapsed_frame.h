/* What a frame's text in a collapsed stack says about it. */
#pragma once

#include "schema/catalog.h"

/* Adds the frame to the catalog, and may change the text. 0 without memory. */
uint32_t collapsed_frame(struct catalog *catalog, char *text);
