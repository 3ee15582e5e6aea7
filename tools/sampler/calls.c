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
    if (profile->calls.nodes.count >= 2)
        return;
    if (selection_narrows(profile->selection))
        report("no traced calls match the selection");
    else if (!profile->calls.patterns.count)
        report("the input has no traced calls; record with trace=PATTERN, as in "
               "trace=com.acme.Shop.checkout,follow=3");
}

static int run(const struct command *command)
{
    struct error error;
    struct style style = {30, command_flag(command, "json"), command_flag(command, "dot")};
    if (style.json && style.dot)
        return command_misuse(command, "choose one of --json and --dot");
    if (!command_limit(command, &style.rows, &error))
        return command_misuse(command, "%s", error.message);
    struct needs needs = {
        .no_stacks = true, .calls = true, .single_calls = true, .kept_events = SLOWEST_CALLS};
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
        "Then come the slowest single calls, and the methods that were left alone or dropped.\n\n"
        "--thread, --label and --slower-than choose among the calls that were recorded singly: "
        "those of matched methods that took 1 ms or more, and those kept as slow.",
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
