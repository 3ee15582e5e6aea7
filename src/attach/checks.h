/* What must hold before a process is contacted. None of these touches it. Each message gives the
 * cause, and on a line of its own the remedy. */
#pragma once

#include "attach/target.h"

struct check {
    const char *claim; /* what holds if it passes */
    bool (*passes)(const struct target *target, struct error *error);
};

/* For any contact, and for loading the agent. Each list ends with a zeroed entry. */
extern const struct check contact_checks[], load_checks[];

bool checks_pass(const struct check *checks, const struct target *target, struct error *error);
bool target_has_started(const struct target *target);
bool target_handles_quit(const struct target *target);
