#include "launcher.h"

#include "attach/libraries.h"
#include "model/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define VARIABLE "JAVA_TOOL_OPTIONS"

bool launcher_is_direct(char *const *words)
{
    return strcmp(basename(words[0]), "java") == 0;
}

/* The JVM splits the variable at spaces, except within quotes of either kind. */
static void add_to_environment(const char *flag)
{
    struct buffer value = {0};
    const char *before = getenv(VARIABLE);
    buffer_printf(&value, "%s%s\"", before ? before : "", before ? " " : "");
    for (; *flag; flag++)
        buffer_append(&value, *flag == '"' ? "\"'\"'\"" : flag, *flag == '"' ? 5 : 1);
    buffer_byte(&value, '"');
    must(!value.failed && setenv(VARIABLE, buffer_string(&value), 1) == 0);
    buffer_free(&value);
}

static int spawn(char *const *words, const char *flag, enum launcher_output output,
                 const sigset_t *mask, pid_t *pid)
{
    ARRAY(const char *) all = {0};
    for (size_t i = 0; i == 0 || words[i - 1]; i++) {
        must(array_push(&all, words[i]));
        if (i == 0 && launcher_is_direct(words))
            must(array_push(&all, flag));
    }
    if (!launcher_is_direct(words))
        add_to_environment(flag);
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    if (output == LAUNCHER_SILENT)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (output != LAUNCHER_AS_OURS)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    int problem = posix_spawnp(pid, words[0], &actions, &attributes, (char **)all.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    free((void *)all.items);
    return problem;
}

/* What the terminal sends, the command gets by itself. */
static int await_exit(pid_t pid, const sigset_t *watched)
{
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(watched, &signal) > 0 && signal.si_signo != SIGCHLD &&
            signal.si_code != SI_KERNEL)
            kill(pid, signal.si_signo);
    }
    while (sigtimedwait(watched, NULL, &(struct timespec){0}) > 0)
        continue;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

bool launcher_run(struct launch *launch, const struct options *options, struct error *error)
{
    static const int signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    char agent[PATH_MAX];
    if (!libraries_find_agent(agent, error))
        return false;
    struct buffer flag = {0};
    buffer_printf(&flag, "-agentpath:%s=", agent);
    options_format(options, &flag);
    must(!flag.failed);
    sigset_t watched;
    sigset_t before;
    sigemptyset(&watched);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&watched, signals[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &watched, &before);
    int problem = spawn(launch->words, buffer_string(&flag), launch->output, &before, &launch->pid);
    if (!problem)
        launch->status = await_exit(launch->pid, &watched);
    sigprocmask(SIG_SETMASK, &before, NULL);
    buffer_free(&flag);
    return !problem || error_set(error, "cannot run %s: %s", launch->words[0], strerror(problem));
}
