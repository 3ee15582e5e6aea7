#include "model/diff.h"
#include "base/quantity.h"
#include "conversion.h"
#include "destination.h"
#include "model/idle.h"
#include "model/load.h"
#include "output/diff_text.h"
#include "output/html.h"
#include "selectors.h"

#include <string.h>
#include <unistd.h>

enum {
    BEFORE,
    AFTER,
    SIDE_COUNT
};

struct request {
    struct selection selections[SIDE_COUNT];
    const char *paths[SIDE_COUNT];
    const char *out;
    enum diff_scaling scaling;
    size_t rows;
    bool as_page, with_noise;
    double fail_percent; /* negative for no limit */
};

static bool read_sides(const struct command *command, struct request *request, struct error *error)
{
    const char *split = command_flag(command, "split");
    if (command->operands.count != (split ? 1 : SIDE_COUNT))
        return error_set(error, "diff needs two files, or one and --split");
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        request->selections[side] = command->selection;
        request->paths[side] = command->operands.items[split ? 0 : side];
    }
    if (strcmp(request->paths[BEFORE], "-") == 0 && strcmp(request->paths[AFTER], "-") == 0)
        return error_set(error, "standard input can be only one side of a comparison");
    if (split && !selectors_parse_bound((struct given_flag){&(struct flag){.name = "split"}, split},
                                        &request->selections[BEFORE].to, error))
        return false;
    if (split)
        request->selections[AFTER].from = request->selections[BEFORE].to;
    return true;
}

static bool read_scaling(const char *text, struct request *request, struct error *error)
{
    static const char *const names[] = {
        [SCALE_BY_DURATION] = "duration", [SCALE_BY_SHARE] = "share", [SCALE_NOT] = "none"};
    for (size_t i = SCALE_BY_DURATION; text && i < COUNT_OF(names); i++)
        if (strcmp(text, names[i]) == 0)
            request->scaling = (enum diff_scaling)i;
    return !text || request->scaling ||
           error_set(error, "--scale takes duration, share or none, not '%s'", text);
}

static bool read_fail_limit(const char *text, struct request *request, struct error *error)
{
    if (!text)
        return true;
    char percent[64];
    int64_t parts_per_million;
    snprintf(percent, sizeof percent, "%s%s", text, strchr(text, '%') ? "" : "%");
    if (!quantity_parse(QUANTITY_PERCENT, percent, &parts_per_million))
        return error_set(error, "--fail-above takes a percentage, such as 2%%, not '%s'", text);
    request->fail_percent = (double)parts_per_million / 1e4;
    return true;
}

static bool read_out(const char *out, struct request *request, struct error *error)
{
    const struct format *format = out ? format_for_path(out) : NULL;
    request->out = out;
    request->as_page = format && strcmp(format->name, "html") == 0;
    return !format || request->as_page || strcasecmp(strrchr(out, '.'), ".txt") == 0 ||
           error_set(error, "diff writes a page (.html) or text (.txt), not %s", format->name);
}

/* False, with the largest growth named, when one passes the limit. */
static bool check_growth(const struct diff *diff, double limit_percent, struct error *error)
{
    double worst_percent = limit_percent;
    const char *worst = NULL;
    /* A method that grew by itself says more than the callers that grew with it. */
    for (int by_total = 0; by_total < 2 && !worst; by_total++) {
        for (size_t i = 0; i < diff->changes.count; i++) {
            const struct function_change *function = &diff->changes.items[i];
            const struct change *change = by_total ? &function->total : &function->self;
            if (change_is_real(change) && change_percent(diff, change) > worst_percent) {
                worst_percent = change_percent(diff, change);
                worst = function_at(&diff->functions, function->function)->name;
            }
        }
    }
    if (!worst && change_is_real(&diff->whole) &&
        change_percent(diff, &diff->whole) > limit_percent) {
        worst_percent = change_percent(diff, &diff->whole);
        worst = "the whole profile";
    }
    return !worst || error_set(error, "%s grew by %.2f%% of the total, above the limit of %g%%.",
                               worst, worst_percent, limit_percent);
}

static void note_common_change(struct profile *after, const struct diff *diff)
{
    struct error notice;
    error_set(&notice,
              "the total per second changed by %+.1f%%, for most methods alike, as under another "
              "load. Shares are compared instead; --scale duration compares the rates.",
              change_percent(diff, &diff->whole));
    texts_add(&after->notices, profile_text(after, notice.message));
}

