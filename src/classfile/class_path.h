/* Looks for sampler.jar on a class path: by itself, unpacked, merged into another jar, or stored
 * within one. Of a jar only the list of names is read, 64 kB at a time. */
#pragma once

#include <stdbool.h>

/* The entries are separated by colons. On a module path, a folder stands for the jars in it too. */
bool class_path_has_api(const char *path, bool is_module_path);
/* The same for one open file, which need not be a jar. */
bool jar_has_api(int fd);
