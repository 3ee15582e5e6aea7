#include "command.h"

#include "base/nearest.h"
#include "base/quantity.h"
#include "output/text.h"
#include "selectors.h"

#include <ctype.h>
#include <getopt.h>
#include <stdarg.h>
#include <string.h>

enum {
    OPERAND = 1,     /* what getopt_long returns for one, when its letters start with "-" */
    FIRST_FLAG = 256 /* and for the flags' long names, in order */
};

static const struct flag help_flags[] = {{"help", 'h', .help = "show this help"}, {0}};

struct flag_groups verb_flag_groups(const struct verb *verb)
{
    return (struct flag_groups){{
        {"Options", verb->flags},
        {"Recording options", verb->more_flags ? verb->more_flags() : NULL},
        {"Selectors", verb->selects ? selector_flags : NULL},
        {"Help", help_flags},
    }};
}

struct flags verb_flags(const struct verb *verb)
{
    struct flag_groups groups = verb_flag_groups(verb);
    struct flags flags = {0};
    for (size_t i = 0; i < FLAG_GROUP_COUNT; i++)
        for (const struct flag *flag = groups.items[i].flags; flag && flag->name; flag++)
            must(array_push(&flags, flag));
    return flags;
}

bool flag_takes_format(const struct flag *flag)
{
    return flag->value && strcmp(flag->value, FORMAT_VALUE) == 0;
}

static struct option *describe_flags(const struct flags *flags, struct buffer *letters)
{
    struct option *options = allocate(flags->count + 1, sizeof *options);
    buffer_text(letters, "-:");
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = flags->items[i];
        int colons = flag->value ? 1 + flag->optional : 0;
        static const int arguments[] = {no_argument, required_argument, optional_argument};
        options[i] = (struct option){flag->name, arguments[colons], NULL, FIRST_FLAG + (int)i};
        if (flag->letter)
            buffer_printf(letters, "%c%.*s", flag->letter, colons, "::");
    }
    return options;
}

static const struct flag *flag_for(const struct flags *flags, int code)
{
    for (size_t i = 0; code && i < flags->count; i++)
        if (code == FIRST_FLAG + (int)i || code == flags->items[i]->letter)
            return flags->items[i];
    return NULL;
}

static bool refuse_flag(const struct flags *flags, const char *word, struct error *error)
{
    const struct flag *flag = flag_for(flags, optopt);
    if (flag && flag->value)
        return error_set(error, "--%s needs a value: --%s %s", flag->name, flag->name, flag->value);
    if (flag)
        return error_set(error, "--%s takes no value", flag->name);
    char typed[64];
    const char *name = word + strspn(word, "-");
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(name, "="), name);
    struct nearest nearest = {.typed = typed};
    for (size_t i = 0; i < flags->count; i++)
        nearest_offer(&nearest, flags->items[i]->name);
    if (2 * nearest.distance > strlen(typed) + 1 || strlen(typed) < 2)
        return error_set(error, "unknown option %s", word);
    return error_set(error, "unknown option %s; did you mean --%s?", word, nearest.name);
}

/* "--wall 20ms" has a value; "--wall 4211" and "--wall shop" name a target. */
static bool is_amount(const char *word)
{
    size_t digits = word ? strspn(word, "0123456789.") : 0;
    return digits && isalpha((unsigned char)word[digits]) && strlen(word + digits) <= 3;
}

static bool read_words(struct command *command, const struct flags *flags, int count, char **words,
                       struct error *error)
{
    struct buffer letters = {0};
    struct option *options = describe_flags(flags, &letters);
    bool understood = true;
    optind = 0;
    while (understood) {
        const char *word = words[optind ? optind : 1];
        int code = getopt_long(count, words, buffer_string(&letters), options, NULL);
        const struct flag *flag = flag_for(flags, code);
        if (code == -1)
            break;
        if (code == OPERAND) {
            texts_add(&command->operands, optarg);
        } else if (flag) {
            struct given_flag given = {flag, optarg ? optarg : ""};
            if (flag->optional && !optarg && is_amount(words[optind]))
                given.value = words[optind++];
            must(array_push(&command->flags, given));
        } else {
            understood = refuse_flag(flags, word, error);
        }
    }
    free(options);
    buffer_free(&letters);
    return understood;
}

static bool check_operands(const struct command *command, struct error *error)
{
    const struct verb *verb = command->verb;
    if (command->operands.count > verb->max_operands)
        return error_set(error, "unexpected argument '%s'%s",
                         command->operands.items[verb->max_operands],
                         verb->launches ? "; a command to run goes after --" : "");
    if (command->operands.count >= verb->min_operands || command->launch)
        return true;
    if (verb->operands == OPERANDS_TARGET)
        return error_set(error, "%s needs a pid, or a name from 'sampler ps'", verb->name);
    return error_set(error, "%s needs a file to read", verb->name);
}

bool command_parse(struct command *command, int count, char **words, struct error *error)
{
    struct flags flags = verb_flags(command->verb);
    bool understood = read_words(command, &flags, count, words, error);
    free((void *)flags.items);
    if (!understood || command_flag(command, "help"))
        return understood;
    if (command->verb->launches && optind < count)
        command->launch = words + optind;
    for (int i = optind; !command->launch && i < count; i++)
        texts_add(&command->operands, words[i]);
    for (size_t i = 0; i < command->flags.count; i++)
        if (!selectors_take(&command->selection, command->flags.items[i], error))
            return false;
    return selectors_check(&command->selection, error) &&
           (!command->verb->is_live || selectors_check_live(&command->selection, error)) &&
           check_operands(command, error);
}

void command_free(struct command *command)
{
    texts_free(&command->operands);
    array_free(&command->flags);
    selection_free(&command->selection);
}

const char *command_flag(const struct command *command, const char *name)
{
    for (size_t i = command->flags.count; i > 0; i--)
        if (strcmp(command->flags.items[i - 1].flag->name, name) == 0)
            return command->flags.items[i - 1].value;
    return NULL;
}

bool command_limit(const struct command *command, size_t *limit, struct error *error)
{
    const char *text = command_flag(command, "limit");
    int64_t count;
    if (!text)
        return true;
    if (!quantity_parse(QUANTITY_COUNT, text, &count))
        return error_set(error, "--limit takes a number, not '%s'", text);
    *limit = count ? (size_t)count : SIZE_MAX;
    return true;
}

int command_misuse(const struct command *command, const char *format, ...)
{
    struct error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    command_failure(&error);
    fprintf(stderr, "See 'sampler %s --help'.\n", command->verb->name);
    return EXIT_MISUSE;
}

/* A message may quote names from a recording or a JVM. */
int command_failure(const struct error *error)
{
    struct error lines = *error;
    struct buffer text = {0};
    for (char *rest = lines.message; rest;) {
        text_plain(&text, strsep(&rest, "\n"));
        if (rest)
            buffer_byte(&text, '\n');
    }
    report("%s", buffer_string(&text));
    buffer_free(&text);
    return EXIT_FAILURE;
}
