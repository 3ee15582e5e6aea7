#include "output/calls.h"
#include "conversion.h"

enum {
    SLOWEST_CALLS = 5
};

struct style {
    size_t rows;
    bool json, dot;
};

static void print(struct profile *profile, const void *argument)
{
    const struct style *style = argument;
    calls_sort(&profile->calls);
    if (style->json)
        calls_write_json(stdout, profile);
    else if (style->dot)
        calls_write_dot(stdout, profile, style->rows);
    else
        calls_write_text(stdout, profile, style->rows);
    if (!profile->calls.patterns.count && profile->calls.nodes.count < 2)
        report("the input has no traced calls; record with trace=PATTERN, as in "
               "trace=com.acme.Shop.checkout,follow=3");
}

static int run(const struct command *command)
{
    struct error error;
    const struct selection *selection = &command->selection;
    struct style style = {30, command_flag(command, "json"), command_flag(command, "dot")};
    if (style.json && style.dot)
        return command_misuse(command, "choose one of --json and --dot");
    if (selection->threads.count || selection->labels.count || selection->slow_calls)
        return command_misuse(command,
                              "calls are counted for all threads together, so --thread, --label "
                              "and --slower-than cannot choose among them; use sampler report");
    if (!command_limit(command, &style.rows, &error))
        return command_misuse(command, "%s", error.message);
    struct needs needs = {.no_stacks = true, .calls = true, .kept_events = SLOWEST_CALLS};
    return conversion_print(command, needs, print, &style);
}

const struct verb verb_calls = {
    .name = "calls",
    .summary = "print the timed call tree of traced methods",
    .usage = "FILE... [--json|--dot] [OPTION...] [SELECTOR...]",
    .description =
        "For a recording made with trace=PATTERN, prints who called what, how often, for how long "
        "and what was thrown: as a tree, by method, and by caller and callee. Every call is "
        "counted, when it ends. Self is the time outside traced callees.\n\n"
        "Then come the slowest single calls, and the methods that were left alone or dropped.",
    .examples =
        (const struct example[]){
            {"sampler calls app.smp", "Print the call tree"},
            {"sampler calls app.smp --json | jq '.methods[0]'", "Read one method's figures"},
            {"sampler calls app.smp --dot | dot -Tsvg > calls.svg", "Draw the call graph"},
            {0},
        },
    .flags =
        (const struct flag[]){
            {"json", .help = "print everything as JSON"},
            {"dot", .help = "print the call graph for Graphviz"},
            {"limit", 'n', "N", .help = "methods in a table or the graph, 0 for all (default 30)"},
            {0},
        },
    .selects = true,
    .operands = OPERANDS_FILES,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
