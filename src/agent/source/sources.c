#include "agent/source/source.h"

#include "agent/api/custom.h"
#include "agent/api/labels.h"
#include "agent/api/periodic.h"
#include "agent/api/snapshot.h"
#include "agent/cpu/cpu.h"
#include "agent/jvm/method_ids.h"
#include "agent/lock/lock.h"
#include "agent/memory/alloc.h"
#include "agent/memory/live.h"
#include "agent/trace/trace.h"
#include "agent/virtual/virtual.h"
#include "agent/vitals/vitals.h"
#include "agent/wall/wall.h"

const struct source *const sources[] = {
    &virtual_source,    &cpu_source,    &wall_source,   &lock_source,
    &alloc_source,      &live_source,   &vitals_source, &trace_source,
    &periodic_source,   &custom_source, &labels_source, &snapshot_source,
    &method_ids_source, NULL,
};
