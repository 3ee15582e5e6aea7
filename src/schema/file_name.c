#include "schema/file_name.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static bool expand_letter(struct buffer *out, char letter, int pid)
{
    char text[HOST_NAME_MAX + 1] = "%";
    struct tm fields;
    time_t now = time(NULL);
    if (pid == FILE_NAME_KEEP_PID && (letter == 'p' || letter == '%')) {
        buffer_printf(out, "%%%c", letter);
        return true;
    }
    if (letter == 'p') {
        buffer_printf(out, "%d", pid);
        return true;
    }
    if (letter == 't')
        strftime(text, sizeof text, "%Y%m%d-%H%M%S", localtime_r(&now, &fields));
    else if (letter == 'h')
        gethostname(text, sizeof text);
    else if (letter != '%')
        return false;
    buffer_text(out, text);
    return true;
}

void file_name_expand(struct buffer *out, const char *pattern, int pid, const char *tag)
{
    const char *extension = strrchr(pattern, '.');
    if (!extension || strchr(extension, '/'))
        extension = pattern + strlen(pattern);
    for (const char *at = pattern;; at++) {
        if (at == extension)
            buffer_text(out, tag);
        if (!*at)
            return;
        if (*at == '%' && expand_letter(out, at[1], pid))
            at++;
        else
            buffer_byte(out, (uint8_t)*at);
    }
}

void file_name_escape(struct buffer *out, const char *path)
{
    for (; *path; path++)
        buffer_append(out, *path == '%' ? "%%" : path, *path == '%' ? 2 : 1);
}

void file_name_absolute(struct buffer *out, const char *pattern)
{
    char directory[PATH_MAX];
    /* No shell expands it in the middle of -agentpath. */
    const char *home = strncmp(pattern, "~/", 2) == 0 ? getenv("HOME") : NULL;
    if (home && *home == '/') {
        file_name_escape(out, home);
        pattern++;
    } else if (*pattern != '/' && getcwd(directory, sizeof directory)) {
        file_name_escape(out, directory[1] ? directory : "");
        buffer_byte(out, '/');
    }
    buffer_text(out, pattern);
}
