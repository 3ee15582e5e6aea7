/* What a method's bytecode may call. */
#pragma once

#include "classfile/class_file.h"

/* `is_virtual`: an override in a subtype of the holder may be what runs. */
typedef void callee_visitor(void *context, struct method_name callee, bool is_virtual);

/* Passes each call, and the body of each lambda or method reference that the method makes. */
void visit_callees(const struct class_file *file, const struct class_method *method,
                   callee_visitor *visit, void *context);

/* Passes each lambda or method reference that the class makes, with the method it implements. */
void visit_lambdas(const struct class_file *file,
                   void (*visit)(void *context, struct method_name implemented,
                                 struct method_name body),
                   void *context);
