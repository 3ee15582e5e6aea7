#define NAMED(name) first_##name
#define FRAME_BYTES 70000
#include "frameless.h"
