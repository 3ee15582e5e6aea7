/* How a JVM was launched: its name and the flags that bear on attaching. The bytes are the JVM's
 * own, and a NUL follows them. A later source overrides an earlier one. */
#pragma once

#include "attach/target.h"

void launch_read_environment(struct target *target, const char *bytes, size_t size);
/* The hsperfdata file, which also knows what argument files and custom launchers passed. */
void launch_read_counters(struct target *target, const char *bytes, size_t size);
void launch_read_command(struct target *target, const char *bytes, size_t size);
