/* AsyncGetCallTrace works only while class-load events are on, and names only the methods that
 * already have a jmethodID. Ids are never freed, so they are made only when it is the walker. */
#pragma once

#include "agent/source/source.h"

/* Tells recordings when no more ids are made. */
extern const struct source method_ids_source;

void method_ids_enable(JNIEnv *env, bool enabled);
/* Why AsyncGetCallTrace should not be used, or NULL. Making ids can bring one about. */
const char *method_ids_obstacle(void);
