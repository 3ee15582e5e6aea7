/* What each file in tests/fuzz defines. It returns 0, and aborts when an invariant is broken. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
