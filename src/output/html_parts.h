/* The parts of a page's data. */
#pragma once

#include "output/html_page.h"

/* What the header says: the process, the time, and how far to trust each event's samples. */
json_t *html_summary(const struct profile *profile);
/* One of the summary's events. */
json_t *html_series_summary(const struct profile *profile, const struct series *series);

/* The timed call tree, and the single calls that were kept. */
void html_write_calls(struct page *page, const struct profile *profile);
