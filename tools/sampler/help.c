#include "help.h"

#include "command.h"
#include "output/format.h"

#include <string.h>

enum {
    LINE_COLUMNS = 80,
    FLAG_COLUMNS = 28
};

const char tool_summary[] = "a sampling profiler for HotSpot JVMs";

const struct example tool_examples[] = {
    {"sampler record -d 30s -o profile.html shop", "Profile the running JVM called shop"},
    {"sampler record --interval 1ms -o app.smp -- java -jar app.jar",
     "Launch a JVM and profile it"},
    {"sampler report app.smp", "Print the hot methods"},
    {"sampler convert app.smp -o profile.html", "Draw a flame graph"},
    {0},
};

/* Goes on from `column`, and indents further lines to it. */
static void wrap(FILE *file, const char *text, int column)
{
    int at = column;
    while (*text) {
        int size = (int)strcspn(text, " \n");
        if (at > column && at + 1 + size > LINE_COLUMNS)
            at = fprintf(file, "\n%*s", column, "") - 1;
        at += fprintf(file, "%s%.*s", at > column ? " " : "", size, text);
        text += size;
        if (*text == '\n')
            at = fprintf(file, "\n%*s", column, "") - 1;
        text += *text != 0;
    }
    fputc('\n', file);
}

static void print_examples(FILE *file, const struct example *examples)
{
    fputs("Examples:\n", file);
    for (; examples && examples->command; examples++)
        fprintf(file, "  # %s\n  %s\n\n", examples->purpose, examples->command);
}

static void print_flag(FILE *file, const struct flag *flag)
{
    int size = flag->letter ? fprintf(file, "  -%c, --%s", flag->letter, flag->name)
                            : fprintf(file, "      --%s", flag->name);
    if (flag->value)
        size += fprintf(file, flag->optional ? "[=%s]" : " %s", flag->value);
    if (size + 2 > FLAG_COLUMNS) {
        fputc('\n', file);
        size = 0;
    }
    fprintf(file, "%*s", FLAG_COLUMNS - size, "");
    wrap(file, flag->help, FLAG_COLUMNS);
    if (!flag_takes_format(flag))
        return;
    for (const struct format *const *format = formats; *format; format++)
        wrap(file, (*format)->summary,
             fprintf(file, "        %-10s %-17s", (*format)->name, (*format)->extensions[0]));
}

void help_verb(FILE *file, const struct verb *verb)
{
    fprintf(file, "sampler %s: %s\n\n", verb->name, verb->summary);
    print_examples(file, verb->examples);
    fputs("Usage:\n", file);
    const char *form = verb->usage;
    do {
        int size = (int)strcspn(form, "\n");
        fprintf(file, "  sampler %s %.*s\n", verb->name, size, form);
        form += size;
    } while (*form++);
    if (verb->description) {
        fputc('\n', file);
        wrap(file, verb->description, 0);
    }
    struct flag_groups groups = verb_flag_groups(verb);
    for (size_t i = 0; i < FLAG_GROUP_COUNT; i++) {
        if (groups.items[i].flags)
            fprintf(file, "\n%s:\n", groups.items[i].title);
        for (const struct flag *flag = groups.items[i].flags; flag && flag->name; flag++)
            print_flag(file, flag);
    }
}

void help_tool(FILE *file)
{
    fprintf(file, "sampler: %s\n\n", tool_summary);
    print_examples(file, tool_examples);
    fputs("Commands:\n", file);
    for (const struct verb *const *verb = verbs; *verb; verb++)
        wrap(file, (*verb)->summary, fprintf(file, "  %-10s", (*verb)->name));
    fputs("\n'sampler COMMAND --help' shows a command's examples and options, and\n"
          "'sampler --version' the version.\n",
          file);
}
