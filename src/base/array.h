/* Growable arrays of any element type. A zeroed array is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof *(fixed))

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Each of these is false, and leaves the array as it was, when memory runs out. */
#define array_reserve(array, wanted)                                                               \
    ((wanted) <= (array)->capacity || array_grow(&(array)->items, &(array)->capacity, (wanted),    \
                                                 sizeof(__typeof__(*(array)->items))))
#define array_push(array, ...)                                                                     \
    (array_reserve(array, (array)->count + 1) &&                                                   \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

#define array_bytes(array) ((array)->capacity * sizeof(__typeof__(*(array)->items)))
#define array_free(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

bool array_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size);
