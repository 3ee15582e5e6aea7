/* The symbols of C++ and Rust, as their source writes them. */
#pragma once

#include "base/buffer.h"

/* Appends the name without parameters, as Java methods are named, so that overloads and clones are
 * one function. False, with nothing appended, for any other symbol and for too long a name. */
bool demangle_append(struct buffer *out, const char *symbol);
