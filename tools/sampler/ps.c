#include "attach/proc.h"
#include "attach/target.h"
#include "output/table.h"
#include "output/text.h"
#include "verb.h"

#include <pwd.h>

static const char *container_of(const struct target *target)
{
    if (*target->container)
        return target->container;
    bool apart = target->own_pid != target->pid ||
                 (!target->hidden && !proc_is_same(target->pid, "root", "/"));
    return apart ? "yes" : "-";
}

static void add_target(struct table *table, const struct target *target)
{
    char pid[16];
    char id[16];
    snprintf(pid, sizeof pid, "%d", target->pid);
    snprintf(id, sizeof id, "%u", target->uid);
    const struct passwd *user = getpwuid(target->uid);
    struct buffer version = {0};
    text_plain(&version, *target->version ? target->version : "-");
    const char *agent = target->has_agent ? "loaded" : "-";
    const char *figures[] = {pid, user ? user->pw_name : id, buffer_string(&version),
                             target->hidden ? "?" : agent, container_of(target)};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        table_figure(table, figures[i]);
    table_name(table, target->name);
    buffer_free(&version);
}

static int run(const struct command *command)
{
    struct error error;
    struct targets targets = {0};
    (void)command;
    bool listed = targets_list(&targets, &error);
    if (listed) {
        struct table table = {0};
        table_heading(&table, "PID\tUSER\tJAVA\tAGENT\tCONTAINER\tNAME");
        for (size_t i = 0; i < targets.count; i++)
            add_target(&table, &targets.items[i]);
        table_write_rows(&table, stdout);
    }
    array_free(&targets);
    return listed ? EXIT_SUCCESS : command_failure(&error);
}

const struct verb verb_ps = {
    .name = "ps",
    .summary = "list the JVMs that run here, in containers too",
    .usage = "",
    .description =
        "NAME is the main class or jar, or what -Dsampler.name=NAME gave the JVM. Other "
        "commands take it, or any part of it that only one JVM has, in place of the pid.\n\n"
        "No JVM is contacted.",
    .examples = (const struct example[]){{"sampler ps", "Find the JVM to profile"}, {0}},
    .run = run,
};
