#include "manual.h"

#include <stdio.h>
#include <string.h>

/* Inside single quotes, within one part of a specification for _arguments or _describe. */
static void write_quoted(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\'", stdout);
        else if (strchr("[]:\\", *text))
            putchar('\\');
        putchar(*text);
    }
}

/* `joint` says how the value may follow the name. */
static void write_flag(const struct flag *flag, const char *dashes, const char *name,
                       const char *joint)
{
    printf("            '*%s%s%s[", dashes, name, flag->value ? joint : "");
    write_quoted(flag->help);
    putchar(']');
    if (flag->value) {
        fputs(flag->optional ? "::" : ":", stdout);
        write_quoted(flag->value);
        fputs(flag_takes_path(flag) ? ":_files" : ":", stdout);
    }
    if (flag_has_choices(flag)) {
        putchar('(');
        write_choices(flag);
        putchar(')');
    }
    puts("' \\");
}

static void write_verb(const struct verb *verb)
{
    static const char *const operands[] = {[OPERANDS_NONE] = "",
                                           [OPERANDS_FILES] = "'*:file:_files'",
                                           [OPERANDS_TARGET] = "'*:JVM:_sampler_targets'"};
    struct flags flags = verb_flags(verb);
    printf("    %s)\n        _arguments -S \\\n", verb->name);
    for (size_t i = 0; i < flags.count; i++) {
        const struct flag *flag = flags.items[i];
        write_flag(flag, "--", flag->name, flag->optional ? "=-" : "=");
        if (flag->letter)
            write_flag(flag, "-", (char[]){flag->letter, 0}, flag->optional ? "-" : "+");
    }
    printf("            %s\n        ;;\n", operands[verb->operands]);
    free((void *)flags.items);
}

void write_zsh_completion(void)
{
    puts("#compdef sampler\n\n"
         "local program=$words[1] dashes=$words[(i)--]\n"
         "_sampler_targets() {\n"
         "    compadd -- ${(f)\"$($program ps 2>/dev/null | " TARGET_FILTER ")\"}\n"
         "}\n"
         "local -a commands=(");
    for (const struct verb *const *verb = verbs; *verb; verb++) {
        printf("    '%s:", (*verb)->name);
        write_quoted((*verb)->summary);
        puts("'");
    }
    puts(")\n"
         "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
         "    _describe command commands\n"
         "    compadd -- --help --version\n"
         "    return\n"
         "elif ((dashes < CURRENT)); then\n"
         "    shift $dashes words\n"
         "    ((CURRENT -= dashes))\n"
         "    _normal\n"
         "    return\n"
         "fi\n"
         "shift words\n"
         "((CURRENT--))\n"
         "case $words[1] in");
    for (const struct verb *const *verb = verbs; *verb; verb++)
        write_verb(*verb);
    puts("esac");
}
