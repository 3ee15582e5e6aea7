/* Whether an application may use sampler.jar's @Traced. To look at every class would slow down all
 * those that do not, so this goes by cheaper signs. */
#pragma once

#include <jni.h>
#include <stdbool.h>

/* From Agent_OnLoad or Agent_OnAttach. */
bool annotation_may_be_used(void);
/* False when no loaded class has it. Takes the same time however many there are. */
bool annotation_may_be_loaded(JNIEnv *jni);
