#include "schema/options.h"

#include "base/array.h"
#include "base/time.h"
#include "schema/file_name.h"
#include "support/unit.h"

#include <stdlib.h>

static struct options parsed(const char *text)
{
    struct options options;
    struct error error;
    ck_assert_msg(options_parse(&options, text, &error), "%s", error.message);
    return options;
}

TEST(every_default_and_bare_value_is_valid)
{
    for (const struct option_type *type = option_types; type->name; type++) {
        struct options options = {0};
        struct error error;
        ck_assert(!type->fallback || option_set(type, &options, type->fallback, &error));
        ck_assert(!type->bare || option_set(type, &options, NULL, &error));
    }
    ck_assert_int_eq(parsed(NULL).interval_ns, 10 * MILLISECOND);
    ck_assert_int_eq(parsed("").depth, 2048);
}

static const char *const spellings[][2] = {
    {" Interval = 0.5MS ,, kernel,\n", "interval=500us,kernel"},
    {"interval=off,walker=AGCT", "interval=off,walker=agct"},
    {"kernel=false,depth=2048", ""},
    {"rotate=10m,keep=10M", "rotate=10m,keep=10mb"},
    {"rotate=1g,keep=1D", "rotate=1gb,keep=1d"},
    {"file=a\\,b=c\\\\.smp,budget=0.5%", "file=a\\,b=c\\\\.smp,budget=5000ppm"},
    {"trace=a.B.c,trace=d.E.f,trace=a.B.c", "trace=a.B.c,trace=d.E.f"},
};

TEST_LOOP(options_are_printed_in_one_spelling, COUNT_OF(spellings))
{
    struct options options = parsed(spellings[_i][0]);
    struct buffer text = {0};
    options_format(&options, &text);
    ck_assert_str_eq(buffer_string(&text), spellings[_i][1]);
    buffer_free(&text);
}

static const char *const mistakes[][2] = {
    {"detph=3", "'detph'; the nearest is 'depth'"},
    {"dur=3s", "the nearest is 'duration'"},
    {"start,event=cpu", "'start'; leave it out"},
    {"timeout=30s", "'timeout'; the nearest is 'duration'"},
    {"idle,wall", "idle starts no recording"},
    {"interval=1", "a time with its unit"},
    {"interval", "interval without a value"},
    {"interval=99us", "the least is interval=100us"},
    {"depth=0", "the least is depth=1"},
    {"budget=101%", "the most is budget=100%"},
    {"walker=fast", "takes auto|agct"},
    {"kernel=maybe", "on or off"},
    {"rotate=100", "a time such as 10m"},
    {"keep=1h", "needs rotate"},
    {"window=1m,rotate=1m", "choose one"},
    {"file=out/x.HTML", "sampler convert out/x.smp -o out/x.HTML"},
};

TEST_LOOP(a_mistake_is_named_on_one_line, COUNT_OF(mistakes))
{
    struct options options;
    struct error error;
    ck_assert(!options_parse(&options, mistakes[_i][0], &error));
    ck_assert_msg(strstr(error.message, mistakes[_i][1]), "%s", error.message);
    ck_assert_ptr_null(strchr(error.message, '\n'));
}

TEST(a_long_path_is_refused_rather_than_cut)
{
    struct options options;
    struct error error;
    char text[OPTION_TEXT_BYTES + 16] = "file=";
    memset(text + strlen(text), 'a', OPTION_TEXT_BYTES);
    ck_assert(!options_parse(&options, text, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "the limit is 4095 bytes"));
}

TEST(merging_takes_the_finest_of_each)
{
    static const char *const wishes[] = {"interval=off,depth=9000,trace=a.B.c",
                                         "interval=2ms,kernel,trace=d.E.f", "walker=agct,depth=3"};
    struct options finest = {0};
    for (size_t i = 0; i < COUNT_OF(wishes); i++) {
        struct options wish = parsed(wishes[i]);
        options_merge(&finest, &wish);
    }
    ck_assert_int_eq(finest.interval_ns, 2 * MILLISECOND);
    ck_assert_int_eq(finest.depth, 9000);
    ck_assert(finest.kernel && finest.walker == WALKER_AGCT);
    ck_assert_str_eq(finest.trace, "a.B.c\nd.E.f\n");
}

TEST(a_tilde_is_the_home_folder)
{
    struct buffer name = {0};
    setenv("HOME", "/home/100%", 1);
    file_name_absolute(&name, "~/%p.smp");
    ck_assert_str_eq(buffer_string(&name), "/home/100%%/%p.smp");
    buffer_free(&name);
}

TEST(a_tag_goes_before_the_extension)
{
    struct buffer name = {0};
    file_name_expand(&name, "v1.2/%p-100%%-%x.smp", 7, "-1");
    file_name_expand(&name, " v1.2/plain%", 7, "-1");
    ck_assert_str_eq(buffer_string(&name), "v1.2/7-100%-%x-1.smp v1.2/plain%-1");
    buffer_free(&name);
}
