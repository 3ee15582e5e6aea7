#include "output/report.h"
#include "conversion.h"

#include <string.h>

static void print(struct profile *profile, const void *style)
{
    report_write(stdout, profile, *(const struct report_style *)style);
}

static int run(const struct command *command)
{
    struct error error;
    const char *order = command_flag(command, "sort");
    struct report_style style = {.rows = 20, .by_total = order && strcmp(order, "total") == 0};
    if (order && !style.by_total && strcmp(order, "self") != 0)
        return command_misuse(command, "--sort takes self or total, not '%s'", order);
    if (!command_limit(command, &style.rows, &error))
        return command_misuse(command, "%s", error.message);
    return conversion_print(command, report_needs, print, &style);
}

const struct verb verb_report = {
    .name = "report",
    .summary = "print the hot methods and the other tables",
    .usage = "FILE... [OPTION...] [SELECTOR...]",
    .description =
        "For each event, prints the methods by self and total, then the classes, threads "
        "and labels. Self is what a method took itself; total includes what it called. "
        "With --reverse, each method is followed by its main callers.",
    .examples =
        (const struct example[]){
            {"sampler report app.smp", "Print the hot methods"},
            {"sampler report app.smp --thread 'http-*' --lines",
             "Print the hot lines of some threads"},
            {"sampler report app.smp --slower-than p99", "See what the slowest traced calls did"},
            {0},
        },
    .flags =
        (const struct flag[]){
            {"limit", 'n', "N", .help = "methods in a table, 0 for all (default 20)"},
            {"sort", 0, "self|total", "the order of methods (default self)",
             .choices = "self total"},
            {0},
        },
    .selects = true,
    .operands = OPERANDS_FILES,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
