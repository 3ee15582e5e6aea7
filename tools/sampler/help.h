/* Help, from the verbs' descriptions. */
#pragma once

#include "verb.h"

#include <stdio.h>

extern const char tool_summary[];
extern const struct example tool_examples[];

void help_tool(FILE *file);
void help_verb(FILE *file, const struct verb *verb);
