/* Finds where a constructor's object is not initialised yet. The verifier lets no handler cover
 * both that part and the rest, nor the call of super(...) or this(...) that divides them. */
#pragma once

#include "classfile/code.h"

enum phase {
    PHASE_BODY,
    PHASE_PROLOGUE, /* local variable 0 holds the uninitialised object */
    PHASE_DELEGATION
};

/* Sets the phase at each instruction's offset. False when the code is too odd to be sure. */
bool constructor_phases(const struct class_file *file, const struct class_method *method,
                        const struct code *code, struct additions *pool, uint8_t *phases);
