/* The report's tables for one sampled event. */
#pragma once

#include "output/report.h"

void report_series_tables(FILE *file, const struct profile *profile, const struct series *series,
                          struct report_style style);
