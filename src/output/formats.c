#include "output/format.h"

#include <string.h>
#include <strings.h>

#define FORMATS(FORMAT)                                                                            \
    FORMAT(html)                                                                                   \
    FORMAT(collapsed)                                                                              \
    FORMAT(svg)                                                                                    \
    FORMAT(pprof)                                                                                  \
    FORMAT(jfr)                                                                                    \
    FORMAT(speedscope)                                                                             \
    FORMAT(chrome)                                                                                 \
    FORMAT(jsonl)

#define DECLARE(name) extern const struct format format_##name;
#define LIST(name) &format_##name,
FORMATS(DECLARE)

const struct format *const formats[] = {FORMATS(LIST) NULL};

const struct format *format_named(const char *name)
{
    for (const struct format *const *format = formats; *format; format++)
        if (strcasecmp((*format)->name, name) == 0)
            return *format;
    return NULL;
}

/* The longest extension wins: ".trace.json" over ".json". */
const struct format *format_for_path(const char *path)
{
    const struct format *best = NULL;
    size_t best_size = 0;
    size_t path_size = strlen(path);
    for (const struct format *const *format = formats; *format; format++) {
        for (size_t i = 0; i < COUNT_OF((*format)->extensions) && (*format)->extensions[i]; i++) {
            const char *extension = (*format)->extensions[i];
            size_t size = strlen(extension);
            if (size > best_size && size <= path_size &&
                strcasecmp(path + path_size - size, extension) == 0) {
                best = *format;
                best_size = size;
            }
        }
    }
    return best;
}

static void pass_event(void *context, const struct event *event)
{
    struct output *output = context;
    output->format->event(output, event);
}

void output_open(struct output *output, const struct format *format, FILE *file,
                 struct catalog *catalog, const struct selection *selection)
{
    *output = (struct output){
        .format = format, .file = file, .profile = profile_new(catalog, selection, format->needs)};
    if (format->event) {
        output->profile->tap = pass_event;
        output->profile->tap_context = output;
    }
}

void output_close(struct output *output)
{
    if (output->state && output->format->release)
        output->format->release(output->state);
    profile_free(output->profile);
    *output = (struct output){0};
}
