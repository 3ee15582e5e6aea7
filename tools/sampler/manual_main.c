#include "manual.h"
#include "output/format.h"

#include <string.h>

bool flag_takes_path(const struct flag *flag)
{
    return flag->value && (strcmp(flag->value, "OUT") == 0 || strcmp(flag->value, "FILE") == 0 ||
                           strcmp(flag->value, "PATH") == 0);
}

bool flag_has_choices(const struct flag *flag)
{
    return flag->choices || flag_takes_format(flag);
}

void write_choices(const struct flag *flag)
{
    if (flag->choices)
        fputs(flag->choices, stdout);
    for (size_t i = 0; !flag->choices && formats[i]; i++)
        printf("%s%s", i ? " " : "", formats[i]->name);
}

static void write_page_names(void)
{
    puts("sampler");
    for (const struct verb *const *verb = verbs; *verb; verb++)
        printf("sampler-%s\n", (*verb)->name);
}

static bool write_named(const char *name)
{
    static const struct {
        const char *name;
        void (*write)(void);
    } parts[] = {{"pages", write_page_names},
                 {"sampler", write_tool_page},
                 {"bash", write_bash_completion},
                 {"zsh", write_zsh_completion}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (strcmp(name, parts[i].name) == 0) {
            parts[i].write();
            return true;
        }
    }
    const char *dash = strchr(name, '-');
    for (const struct verb *const *verb = verbs; dash && *verb; verb++) {
        if (strcmp(dash + 1, (*verb)->name) == 0) {
            write_verb_page(*verb);
            return true;
        }
    }
    return false;
}

int main(int argc, char **argv)
{
    if (argc != 2 || !write_named(argv[1])) {
        fputs("usage: write-manual pages|bash|zsh|sampler|sampler-VERB\n", stderr);
        return EXIT_MISUSE;
    }
    return fflush(stdout) || ferror(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
