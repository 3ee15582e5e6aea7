#include "recording_flags.h"

#include "model/memory.h"

#include <stdio.h>
#include <string.h>

struct flag_list {
    struct flag *items;
    size_t count, capacity;
};

char *option_help(const struct option_type *type)
{
    char *help = NULL;
    const char *usual = type->fallback ? type->fallback : type->bare;
    const char *form = type->fallback ? "%s (default %s)" : "%s (%s if no value is given)";
    must(asprintf(&help, usual ? form : "%s", type->help, usual) >= 0);
    return help;
}

static char *choices_of(const struct option_type *type)
{
    char *choices = type->kind == OPTION_CHOICE ? strdup(type->argument) : NULL;
    for (char *bar = choices; bar && (bar = strchr(bar, '|'));)
        *bar = ' ';
    return choices;
}

/* A switch that is on by default needs a way to say off. */
static struct flag flag_of(const struct option_type *type)
{
    bool is_on = type->kind == OPTION_FLAG && type->fallback;
    return (struct flag){.name = type->name,
                         .letter = type->letter,
                         .value = is_on ? "off" : type->argument,
                         .help = option_help(type),
                         .optional = is_on || type->bare,
                         .choices = choices_of(type)};
}

static const struct flag *list_flags(struct flag_list *list, bool all)
{
    if (list->count)
        return list->items;
    for (const struct option_type *type = option_types; type->name; type++)
        if (all || !type->lasting)
            must(array_push(list, flag_of(type)));
    must(array_push(list, (struct flag){0}));
    return list->items;
}

const struct flag *recording_flags(void)
{
    static struct flag_list list;
    return list_flags(&list, true);
}

const struct flag *streaming_flags(void)
{
    static struct flag_list list;
    return list_flags(&list, false);
}

static bool read_flag(const struct option_type *type, struct given_flag given,
                      struct options *options, struct error *error)
{
    bool alone = !*given.value && (!type->argument || type->bare);
    return option_set(type, options, alone ? NULL : given.value, error);
}

/* Whoever selects an event wants it recorded. A pattern to trace cannot be guessed. */
static void record_selected(const struct selection *selection, struct options *options)
{
    struct error unused;
    for (size_t i = 0; i < selection->events.count; i++)
        for (const struct option_type *type = option_types; type->name; type++)
            if (option_has_event(type, selection->events.items[i]) &&
                (type->bare || type->kind == OPTION_FLAG) && !option_is_on(type, options))
                option_set(type, options, NULL, &unused);
}

bool recording_flags_read(const struct command *command, struct options *options,
                          struct error *error)
{
    record_selected(&command->selection, options);
    for (size_t i = 0; i < command->flags.count; i++)
        for (const struct option_type *type = option_types; type->name; type++)
            if (command->flags.items[i].flag->name == type->name &&
                !read_flag(type, command->flags.items[i], options, error))
                return false;
    return options_check(options, error);
}
