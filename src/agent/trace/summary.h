/* What the patterns matched, in words. */
#pragma once

/* Reports those that matched nothing on standard error. */
void summary_report_misses(void);
