/* The table of threads by tid, which settles who adds a thread when it announces itself just as
 * a scan finds it. Any thread may add; only the holder of the engine's lock removes. */
#pragma once

#include "agent/threads/threads.h"

bool table_create(void);
/* The table must be empty, and unused. */
void table_destroy(void);

/* A new thread, not yet in the list. NULL if the tid is there already, or memory ran out. */
struct app_thread *table_add(uint32_t tid);
/* Takes the threads of a list out of the table, and frees them once no reader can hold them. */
void table_remove(struct cds_list_head *removed);
