/* The JVM and libraries number the classes that they generate, differently in each run. */
#pragma once

#include "base/buffer.h"

/* Appends a class's or a method's name without those numbers. */
void stable_name_append(struct buffer *out, const char *name);
