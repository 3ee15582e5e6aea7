/* The monitor on a terminal. */
#pragma once

#include "base/error.h"
#include "live/browser.h"

bool screen_open(struct error *error);
/* Applies the keys that have been pressed, and follows a change of size. False if there was none.
 */
bool screen_take_keys(struct browser *browser, const struct snapshot *snapshot);
void screen_draw(struct browser *browser, const struct snapshot *snapshot);
void screen_close(void);
