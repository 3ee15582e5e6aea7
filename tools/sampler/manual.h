/* Man pages and completions, written at build time from the verbs' own descriptions. */
#pragma once

#include "command.h"

/* Turns the output of `sampler ps` into targets, one a line. */
#define TARGET_FILTER "awk 'NR > 1 { print $1; if ($NF ~ /^[A-Za-z0-9._-]+$/) print $NF }'"

/* Each writes to standard output; the pages are scdoc's input. */
void write_tool_page(void);
void write_verb_page(const struct verb *verb);
void write_bash_completion(void);
void write_zsh_completion(void);

bool flag_takes_path(const struct flag *flag);
/* Writes the words that the flag's value may be, separated by spaces. */
void write_choices(const struct flag *flag);
bool flag_has_choices(const struct flag *flag);
