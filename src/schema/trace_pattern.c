#include "schema/trace_pattern.h"

#include "base/quantity.h"

#include <string.h>

bool trace_pattern_parse(struct trace_pattern *pattern, const char *text, struct error *error)
{
    *pattern = (struct trace_pattern){.is_annotation = *text == '@', .threshold_ns = -1};
    const char *end = strrchr(text, ':');
    if (!end || (end > text && end[-1] == ':'))
        end = text + strlen(text);
    else if (!quantity_parse(QUANTITY_TIME, end + 1, &pattern->threshold_ns))
        return error_set(error, "trace=%s: after the colon comes a time, such as 50ms", text);
    if (end - text > 2 && strncmp(end - 2, "()", 2) == 0)
        end -= 2;
    if (end - text >= TRACE_PATTERN_BYTES)
        return error_set(error, "trace=%.40s...: a pattern has at most %d bytes", text,
                         TRACE_PATTERN_BYTES - 1);

    char *out = pattern->glob;
    for (const char *at = text + pattern->is_annotation; at < end; at++) {
        bool separates = *at == '#' || *at == '/' || strncmp(at, "::", 2) == 0;
        at += separates && *at == ':';
        *out++ = separates ? '.' : *at;
    }
    if (out == pattern->glob || out[-1] == '.' || strpbrk(pattern->glob, "():;["))
        return error_set(error,
                         "trace=%s: expected a method without parameters, such as "
                         "com.acme.Shop.checkout or com.acme.*, or an annotation, such as "
                         "@com.acme.Timed",
                         text);
    return true;
}

bool trace_pattern_check(const char *text, struct error *error)
{
    return trace_pattern_parse(&(struct trace_pattern){0}, text, error);
}

static bool same_character(const char *glob, char character)
{
    return *glob == character || (*glob == '.' && character == '$' && strchr(glob + 1, '.'));
}

bool trace_glob_matches(const char *glob, const char *name)
{
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*glob == '*') {
            after_star = ++glob;
            retry = name;
        } else if (same_character(glob, *name)) {
            glob++;
            name++;
        } else if (after_star) {
            glob = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !glob[strspn(glob, "*")];
}

bool trace_pattern_may_match(const struct trace_pattern *pattern, const char *class_name)
{
    const char *glob = pattern->glob;
    while (*class_name && *glob != '*' && same_character(glob, *class_name)) {
        glob++;
        class_name++;
    }
    return pattern->is_annotation || *glob == '*' || (!*class_name && (!*glob || *glob == '.'));
}

bool trace_pattern_matches(const struct trace_pattern *pattern, const char *class_name,
                           const char *method)
{
    return !pattern->is_annotation && (trace_glob_matches(pattern->glob, method) ||
                                       trace_glob_matches(pattern->glob, class_name));
}

bool trace_pattern_matches_annotation(const struct trace_pattern *pattern, const char *class_name)
{
    const char *name = class_name;
    for (const char *at = class_name; *at && !strchr(pattern->glob, '.'); at++)
        if (*at == '.' || *at == '$')
            name = at + 1;
    return pattern->is_annotation && (trace_glob_matches(pattern->glob, class_name) ||
                                      trace_glob_matches(pattern->glob, name));
}
