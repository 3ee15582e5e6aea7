/* Reads a JFR file, holding one chunk in memory at a time. */
#pragma once

#include "reader/source.h"

void jfr_read(struct source *source);
