/* The parts of a page's data. */
#pragma once

#include "output/html_page.h"

/* What the header says: the process, the time, and how far to trust each event's samples. */
json_t *html_summary(const struct profile *profile);
/* One of the summary's events. */
json_t *html_series_summary(const struct profile *profile, const struct series *series);

/* Returns, by node, the number that the page knows it by. The caller frees that. */
uint32_t *html_write_tree(struct page *page, const char *prefix, const struct tree *tree,
                          const struct functions *functions);

/* The application's own events that were kept, with their fields. */
void html_write_custom(struct page *page, const struct profile *profile,
                       const uint32_t *stack_places);

/* The timed call tree, and the single calls that were kept. */
void html_write_calls(struct page *page, const struct profile *profile,
                      const uint32_t *stack_places);
