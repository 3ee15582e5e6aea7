/* Learns how this JVM encodes references and lays objects out, for sigsafe/heap_view.h. */
#pragma once

#include <stdbool.h>

/* For any thread; only the first call does the work. False if the encoding is unknown. */
bool heap_learn(void);
