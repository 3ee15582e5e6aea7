#include "attach/launch.h"

#include <stdio.h>
#include <string.h>

#define NAME_FLAG "-Dsampler.name="

/* The start of an hsperfdata file, and of each of its entries. */
struct prologue {
    uint8_t magic[4], byte_order, major, minor, accessible;
    uint32_t used, overflow;
    uint64_t modified;
    uint32_t first_entry, entry_count;
};

struct entry {
    uint32_t size, name_offset, item_count;
    uint8_t type, flags, unit, variability;
    uint32_t data_offset;
};

static bool is_word(const char *word, size_t size, const char *text)
{
    return strlen(text) == size && memcmp(word, text, size) == 0;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void read_flag(struct target *target, const char *word, size_t size)
{
    bool on = size > strlen("-XX:") && word[strlen("-XX:")] == '+';
    size_t skip = size > strlen("-XX:+") && starts_with(word, "-XX:") ? strlen("-XX:+") : size;
    if (is_word(word + skip, size - skip, "DisableAttachMechanism"))
        target->attach_disabled = on;
    if (is_word(word + skip, size - skip, "EnableDynamicAgentLoading")) {
        target->dynamic_agents_enabled = on;
        target->dynamic_agents_disabled = !on;
    }
    if (is_word(word + skip, size - skip, "ReduceSignalUsage"))
        target->reduces_signals = on;
    target->reduces_signals |= is_word(word, size, "-Xrs");
    if (size > strlen(NAME_FLAG) && starts_with(word, NAME_FLAG)) {
        snprintf(target->name, sizeof target->name, "%.*s", (int)(size - strlen(NAME_FLAG)),
                 word + strlen(NAME_FLAG));
        target->has_given_name = true;
    }
}

static void read_flags(struct target *target, const char *text)
{
    for (size_t size; *(text += strspn(text, " \t\n'\"")); text += size) {
        size = strcspn(text, " \t\n'\"");
        read_flag(target, text, size);
    }
}

/* A jar goes by its file's name, and "module/class" by its class. */
static void read_main(struct target *target, const char *main, size_t size)
{
    const char *slash = memrchr(main, '/', size);
    size_t skip = slash ? (size_t)(slash - main) + 1 : 0;
    if (!target->has_given_name && size > skip)
        snprintf(target->name, sizeof target->name, "%.*s", (int)(size - skip), main + skip);
}

void launch_read_environment(struct target *target, const char *bytes, size_t size)
{
    for (const char *at = bytes; at < bytes + size; at += strlen(at) + 1)
        if (starts_with(at, "JAVA_TOOL_OPTIONS=") || starts_with(at, "JDK_JAVA_OPTIONS=") ||
            starts_with(at, "_JAVA_OPTIONS="))
            read_flags(target, strchr(at, '=') + 1);
}

static void read_counter(struct target *target, const char *name, const char *text)
{
    if (strcmp(name, "java.rt.vmArgs") == 0 || strcmp(name, "java.rt.vmFlags") == 0)
        read_flags(target, text);
    else if (strcmp(name, "sun.rt.javaCommand") == 0)
        read_main(target, text, strcspn(text, " "));
    else if (strcmp(name, "java.property.java.version") == 0)
        snprintf(target->version, sizeof target->version, "%s", text);
    else if (strcmp(name, "sun.rt.jvmCapabilities") == 0)
        target->attach_disabled |= *text == '0';
}

void launch_read_counters(struct target *target, const char *bytes, size_t size)
{
    struct prologue prologue;
    struct entry entry;
    if (size < sizeof prologue || memcmp(bytes, "\xca\xfe\xc0\xc0", sizeof prologue.magic) != 0)
        return;
    memcpy(&prologue, bytes, sizeof prologue);
    target->has_counters = true;
    for (size_t at = prologue.first_entry; at + sizeof entry <= size; at += entry.size) {
        memcpy(&entry, bytes + at, sizeof entry);
        if (entry.size < sizeof entry || entry.size > size - at ||
            entry.name_offset >= entry.size || entry.data_offset >= entry.size)
            return;
        const char *text = bytes + at + entry.data_offset;
        if (entry.type == 'B' && memchr(text, '\0', entry.size - entry.data_offset))
            read_counter(target, bytes + at + entry.name_offset, text);
    }
}

static bool takes_next_word(const char *word)
{
    static const char *const flags[] = {"-cp",
                                        "-classpath",
                                        "--class-path",
                                        "-p",
                                        "--module-path",
                                        "--add-modules",
                                        "--upgrade-module-path",
                                        "--add-opens",
                                        "--add-exports",
                                        "--add-reads",
                                        "--limit-modules",
                                        "--patch-module",
                                        "--source",
                                        "--enable-native-access"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strcmp(word, flags[i]) == 0)
            return true;
    return false;
}

void launch_read_command(struct target *target, const char *bytes, size_t size)
{
    bool knows_main = strcmp(target->program, "java") == 0;
    const char *before = bytes;
    for (const char *at = bytes + strlen(bytes) + 1; at < bytes + size; at += strlen(at) + 1) {
        bool is_value = takes_next_word(before);
        bool is_module = starts_with(at, "--module=");
        before = at;
        knows_main &= *at != '@';
        if (!is_value && (is_module || (*at != '-' && *at != '@'))) {
            const char *main = is_module ? strchr(at, '=') + 1 : at;
            if (knows_main)
                read_main(target, main, strlen(main));
            return;
        }
        read_flag(target, at + (starts_with(at, "-J-") ? 2 : 0),
                  strlen(at) - (starts_with(at, "-J-") ? 2 : 0));
    }
}
