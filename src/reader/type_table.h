/* One lasting copy of each event type that recordings describe. Zeroed is empty. */
#pragma once

#include "base/intern.h"
#include "schema/event.h"

struct type_table {
    struct intern texts, fields, types;
};

/* Equal types get one address. NULL without memory. */
const struct event_type *type_table_add(struct type_table *table, const struct event_type *type);
size_t type_table_bytes(const struct type_table *table);
void type_table_free(struct type_table *table);
