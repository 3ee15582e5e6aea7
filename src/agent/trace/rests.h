/* Keeps a pattern that is started and stopped again and again from filling Metaspace.
 *
 * HotSpot frees a class's old version only in a collection that unloads classes, and even then not
 * all of it: JDK 8 loses the small blocks, and no JDK joins free ones. So a rule whose probes have
 * been taken out several times rests first: its probes stay, and return without leaving Java. Each
 * rest that runs out makes the next longer, until the gaps between uses are shorter than one. */
#pragma once

#include "agent/trace/sites.h"

#include <jni.h>

/* These three need sites_lock. */

/* Sets rules.resting, given the rules that are asked for, and returns all that are to stay. */
uint64_t rests_choose(uint64_t asked, uint32_t follow);
void rests_note_removal(const struct rule *rule);
/* Times are on the real-time clock. */
uint64_t rests_ended(int64_t time_ns);

/* These take it. */

/* 0 when no rule rests. */
int64_t rests_next_end_ns(void);
/* After the rules have changed and classes are rewritten. One thread at a time. */
void rests_skip_probes(JNIEnv *jni);
/* After any class is rewritten, which may have found a use for a probe that is skipped. */
void rests_check_skipping(JNIEnv *jni);
