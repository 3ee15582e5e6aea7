/* A class through which native code runs with a Java caller of the class's own loader:
 *
 *     static native void bind();
 *     static void call() { bind(); }
 */
#pragma once

#include "base/buffer.h"

#define BINDER_CLASS "sampler/NativeBinder"
#define BINDER_NATIVE "bind"
#define BINDER_CALLER "call"

void binder_class_write(struct buffer *out);
