#include "agent/writer/header.h"

#include "agent/jvm/jvm.h"
#include "agent/writer/deliver.h"
#include "base/mutf8.h"

#include <sched.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_ENTRIES = 256
};

/* A setting, or without a name a notice. */
struct entry {
    const char *name;
    char *text;
};

static ARRAY(struct entry) entries;
static struct buffer process_texts[PROCESS_FIELDS];
static uint64_t process_cpus;

static void describe_entry(const struct entry *entry,
                           void (*visit)(void *context, const struct event *event), void *context)
{
    union value setting[] = {[SETTING_NAME].text = entry->name, [SETTING_VALUE].text = entry->text};
    union value notice[] = {[NOTICE_MESSAGE].text = entry->text};
    visit(context, &(struct event){.type = &event_types[entry->name ? EVENT_SETTING : EVENT_NOTICE],
                                   .time_ns = engine_now_ns(),
                                   .values = entry->name ? setting : notice});
}

static void pass_on(void *unused, const struct event *event)
{
    (void)unused;
    deliver(event);
}

static struct entry *entry_for(const char *name, const char *text)
{
    for (struct entry *entry = entries.items; entry < entries.items + entries.count; entry++)
        if (name ? entry->name && strcmp(entry->name, name) == 0
                 : !entry->name && strcmp(entry->text, text) == 0)
            return entry;
    bool has_room = name || entries.count < MAX_ENTRIES;
    return has_room && array_push(&entries, (struct entry){name, NULL})
               ? &entries.items[entries.count - 1]
               : NULL;
}

__attribute__((format(printf, 2, 0))) static void keep(const char *name, const char *format,
                                                       va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        return;
    struct entry *entry = entry_for(name, text);
    if (!entry || (entry->text && strcmp(entry->text, text) == 0)) {
        free(text);
        return;
    }
    free(entry->text);
    entry->text = text;
    describe_entry(entry, pass_on, NULL);
}

void header_set(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep(name, format, arguments);
    va_end(arguments);
}

void header_notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep(NULL, format, arguments);
    va_end(arguments);
}

static void learn_property(int field, const char *name, const char *ends)
{
    char *value;
    if ((*jvm.jvmti)->GetSystemProperty(jvm.jvmti, name, &value) != JVMTI_ERROR_NONE)
        return;
    mutf8_append(&process_texts[field], value, strcspn(value, ends));
    jvm_deallocate(value);
}

void header_learn_process(void)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    mutf8_append(&process_texts[PROCESS_HOST], host, strlen(host));
    /* The main class or jar, without the arguments: they may hold secrets. */
    learn_property(PROCESS_MAIN, "sun.java.command", " ");
    learn_property(PROCESS_JVM, "java.vm.name", "");
    learn_property(PROCESS_JAVA_VERSION, "java.vm.version", "");
    if (jvm.version == 8) { /* whose JVM has a number of its own, 25.UPDATE-bBUILD */
        struct buffer *version = &process_texts[PROCESS_JAVA_VERSION];
        long update = version->size > 3 ? strtol(buffer_string(version) + 3, NULL, 10) : 0;
        version->size = 0;
        buffer_printf(version, "1.8.0_%ld", update);
    }
    cpu_set_t allowed;
    process_cpus = sched_getaffinity(0, sizeof allowed, &allowed) ? 0 : CPU_COUNT(&allowed);
}

void header_describe(void (*visit)(void *context, const struct event *event), void *context)
{
    union value process[PROCESS_FIELDS];
    for (int i = 0; i < PROCESS_FIELDS; i++)
        process[i].text = buffer_string(&process_texts[i]);
    process[PROCESS_PID].number = (uint64_t)getpid();
    process[PROCESS_CPUS].number = process_cpus;
    visit(context, &(struct event){.type = &event_types[EVENT_PROCESS],
                                   .time_ns = engine_now_ns(),
                                   .values = process});
    for (size_t i = 0; i < entries.count; i++)
        describe_entry(&entries.items[i], visit, context);
}

void header_clear(void)
{
    for (size_t i = 0; i < entries.count; i++)
        free(entries.items[i].text);
    array_free(&entries);
}
