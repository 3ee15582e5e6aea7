#include "attach/checks.h"
#include "attach/client.h"
#include "attach/guise.h"
#include "attach/libraries.h"
#include "launcher.h"
#include "output/text.h"
#include "reader/input.h"
#include "verb.h"

#include <linux/perf_event.h>
#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    NEWEST_KNOWN_JDK = 25,
    FIRST_WARNING_JDK = 21
};

/* Prints a finding, whose later lines are its remedy. */
__attribute__((format(printf, 2, 3))) static void say(const char *mark, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *rest = text; rest; mark = "") {
        printf("%-7s ", mark);
        text_print(stdout, "", strsep(&rest, "\n"), "\n");
    }
}

static bool fail(const struct error *error)
{
    say("FAILED", "%s", error->message);
    return false;
}

static bool run_checks(const struct check *checks, const struct target *target)
{
    struct error error;
    for (; checks->passes; checks++) {
        if (!checks->passes(target, &error))
            return fail(&error);
        say("ok", "%s", checks->claim);
    }
    return true;
}

static bool perf_allows(bool with_kernel)
{
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .disabled = 1,
                                    .exclude_kernel = !with_kernel};
    int fd = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return fd >= 0 && close(fd) == 0;
}

static bool probe_perf(const struct target *target, void *allowed, struct error *error)
{
    (void)target, (void)error;
    ((bool *)allowed)[0] = perf_allows(false);
    ((bool *)allowed)[1] = perf_allows(true);
    return true;
}

static void tell_clock(const struct target *target)
{
    struct error error;
    bool allowed[2] = {false, false};
    if (target)
        guise_call(target, probe_perf, allowed, &error);
    else
        probe_perf(NULL, allowed, &error);
    bool doubtful = allowed[0] && target && target->filters_calls;
    say("clock", "monotonic for busy threads; %s for threads that often sleep",
        !allowed[0] ? "tick, the kernel's CPU timer,"
        : doubtful  ? "perf, or tick if its seccomp filter refuses perf events,"
                    : "perf at short intervals, and tick otherwise,");
    if (!allowed[1])
        say("note",
            "perf events are refused%s, so --kernel adds no frames. Profiles stay true.\n"
            "To allow them, set kernel.perf_event_paranoid=1; a container needs the "
            "capability PERFMON too.",
            allowed[0] ? " for the kernel" : "");
}

static void take_walker(void *walker, const struct event *event)
{
    if (strcmp(event->type->name, "setting") == 0 && strcmp(event->values[0].text, "walker") == 0)
        buffer_text(walker, ((struct buffer *)walker)->size ? "" : event->values[1].text);
}

/* The agent tests the JVM's layout as it starts, so a real start tells the most. */
static bool try_java(void)
{
    struct error error;
    struct options options;
    struct launch launch = {(char *[]){"java", "-version", NULL}, .output = LAUNCHER_SILENT};
    FILE *file = tmpfile();
    if (!file) {
        say("FAILED", "no temporary file can be made, and conversions need one");
        return false;
    }
    options_init(&options);
    snprintf(options.file, sizeof options.file, "/proc/%d/fd/%d", getpid(), fileno(file));
    if (!launcher_run(&launch, &options, &error)) {
        say("note", "%s, so the agent was not tried in a JVM", error.message);
        fclose(file);
        return true;
    }
    struct catalog catalog = {0};
    struct buffer walker = {0};
    struct reader_status status = {0};
    input_read(options.file, &catalog, (struct reader_listener){take_walker, NULL, &walker},
               &status, &error);
    bool works = launch.status == 0 && status.closed;
    if (works) {
        say("ok", "the java on the PATH records with it");
        say("walker", "%s", buffer_string(&walker));
    } else {
        say("FAILED", "the java on the PATH does not record with it.\n"
                      "To see why, run: sampler record -- java -version");
    }
    fclose(file);
    buffer_free(&walker);
    catalog_free(&catalog);
    return works;
}

static bool examine_host(void)
{
    bool works = try_java();
    tell_clock(NULL);
    if (geteuid() != 0)
        say("note",
            "only this user's JVMs can be profiled.\nFor others, and for containers, use sudo.");
    return works;
}

static long major_version(const struct target *target)
{
    return strtol(target->version + (strncmp(target->version, "1.", 2) == 0 ? 2 : 0), NULL, 10);
}

static void tell_walker(const struct target *target, const char *status)
{
    const char *known = strstr(status, "\nwalker: ");
    long major = major_version(target);
    if (known)
        say("walker", "%.*s", (int)strcspn(known + 9, "\n"), known + 9);
    else if (major == 23 || major == 24 || major > NEWEST_KNOWN_JDK)
        say("walker", "agct, since the agent does not know this JDK's layout");
    else
        say("walker", "vmstructs; agct if its self-test fails");
}

static bool examine_loading(const struct target *target, const struct libraries *libraries)
{
    struct error error;
    struct delivery delivery;
    if (!run_checks(load_checks, target))
        return false;
    if (!client_can_reach(target, &error))
        return fail(&error);
    bool planned = delivery_plan(&delivery, libraries, target, &error);
    delivery_end(&delivery);
    if (!planned)
        return fail(&error);
    if (delivery.parent)
        say("ok", "the agent and its libraries can be brought to its %s", delivery.parent);
    else
        say("ok", "it can read the agent where it is");
    if (major_version(target) >= FIRST_WARNING_JDK && !target->dynamic_agents_enabled)
        say("note", "it will print a warning when the agent is first loaded.\n"
                    "-XX:+EnableDynamicAgentLoading or -agentpath avoids that.");
    return true;
}

static bool examine_target(const struct target *target, const struct libraries *libraries)
{
    struct error error;
    struct buffer status = {0};
    say("target", "%d (%s)%s%s", target->pid, target->name, *target->version ? ", Java " : "",
        target->version);
    bool works = run_checks(contact_checks, target);
    if (works && client_finds_agent(target)) {
        int fd = client_request(target, MESSAGE_STATUS, "", &status, &error);
        works = fd >= 0 ? close(fd) == 0 : fail(&error);
        if (works)
            say("ok", "the agent is loaded, and answers");
    } else if (works) {
        works = examine_loading(target, libraries);
    }
    if (works) {
        tell_walker(target, buffer_string(&status));
        tell_clock(target);
    }
    buffer_free(&status);
    return works;
}

static int run(const struct command *command)
{
    static struct libraries libraries;
    struct error error;
    struct target target;
    if (command->operands.count && !target_find(command->operands.items[0], &target, &error))
        return command_failure(&error);
    bool works = libraries_open(&libraries, &error) || fail(&error);
    if (works) {
        say("ok", "the agent is %s, and has its libraries", libraries.paths[0]);
        works = command->operands.count ? examine_target(&target, &libraries) : examine_host();
    }
    libraries_close(&libraries);
    return works ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct verb verb_doctor = {
    .name = "doctor",
    .summary = "say what works here, and how to fix the rest",
    .usage = "[TARGET]",
    .description =
        "With a TARGET, it runs the checks that come before an attach, without "
        "signalling the JVM or loading anything into it. Without one, it tries the agent "
        "in the java on the PATH.\n\n"
        "It names the clock and the stack walker that would be used, and exits with 1 "
        "if profiling would fail.",
    .examples =
        (const struct example[]){
            {"sampler doctor", "Check the installation"},
            {"sampler doctor shop", "Check that a JVM can be profiled, before it is needed"},
            {0},
        },
    .operands = OPERANDS_TARGET,
    .max_operands = 1,
    .run = run,
};
