/* Fills a profile from files of any format that the reader knows. */
#pragma once

#include "model/profile.h"

/* "-" is standard input. Shows progress when standard error is a terminal. Fails when the selection
 * names an event that was not recorded, or slow calls where none were. */
bool profile_load(struct profile *profile, const struct texts *paths, struct error *error);
