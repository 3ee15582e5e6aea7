/* The process's native code: unwind rules for the signal handler, and names for the writer. */
#pragma once

#include "schema/catalog.h"
#include "schema/event.h"

/* Publishes the libraries that are loaded now. Quick: rules are built in the background. */
void native_start(void);
/* Frees everything. No walk is in progress, and none starts afterwards. */
void native_stop(void);
/* The CPU time of the thread that builds rules, summed over every start. Needs no lock. */
int64_t native_cpu_ns(void);

/* The rest is for whoever holds the writer's lock. */

/* Called before each drain. Picks up loaded and unloaded libraries, and has the rules built that
 * walks have asked for; nearly free when nothing changed. True when an address that was named
 * before may now have another name. */
bool native_refresh(void);
/* Finishes a walk that was postponed (sigsafe/postponed.h). Valid until the next call. */
struct raw_stack native_finish(struct raw_stack stack, uint32_t depth);
/* The frame, of kind FRAME_JVM or FRAME_NATIVE, for an address in native code. */
uint32_t native_frame(struct catalog *catalog, uintptr_t address);
/* The frame, of kind FRAME_KERNEL, for an address in the kernel. */
uint32_t native_kernel_frame(struct catalog *catalog, uintptr_t address);
