/* Finding JVMs among the processes. */
#include "attach/target.h"

#include "base/buffer.h"
#include "base/nearest.h"
#include "base/quantity.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

enum likeness {
    UNLIKE,
    LIKE_A_PART,
    LIKE_THE_LAST_PART,
    LIKE_THE_WHOLE
};

static bool parse_pid(const char *text, pid_t *pid)
{
    int64_t number = 0;
    bool is_pid = quantity_parse(QUANTITY_COUNT, text, &number) && number <= INT32_MAX;
    *pid = (pid_t)number;
    return is_pid;
}

bool targets_list(struct targets *targets, struct error *error)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return error_set(error, "cannot list the processes in /proc: %s", strerror(errno));
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(processes));) {
        struct target target;
        pid_t pid = 0;
        if (parse_pid(entry->d_name, &pid) && target_read(pid, &target, error) &&
            target_is_java(&target))
            ok = array_push(targets, target) || error_set(error, "out of memory");
    }
    closedir(processes);
    return ok;
}

/* The last part of com.acme.Shop and of shop.jar is "shop". */
static enum likeness likeness_of(const char *name, const char *text)
{
    const char *dot = strrchr(name, '.');
    if (strcmp(name, text) == 0)
        return LIKE_THE_WHOLE;
    bool is_jar = dot && strcmp(dot, ".jar") == 0;
    const char *part = dot && !is_jar ? dot + 1 : name;
    size_t size = is_jar ? (size_t)(dot - name) : strlen(part);
    if (strlen(text) == size && strncasecmp(part, text, size) == 0)
        return LIKE_THE_LAST_PART;
    return *text && strcasestr(name, text) ? LIKE_A_PART : UNLIKE;
}

static bool refuse(const struct targets *all, const char *text, enum likeness best,
                   struct error *error)
{
    struct buffer list = {0};
    struct nearest nearest = {.typed = text};
    for (size_t i = 0; i < all->count; i++) {
        const struct target *each = &all->items[i];
        nearest_offer(&nearest, each->name);
        if (likeness_of(each->name, text) == best)
            buffer_printf(&list, "\n  %7d  %s", each->pid, each->name);
    }
    if (best != UNLIKE)
        error_set(error, "several JVMs match '%s'; give the pid of one:%s", text,
                  buffer_string(&list));
    else if (nearest.name && nearest.distance <= 2)
        error_set(error, "no JVM matches '%s'; did you mean %s?", text, nearest.name);
    else
        error_set(error, "no JVM matches '%s'; sampler ps lists those that run", text);
    buffer_free(&list);
    return false;
}

static bool choose(const struct targets *all, const char *text, struct target *target,
                   struct error *error)
{
    enum likeness best = UNLIKE;
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        enum likeness likeness = likeness_of(all->items[i].name, text);
        count += likeness == best;
        if (likeness > best) {
            best = likeness;
            count = 1;
            *target = all->items[i];
        }
    }
    return (best != UNLIKE && count == 1) || refuse(all, text, best, error);
}

bool target_find(const char *text, struct target *target, struct error *error)
{
    pid_t pid = 0;
    if (parse_pid(text, &pid))
        return target_read(pid, target, error);
    struct targets all = {0};
    bool found = targets_list(&all, error) && choose(&all, text, target, error);
    array_free(&all);
    return found;
}
