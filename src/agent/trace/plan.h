/* Decides which methods of a class take probes, and which callees are wanted in turn. Everything
 * here needs sites_lock. */
#pragma once

#include "agent/trace/sites.h"
#include "classfile/rewrite.h"

/* Sets the site in the request of each method that is to take probes. False if there is none.
 * `in_platform`: the class is the JDK's own. */
bool plan_class(const struct class_file *file, bool in_platform, struct probe_request *requests);
/* Switches on the probes that were added. `obstacle`, unless NULL, is why none was. */
void plan_done(const struct class_file *file, const struct probe_request *requests,
               const char *obstacle);

void plan_want_callee(struct method_name callee, bool is_virtual, struct reach reach);
/* What is left of a reach in a class. Only rules that matched in the JDK are followed there. */
struct reach plan_reach_in(bool in_platform, struct reach reach);
