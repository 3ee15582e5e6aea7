#include "live/server.h"
#include "recording_flags.h"

#include <string.h>
#include <unistd.h>

#define USUAL_ADDRESS "127.0.0.1:9404"
#define USUAL_CUSTOM "*:nostack" /* the metrics need no stacks */

static int run(const struct command *command)
{
    struct error error;
    struct options options;
    struct server_settings settings = {command->operands.items[0], &options,
                                       .selection = &command->selection,
                                       .report_failure = command_failure};
    const char *address = command_flag(command, "listen");
    if (!http_parse_address(address ? address : USUAL_ADDRESS, &settings.address, &error) ||
        !options_parse(&options, "alloc,lock,periodic", &error) ||
        !recording_flags_read(command, &options, &error))
        return command_misuse(command, "%s", error.message);
    if (!*options.custom)
        option_list_add(options.custom, USUAL_CUSTOM, strlen(USUAL_CUSTOM));

    char own_name[256] = "";
    gethostname(own_name, sizeof own_name - 1);
    texts_add(&settings.allowed_hosts, own_name);
    texts_add(&settings.allowed_hosts, settings.address.host);
    for (size_t i = 0; i < command->flags.count; i++)
        if (strcmp(command->flags.items[i].flag->name, "allow-host") == 0)
            texts_add(&settings.allowed_hosts, command->flags.items[i].value);
    bool ok = server_run(&settings, &error);
    texts_free(&settings.allowed_hosts);
    return ok ? EXIT_SUCCESS : command_failure(&error);
}

const struct verb verb_serve = {
    .name = "serve",
    .summary = "serve a running JVM's metrics, profiles and live page",
    .usage = "TARGET [--listen HOST:PORT] [OPTION...] [SELECTOR...]",
    .description =
        "/metrics is for Prometheus, /debug/pprof/ for go tool pprof and continuous profilers, and "
        "/ is the page, with the last minute or two. It samples CPU time, allocations and locks, "
        "unless an option such as --alloc=off says otherwise. It waits for a JVM that is yet to "
        "start, "
        "and when one ends, for another with the same name and user.\n\n"
        "There is no authentication: whoever reaches the address can read the JVM's stacks. A "
        "request can start sampling, and change nothing else.",
    .examples =
        (const struct example[]){
            {"sampler serve shop --trace @jakarta.ws.rs.GET",
             "Export latency histograms of a service's endpoints"},
            {"sampler serve shop --listen :9404 --allow-host '*.svc'", "Serve a cluster"},
            {0},
        },
    .flags =
        (const struct flag[]){
            {"listen", 0, "HOST:PORT",
             .help = "the address; :PORT for all (default " USUAL_ADDRESS ")"},
            {"allow-host", 0, "GLOB",
             .help = "a name that requests may use, beside addresses, localhost and this host's; "
                     "may repeat"},
            {0},
        },
    .more_flags = streaming_flags,
    .selects = true,
    .is_live = true,
    .operands = OPERANDS_TARGET,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
