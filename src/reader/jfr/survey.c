#include "reader/jfr/survey.h"

#include "base/quantity.h"
#include "base/time.h"

#include <string.h>

/* What async-profiler means by an interval of 0. */
#define DEFAULT_INTERVAL_NS (10 * MILLISECOND)
#define DEFAULT_WALL_INTERVAL_NS (50 * MILLISECOND)

static bool is(const char *text, const char *wanted)
{
    return text && strcmp(text, wanted) == 0;
}

/* "20 ms", or a bare number of nanoseconds; 0 for anything else, such as "everyChunk". */
static uint64_t parse_period(const char *text)
{
    int64_t period_ns;
    bool is_period = quantity_parse(QUANTITY_TIME, text, &period_ns) ||
                     quantity_parse(QUANTITY_COUNT, text, &period_ns);
    return is_period ? (uint64_t)period_ns : 0;
}

void jfr_survey_setting(struct jfr_survey *survey, struct jfr_chunk *chunk,
                        const struct jfr_record *setting)
{
    const struct jfr_type *subject = jfr_type_with_id(chunk, setting->values[JFR_id]);
    bool of_samples = subject && is(subject->name, "jdk.ExecutionSample");
    bool of_native = subject && is(subject->name, "jdk.NativeMethodSample");
    bool of_recording = subject && is(subject->name, "jdk.ActiveRecording");
    if (!of_samples && !of_native && !of_recording)
        return;
    const char *name = jfr_keep(chunk, jfr_text(chunk, setting, JFR_name));
    const char *value = jfr_text(chunk, setting, JFR_value);
    if (of_recording && is(name, "event")) {
        survey->event = jfr_keep(chunk, value);
    } else if (of_recording && is(name, "engine")) {
        survey->engine = jfr_keep(chunk, value);
    } else if (!of_recording && is(name, "period") && parse_period(value)) {
        *(of_samples ? &survey->period_ns : &survey->native_period_ns) = parse_period(value);
    } else if (of_samples && is(name, "interval")) {
        survey->interval_ns = parse_period(value);
    } else if (of_samples && is(name, "wall")) {
        survey->has_wall = true;
        survey->wall_interval_ns = parse_period(value);
    }
}

void jfr_survey_jvm(struct jfr_survey *survey, struct jfr_chunk *chunk,
                    const struct jfr_record *information)
{
    survey->pid = information->values[JFR_pid];
    survey->jvm = jfr_keep(chunk, jfr_text(chunk, information, JFR_jvmName));

    /* The main class or jar. The program's arguments follow it, and are left out. */
    char *command = jfr_text(chunk, information, JFR_javaArguments);
    command[strcspn(command, " ")] = 0;
    survey->main = jfr_keep(chunk, command);

    /* Flight Recorder writes "... for linux-amd64 JRE (17.0.2+8), built on ...". */
    char *version = jfr_text(chunk, information, JFR_jvmVersion);
    char *runtime = strstr(version, "JRE (");
    if (runtime) {
        version = runtime + strlen("JRE (");
        version[strcspn(version, ")")] = 0;
    }
    survey->java_version = jfr_keep(chunk, version);
}

bool jfr_is_wall_only(const struct jfr_survey *survey)
{
    return is(survey->event, "wall");
}

bool jfr_counts_occurrences(const struct jfr_survey *survey)
{
    static const char *const clocks[] = {"", "cpu", "cpu-clock", "itimer", "ctimer", "wall"};
    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        if (is(survey->event, clocks[i]))
            return false;
    return survey->event != NULL;
}

uint64_t jfr_cpu_period_ns(const struct jfr_survey *survey)
{
    if (!survey->event || !*survey->event)
        return survey->period_ns;
    return survey->interval_ns ? survey->interval_ns : DEFAULT_INTERVAL_NS;
}

uint64_t jfr_wall_period_ns(const struct jfr_survey *survey)
{
    if (survey->wall_interval_ns)
        return survey->wall_interval_ns;
    return jfr_is_wall_only(survey) && survey->interval_ns ? survey->interval_ns
                                                           : DEFAULT_WALL_INTERVAL_NS;
}
