#pragma once

/* Call before any function of libunwind. Lets it set itself up without taking descriptors. */
void libunwind_init(void);
