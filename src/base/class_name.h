/* The JVM's names of classes, as Java source writes them. */
#pragma once

#include "base/buffer.h"

/* java/util/Map becomes java.util.Map. The slash before a hidden class's number stays. */
void class_name_dot(char *name);
/* Appends the same, and turns an array's descriptor such as [[B into byte[][]. */
void class_name_append(struct buffer *out, const char *name);
