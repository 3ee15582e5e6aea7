/* What was recorded, and how far to trust it. */
#pragma once

#include "model/profile.h"

#include <stdio.h>

void info_write_text(FILE *file, const struct profile *profile);
void info_write_json(FILE *file, const struct profile *profile);
