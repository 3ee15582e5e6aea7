#include "conversion.h"

#include "base/nearest.h"
#include "destination.h"
#include "model/load.h"
#include "output/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void refuse_format(const char *name, const char *out, struct error *error)
{
    const char *extension = out ? strrchr(basename(out), '.') : NULL;
    struct nearest nearest = {.typed = name ? name : extension ? extension : ""};
    struct buffer list = {0};
    for (const struct format *const *format = formats; *format; format++) {
        const char *choice = name ? (*format)->name : (*format)->extensions[0];
        buffer_printf(&list, " %s", choice);
        nearest_offer(&nearest, choice);
    }
    struct error hint = {""};
    if (nearest.distance <= 2)
        error_set(&hint, "; did you mean %s?", nearest.name);
    if (name)
        error_set(error, "unknown format '%s'%s\nThe formats are:%s", name, hint.message,
                  buffer_string(&list));
    else
        error_set(
            error,
            "cannot tell the format from the name %s%s\nGive --format, or end it with one of:%s",
            out, hint.message, buffer_string(&list));
    buffer_free(&list);
}

const struct format *conversion_format(const char *name, const char *out, struct error *error)
{
    if (!name && (!out || strcmp(out, "-") == 0 || strncmp(out, "/dev/", 5) == 0) &&
        !(out && format_for_path(out)))
        name = "collapsed";
    const struct format *format = name ? format_named(name) : format_for_path(out);
    if (!format)
        refuse_format(name, out, error);
    return format;
}

bool conversion_warn_once(const char *text)
{
    static struct intern given;
    uint32_t count = intern_count(&given);
    if (intern_add(&given, text, strlen(text)) <= count)
        return false;
    text_print(stderr, "sampler: ", text, "\n");
    return true;
}

static const char *explain_no_match(const struct selection *selection)
{
    if (selection->threads.count)
        return "no samples match the selection. A glob matches a whole name: write 'worker*'.";
    if (selection->includes.count || selection->excludes.count)
        return "no samples match the selection. A glob matches a whole name: write '*Map*'.";
    if (selection->labels.count)
        return "no samples match the selection. sampler report lists each event's labels.";
    if (selection->slow_calls)
        return "no samples match the selection. sampler calls shows how long the calls took.";
    return "no samples match the selection. sampler info shows when the input was recorded.";
}

static void warn_if_empty(const struct profile *profile)
{
    const struct series *series = profile_main_series(profile);
    bool shows_only_calls = profile->needs.calls && profile->needs.no_stacks;
    if (series && !series->weight && !series->samples && !shows_only_calls)
        conversion_warn_once(selection_narrows(profile->selection)
                                 ? explain_no_match(profile->selection)
                                 : "the input holds no samples.");
}

void conversion_warn(const struct profile *profile)
{
    struct texts warnings = profile_warnings(profile);
    for (size_t i = 0; i < warnings.count; i++)
        conversion_warn_once(warnings.items[i]);
    texts_free(&warnings);
    warn_if_empty(profile);
}

static void name_other_events(const struct profile *profile)
{
    const struct series *shown = profile_main_series(profile);
    struct buffer others = {0};
    for (size_t i = 0; i < profile->series.count; i++)
        if (profile->series.items[i] != shown && profile->series.items[i]->samples)
            buffer_printf(&others, "%s%s", others.size ? ", " : "", profile->series.items[i]->name);
    if (others.size) {
        struct error hint;
        error_set(&hint, "showing %s; --event chooses another: %s.", shown->name,
                  buffer_string(&others));
        conversion_warn_once(hint.message);
    }
    buffer_free(&others);
}

static bool convert(const struct texts *inputs, const struct selection *selection,
                    const struct format *format, FILE *file, struct error *error)
{
    if (format->binary && isatty(fileno(file)))
        return error_set(error, "%s is binary; write it to a file with -o profile%s", format->name,
                         format->extensions[0]);
    struct catalog catalog = {0};
    struct output output;
    output_open(&output, format, file, &catalog, selection);
    bool written = profile_load(output.profile, inputs, error);
    if (written && format->one_event && selection->events.count && !output.profile->series.count)
        written =
            error_set(error, "%s shows samples, and %s events are not samples. Use --format jsonl.",
                      format->name, selection->events.items[0]);
    written = written && format->finish(&output, error);
    if (written) {
        int write_error = errno;
        conversion_warn(output.profile);
        if (format->one_event)
            name_other_events(output.profile);
        errno = write_error;
    }
    output_close(&output);
    catalog_free(&catalog);
    return written;
}

bool conversion_run(const struct texts *inputs, const struct selection *selection,
                    const struct format *format, const char *out, struct error *error)
{
    struct destination destination;
    return destination_open(&destination, out, inputs, error) &&
           destination_close(&destination,
                             convert(inputs, selection, format, destination.file, error), error);
}

int conversion_print(const struct command *command, struct needs needs,
                     void (*print)(struct profile *profile, const void *argument),
                     const void *argument)
{
    struct error error;
    struct catalog catalog = {0};
    struct profile *profile = profile_new(&catalog, &command->selection, needs);
    bool loaded = profile_load(profile, &command->operands, &error);
    if (loaded) {
        print(profile, argument);
        /* The text holds the warnings, but nobody may be reading it. */
        if (!isatty(STDOUT_FILENO))
            conversion_warn(profile);
        else
            warn_if_empty(profile);
    }
    profile_free(profile);
    catalog_free(&catalog);
    return loaded ? EXIT_SUCCESS : command_failure(&error);
}
