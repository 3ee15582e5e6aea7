/* Reads collapsed stacks, `root;callee;leaf COUNT` on each line, as cpu samples without times. */
#pragma once

#include "reader/source.h"

void collapsed_read(struct source *source);
