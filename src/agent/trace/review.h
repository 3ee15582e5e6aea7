/* Finds the methods that really run when a wanted method is called on an object of some class:
 * overrides, inherited and default methods, and the bodies of lambdas. */
#pragma once

#include "agent/trace/loaded.h"

/* Wants those methods of a prepared class. True when that calls for another round. */
bool review_class(JNIEnv *jni, const struct loaded_class *loaded);
