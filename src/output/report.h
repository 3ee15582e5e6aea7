/* The hot methods and the other tables, as text. */
#pragma once

#include "model/profile.h"

#include <stdio.h>

struct report_style {
    size_t rows;   /* of the tables of methods; the others have half as many */
    bool by_total; /* order methods by total rather than by self */
};

extern const struct needs report_needs;

void report_write(FILE *file, struct profile *profile, struct report_style style);
/* "CPU: 12.3 s in 1,230 samples, ...", without a newline. */
void report_series_line(FILE *file, const struct profile *profile, const struct series *series);
/* A line for each of the profile's warnings. */
void report_warnings(FILE *file, const struct profile *profile);
/* A table of the events that are not samples, if there are any. */
void report_events(FILE *file, const struct profile *profile);
