/* The timed call tree, the table of methods and the edges. Sort the calls first. */
#pragma once

#include "model/profile.h"

#include <stdio.h>

/* At most about `rows` in each table; the tree has four times as many. */
void calls_write_text(FILE *file, const struct profile *profile, size_t rows);
void calls_write_json(FILE *file, const struct profile *profile);
/* For Graphviz. */
void calls_write_dot(FILE *file, const struct profile *profile, size_t rows);
