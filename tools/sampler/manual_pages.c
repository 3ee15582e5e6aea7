#include "help.h"
#include "manual.h"
#include "output/format.h"
#include "recording_flags.h"

#include <ctype.h>
#include <string.h>

/* A backslash takes any meaning in scdoc from the character after it. */
static void write_text(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bool starts_line = i == 0 || text[i - 1] == '\n';
        if (strchr("\\*_+", text[i]) || (starts_line && strchr("#-|[]:;`", text[i])))
            putchar('\\');
        putchar(text[i]);
    }
}

static void write_line(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    write_text(text, strlen(text));
    fputs(after, stdout);
}

static void write_section(const char *title)
{
    fputs("\n# ", stdout);
    for (; *title; title++)
        putchar(toupper((unsigned char)*title));
    puts("");
}

static void write_examples(const struct example *examples)
{
    write_section("Examples");
    for (; examples && examples->command; examples++) {
        write_line("\n", examples->purpose, ":\n");
        write_line("\t", examples->command, "\n");
    }
}

static void write_flag(const struct flag *flag)
{
    puts("");
    if (flag->letter)
        printf("*-%c*, ", flag->letter);
    printf("*--%s*", flag->name);
    if (flag->value)
        write_line(flag->optional ? "[=_" : " _", flag->value, flag->optional ? "_]" : "_");
    write_line("\n\t", flag->help, "\n");
    for (size_t i = 0; flag_takes_format(flag) && formats[i]; i++) {
        printf("\n\t*%s* (", formats[i]->name);
        const char *const *extensions = formats[i]->extensions;
        for (size_t at = 0; at < COUNT_OF(formats[i]->extensions) && extensions[at]; at++)
            printf("%s%s", at ? " " : "", extensions[at]);
        write_line(")\n\t\t", formats[i]->summary, "\n");
    }
}

void write_verb_page(const struct verb *verb)
{
    printf("sampler-%s(1) \"" PACKAGE_STRING "\"\n\n# NAME\n\nsampler-%s - ", verb->name,
           verb->name);
    write_line("", verb->summary, "\n");
    write_section("Synopsis");
    const char *form = verb->usage;
    do {
        size_t size = strcspn(form, "\n");
        printf("\n*sampler %s* ", verb->name);
        write_text(form, size);
        puts("");
        form += size;
    } while (*form++);
    if (verb->description) {
        write_section("Description");
        write_line("\n", verb->description, "\n");
    }
    write_examples(verb->examples);
    struct flag_groups groups = verb_flag_groups(verb);
    for (size_t i = 0; i < FLAG_GROUP_COUNT; i++) {
        if (groups.items[i].flags)
            write_section(groups.items[i].title);
        for (const struct flag *flag = groups.items[i].flags; flag && flag->name; flag++)
            write_flag(flag);
    }
    puts("\n# SEE ALSO\n\n*sampler*(1)");
}

static void write_agent(void)
{
    write_section("The agent");
    puts("\nLoading the agent starts a recording. Its options are separated by commas:\n\n"
         "\tjava -agentpath:libsampler.so=interval=1ms,file=app.smp App\n\n"
         "TIME takes ns, us, ms, s, m, h and d, and SIZE takes k, m and g.");
    for (const struct option_type *option = option_types; option->name; option++) {
        printf("\n*%s*", option->name);
        if (option->argument)
            write_line(option->bare ? "[=_" : "=_", option->argument, option->bare ? "_]" : "_");
        char *help = option_help(option);
        write_line("\n\t", help, "\n");
        free(help);
    }
}

void write_tool_page(void)
{
    write_line("sampler(1) \"" PACKAGE_STRING "\"\n\n# NAME\n\nsampler - ", tool_summary, "\n");
    puts("\n# SYNOPSIS\n\n*sampler* _COMMAND_ [_ARGUMENT_...]\n\n*sampler* *--help*|*--version*");
    write_examples(tool_examples);
    write_section("Commands");
    for (const struct verb *const *verb = verbs; *verb; verb++) {
        printf("\n*sampler-%s*(1)\n", (*verb)->name);
        write_line("\t", (*verb)->summary, "\n");
    }
    write_agent();
    write_section("Exit status");
    puts("\n0 on success, 1 on failure and 2 on misuse. Data goes to standard output; messages and "
         "progress go to standard error.");
    write_section("See also");
    puts("\nThe manual, in share/doc/sampler/ of the installation.");
}
