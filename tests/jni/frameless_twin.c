#define NAMED(name) other_##name
#define FRAME_BYTES 9000
#include "frameless.h"