static void note_idle_threads(struct profile *after, size_t count)
{
    struct error notice;
    error_set(&notice, "left out: %zu thread%s idle on both sides. --thread '*' shows all.", count,
              count == 1 ? " that was" : "s that were");
    texts_add(&after->notices, profile_text(after, notice.message));
}

static bool write_diff(FILE *file, const struct diff *diff, const struct request *request,
                       struct error *error)
{
    if (request->as_page)
        return html_write_diff(file, diff, error);
    diff_write_text(file, diff, request->rows, request->with_noise);
    return true;
}

static bool compare(const struct request *request, const struct texts *inputs, struct error *error)
{
    struct destination destination;
    if (!destination_open(&destination, request->out, inputs, error))
        return false;
    struct catalog catalog = {0};
    struct profile *profiles[SIDE_COUNT];
    struct diff diff = {0};
    bool good = true;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const char *path = request->paths[side];
        profiles[side] = profile_new(&catalog, &request->selections[side], diff_needs);
        good = good && profile_load(profiles[side], &(struct texts){&path, 1, 1}, error);
        if (good && !isatty(fileno(destination.file)))
            conversion_warn(profiles[side]);
    }
    size_t idle = good ? profiles_fold_idle(profiles[BEFORE], profiles[AFTER]) : 0;
    good = good && diff_compare(&diff, profiles[BEFORE], profiles[AFTER], request->scaling,
                                request->as_page, error);
    if (good && idle && strcmp(diff.before_series->name, "wall") == 0)
        note_idle_threads(profiles[AFTER], idle);
    if (diff.moved_together)
        note_common_change(profiles[AFTER], &diff);
    if (good)
        good = destination_close(&destination, write_diff(destination.file, &diff, request, error),
                                 error) &&
               (request->fail_percent < 0 || check_growth(&diff, request->fail_percent, error));
    else
        good = destination_close(&destination, false, error);
    diff_free(&diff);
    profile_free(profiles[BEFORE]);
    profile_free(profiles[AFTER]);
    catalog_free(&catalog);
    return good;
}

static int run(const struct command *command)
{
    struct error error;
    struct request request = {
        .rows = 20, .with_noise = command_flag(command, "all"), .fail_percent = -1};
    if (!read_sides(command, &request, &error) || !command_limit(command, &request.rows, &error) ||
        !read_scaling(command_flag(command, "scale"), &request, &error) ||
        !read_fail_limit(command_flag(command, "fail-above"), &request, &error) ||
        !read_out(command_flag(command, "output"), &request, &error))
        return command_misuse(command, "%s", error.message);
    return compare(&request, &command->operands, &error) ? EXIT_SUCCESS : command_failure(&error);
}

const struct verb verb_diff = {
    .name = "diff",
    .summary = "show what changed between two profiles",
    .usage = "BEFORE AFTER [-o OUT] [OPTION...] [SELECTOR...]\n"
             "FILE --split WHEN [-o OUT] [OPTION...] [SELECTOR...]",
    .description =
        "Scales AFTER to BEFORE's duration, and lists the methods that changed by more than "
        "sampling "
        "noise, growth first. Changes are shares of BEFORE's total. Lambdas and generated classes "
        "match across runs.\n\n"
        "An OUT that ends in .html gets a page; otherwise the table is text.",
    .examples =
        (const struct example[]){
            {"sampler diff before.smp after.smp", "List what changed"},
            {"sampler diff before.smp after.smp -o diff.html", "Draw it"},
            {"sampler diff main.smp branch.smp --scale none --fail-above 2%",
             "Fail a build if the same work takes 2% more anywhere"},
            {"sampler diff app.smp --split 14:30", "Compare the two parts of one recording"},
            {0},
        },
    .flags =
        (const struct flag[]){
            {"output", 'o', "OUT", .help = "the file to write"},
            {"fail-above", 0, "PERCENT",
             .help = "exit with 1 if a method grew beyond noise, and by more than this share of "
                     "BEFORE's total"},
            {"scale", 0, "HOW",
             "duration (the default), share to compare proportions, or none for runs that did the "
             "same work",
             .choices = "duration share none"},
            {"split", 0, "WHEN", .help = "compare what came before this time with what came after"},
            {"limit", 'n', "N", .help = "methods in the table, 0 for all (default 20)"},
            {"all", .help = "also list changes within noise, marked with ~"},
            {0},
        },
    .selects = true,
    .operands = OPERANDS_FILES,
    .min_operands = 1,
    .max_operands = SIDE_COUNT,
    .run = run,
};
