#include "manual.h"

#include <stdio.h>

/* Bash splits "--format=sv" into three words, so the flag may stand two words back. */
static const char head[] = "# bash completion for sampler\n"
                           "_sampler_files() {\n"
                           "    compopt -o default 2>/dev/null\n"
                           "}\n"
                           "_sampler_words() {\n"
                           "    mapfile -t COMPREPLY < <(compgen -W \"$1\" -- \"$word\")\n"
                           "}\n"
                           "_sampler_targets() {\n"
                           "    local target\n"
                           "    while read -r target; do\n"
                           "        [[ $target != \"$word\"* ]] || COMPREPLY+=(\"$target\")\n"
                           "    done < <(\"${COMP_WORDS[0]}\" ps 2>/dev/null | " TARGET_FILTER ")\n"
                           "}\n"
                           "_sampler() {\n"
                           "    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD "
                           "- 1]} verb=${COMP_WORDS[1]}\n"
                           "    COMPREPLY=()\n"
                           "    [[ $word != = ]] || word=\n"
                           "    [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}\n"
                           "    ((COMP_CWORD > 1)) || verb=help\n"
                           "    if [[ \" ${COMP_WORDS[*]:1:COMP_CWORD-1} \" == *' -- '* ]]; then\n"
                           "        _sampler_files\n"
                           "        return\n"
                           "    fi\n"
                           "    case $verb in\n";

static void write_value_case(const struct flag *flag)
{
    printf("        --%s", flag->name);
    if (flag->letter)
        printf(" | -%c", flag->letter);
    fputs(") ", stdout);
    if (flag_takes_path(flag))
        fputs("_sampler_files ", stdout);
    if (flag_has_choices(flag)) {
        fputs("_sampler_words '", stdout);
        write_choices(flag);
        fputs("' ", stdout);
    }
    puts(";;");
}

static void write_verb(const struct verb *verb)
{
    static const char *const operands[] = {[OPERANDS_NONE] = ":",
                                           [OPERANDS_FILES] = "_sampler_files",
                                           [OPERANDS_TARGET] = "_sampler_targets"};
    struct flags flags = verb_flags(verb);
    printf("    %s)\n        case $flag in\n", verb->name);
    for (size_t i = 0; i < flags.count; i++)
        if (flags.items[i]->value && !flags.items[i]->optional)
            write_value_case(flags.items[i]);
    fputs("        *) if [[ $word == -* ]]; then _sampler_words '", stdout);
    for (size_t i = 0; i < flags.count; i++)
        printf("%s--%s", i ? " " : "", flags.items[i]->name);
    printf("'; else %s; fi ;;\n        esac\n        ;;\n", operands[verb->operands]);
    free((void *)flags.items);
}

void write_bash_completion(void)
{
    fputs(head, stdout);
    for (const struct verb *const *verb = verbs; *verb; verb++)
        write_verb(*verb);
    fputs("    help) _sampler_words '", stdout);
    for (const struct verb *const *verb = verbs; *verb; verb++)
        printf("%s ", (*verb)->name);
    puts("help --help --version' ;;\n    esac\n}\ncomplete -F _sampler sampler");
}
