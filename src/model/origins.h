/* Tells the rotated files of one JVM from the recordings of several, before they are read. */
#pragma once

#include "model/texts.h"

/* Reads only the start of each. False too for an input that does not name its process, and for one
 * that cannot be read twice. */
bool come_from_one_jvm(const struct texts *paths);
