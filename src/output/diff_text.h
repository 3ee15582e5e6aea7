/* What changed, as text. */
#pragma once

#include "model/diff.h"

#include <stdio.h>

/* Changes within noise are left out, unless `with_noise` is set. */
void diff_write_text(FILE *file, const struct diff *diff, size_t rows, bool with_noise);
