/* The page: one HTML file that holds its own code and data. */
#pragma once

#include "model/diff.h"
#include "output/format.h"

extern const struct format format_html;

/* Writes the page of a profile that was made with format_html's needs; it may be called again as
 * events go on. Unless `refresh_ms` is 0, the page fetches its own address that often, and shows
 * the new data with the state of its view kept. */
void html_write(FILE *file, const struct profile *profile, uint32_t refresh_ms);

bool html_write_diff(FILE *file, const struct diff *diff, struct error *error);
