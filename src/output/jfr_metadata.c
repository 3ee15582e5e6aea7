#include "output/jfr_metadata.h"

#include "base/intern.h"
#include "model/layout.h"
#include "output/jfr_bytes.h"
#include "schema/event_types.h"

#include <ctype.h>
#include <stdio.h>

#define EVENT "jdk.jfr.Event"
#define ANNOTATION "java.lang.annotation.Annotation"

enum {
    MOST_STANDARD_FIELDS = 8
};

enum field_form {
    PLAIN,
    POOLED,
    REPEATED,
    TICK_TIME,
    TICK_SPAN,
    BYTE_AMOUNT
};

struct field {
    const char *name;
    enum jfr_type_id type;
    enum field_form form;
};

struct class
{
    const char *name, *super, *label, *category;
    struct field fields[MOST_STANDARD_FIELDS];
};

// clang-format off
#define START {"startTime", TYPE_LONG, TICK_TIME}
#define DURATION {"duration", TYPE_LONG, TICK_SPAN}
#define THREAD {"eventThread", TYPE_THREAD, POOLED}
#define STACK {"stackTrace", TYPE_STACK_TRACE, POOLED}
#define SAMPLE START, {"sampledThread", TYPE_THREAD, POOLED}, STACK, {"state", TYPE_THREAD_STATE, POOLED}
#define TEXT(name) {name, TYPE_STRING, PLAIN}
#define INT(name) {name, TYPE_INT, PLAIN}
#define LONG(name) {name, TYPE_LONG, PLAIN}
// clang-format on
#define JVM "Java Virtual Machine"
#define APPLICATION "Java Application"

/* Some readers take the fields of samples by position, and lose their way at one more. */
static const struct class classes[TYPE_FIRST_OWN] = {
    [TYPE_BOOLEAN] = {.name = "boolean"},
    [TYPE_INT] = {.name = "int"},
    [TYPE_LONG] = {.name = "long"},
    [TYPE_DOUBLE] = {.name = "double"},
    [TYPE_STRING] = {.name = "java.lang.String"},
    [TYPE_LABEL] = {"jdk.jfr.Label", ANNOTATION, .fields = {TEXT("value")}},
    [TYPE_DESCRIPTION] = {"jdk.jfr.Description", ANNOTATION, .fields = {TEXT("value")}},
    [TYPE_CATEGORY] = {"jdk.jfr.Category", ANNOTATION,
                       .fields = {{"value", TYPE_STRING, REPEATED}}},
    [TYPE_CONTENT_TYPE] = {"jdk.jfr.ContentType", .super = ANNOTATION},
    [TYPE_TIMESTAMP] = {"jdk.jfr.Timestamp", ANNOTATION, .fields = {TEXT("value")}},
    [TYPE_TIMESPAN] = {"jdk.jfr.Timespan", ANNOTATION, .fields = {TEXT("value")}},
    [TYPE_DATA_AMOUNT] = {"jdk.jfr.DataAmount", ANNOTATION, .fields = {TEXT("value")}},
    [TYPE_SYMBOL] = {"jdk.types.Symbol", .fields = {TEXT("string")}},
    [TYPE_FRAME_TYPE] = {"jdk.types.FrameType", .fields = {TEXT("description")}},
    [TYPE_THREAD_STATE] = {"jdk.types.ThreadState", .fields = {TEXT("name")}},
    [TYPE_GC_WHEN] = {"jdk.types.GCWhen", .fields = {TEXT("when")}},
    [TYPE_THREAD] = {"java.lang.Thread", .fields = {TEXT("osName"),
                                                    LONG("osThreadId"),
                                                    TEXT("javaName"),
                                                    LONG("javaThreadId"),
                                                    {"virtual", TYPE_BOOLEAN, PLAIN}}},
    [TYPE_CLASS_LOADER] = {"jdk.types.ClassLoader",
                           .fields = {{"type", TYPE_CLASS, POOLED}, {"name", TYPE_SYMBOL, POOLED}}},
    [TYPE_PACKAGE] = {"jdk.types.Package", .fields = {{"name", TYPE_SYMBOL, POOLED}}},
    [TYPE_CLASS] = {"java.lang.Class", .fields = {{"classLoader", TYPE_CLASS_LOADER, POOLED},
                                                  {"name", TYPE_SYMBOL, POOLED},
                                                  {"package", TYPE_PACKAGE, POOLED},
                                                  INT("modifiers")}},
    [TYPE_METHOD] = {"jdk.types.Method", .fields = {{"type", TYPE_CLASS, POOLED},
                                                    {"name", TYPE_SYMBOL, POOLED},
                                                    {"descriptor", TYPE_SYMBOL, POOLED},
                                                    INT("modifiers"),
                                                    {"hidden", TYPE_BOOLEAN, PLAIN}}},
    [TYPE_STACK_FRAME] = {"jdk.types.StackFrame", .fields = {{"method", TYPE_METHOD, POOLED},
                                                             INT("lineNumber"),
                                                             INT("bytecodeIndex"),
                                                             {"type", TYPE_FRAME_TYPE, POOLED}}},
    [TYPE_STACK_TRACE] = {"jdk.types.StackTrace",
                          .fields = {{"truncated", TYPE_BOOLEAN, PLAIN},
                                     {"frames", TYPE_STACK_FRAME, REPEATED}}},
    [TYPE_EXECUTION_SAMPLE] =
        {"jdk.ExecutionSample", EVENT, "Method Profiling Sample", JVM, {SAMPLE}},
    [TYPE_NATIVE_SAMPLE] = {"jdk.NativeMethodSample", EVENT, "Native Sample", JVM, {SAMPLE}},
    [TYPE_WALL_SAMPLE] = {"profiler.WallClockSample",
                          EVENT,
                          "Wall Clock Sample",
                          JVM,
                          {SAMPLE, INT("samples"), {"timeSpan", TYPE_LONG, TICK_SPAN}}},
    [TYPE_ALLOCATION_SAMPLE] = {"jdk.ObjectAllocationSample",
                                EVENT,
                                "Allocation Sample",
                                APPLICATION,
                                {START,
                                 THREAD,
                                 STACK,
                                 {"objectClass", TYPE_CLASS, POOLED},
                                 {"weight", TYPE_LONG, BYTE_AMOUNT}}},
    [TYPE_MONITOR_ENTER] = {"jdk.JavaMonitorEnter",
                            EVENT,
                            "Monitor Blocked",
                            APPLICATION,
                            {START,
                             DURATION,
                             THREAD,
                             STACK,
                             {"monitorClass", TYPE_CLASS, POOLED},
                             {"previousOwner", TYPE_THREAD, POOLED},
                             LONG("address")}},
    [TYPE_THREAD_PARK] = {"jdk.ThreadPark",
                          EVENT,
                          "Thread Park",
                          APPLICATION,
                          {START,
                           DURATION,
                           THREAD,
                           STACK,
                           {"parkedClass", TYPE_CLASS, POOLED},
                           {"timeout", TYPE_LONG, TICK_SPAN},
                           LONG("until"),
                           LONG("address")}},
    [TYPE_GARBAGE_COLLECTION] = {"jdk.GarbageCollection",
                                 EVENT,
                                 "Garbage Collection",
                                 JVM,
                                 {START,
                                  DURATION,
                                  INT("gcId"),
                                  TEXT("name"),
                                  TEXT("cause"),
                                  {"sumOfPauses", TYPE_LONG, TICK_SPAN},
                                  {"longestPause", TYPE_LONG, TICK_SPAN}}},
    /* A pause does not say which it was, but `jfr view gc` refuses a file without both types. */
    [TYPE_YOUNG_COLLECTION] = {"jdk.YoungGarbageCollection",
                               EVENT,
                               "Young Garbage Collection",
                               JVM,
                               {START, DURATION, INT("gcId")}},
    [TYPE_OLD_COLLECTION] = {"jdk.OldGarbageCollection",
                             EVENT,
                             "Old Garbage Collection",
                             JVM,
                             {START, DURATION, INT("gcId")}},
    [TYPE_GC_PAUSE] = {"jdk.GCPhasePause",
                       EVENT,
                       "GC Pause",
                       JVM,
                       {START, DURATION, THREAD, INT("gcId"), TEXT("name")}},
    [TYPE_HEAP_SUMMARY] = {"jdk.GCHeapSummary",
                           EVENT,
                           "Heap Summary",
                           JVM,
                           {START,
                            INT("gcId"),
                            {"when", TYPE_GC_WHEN, POOLED},
                            {"heapUsed", TYPE_LONG, BYTE_AMOUNT}}},
    [TYPE_JVM_INFORMATION] = {"jdk.JVMInformation",
                              EVENT,
                              "JVM Information",
                              JVM,
                              {START, TEXT("jvmName"), TEXT("jvmVersion"), TEXT("javaArguments"),
                               LONG("pid")}},
    [TYPE_ACTIVE_SETTING] = {"jdk.ActiveSetting",
                             EVENT,
                             "Recording Setting",
                             "Flight Recorder",
                             {START, LONG("id"), TEXT("name"), TEXT("value")}},
};

/* A tree of elements with attributes, in which every text is an index in one table. */
struct tree_writer {
    struct intern strings;
    struct buffer elements;
};

static void put_index(struct tree_writer *tree, const char *text)
{
    uint32_t id = intern_add(&tree->strings, text, strlen(text));
    tree->elements.failed |= !id;
    jfr_put(&tree->elements, id - 1);
}

/* Attributes are pairs of a key and a value, and those whose value is NULL are left out. */
#define PUT_ELEMENT(tree, name, child_count, ...)                                                  \
    put_element(tree, name, child_count, (const char *[]){__VA_ARGS__},                            \
                COUNT_OF(((const char *[]){__VA_ARGS__})))

static void put_element(struct tree_writer *tree, const char *name, size_t child_count,
                        const char *const *attributes, size_t text_count)
{
    size_t present = 0;
    for (size_t i = 1; i < text_count; i += 2)
        present += attributes[i] != NULL;
    put_index(tree, name);
    jfr_put(&tree->elements, present);
    for (size_t i = 1; i < text_count; i += 2)
        if (attributes[i]) {
            put_index(tree, attributes[i - 1]);
            put_index(tree, attributes[i]);
        }
    jfr_put(&tree->elements, child_count);
}

struct digits {
    char text[24];
};

static struct digits digits_of(size_t number)
{
    struct digits digits;
    snprintf(digits.text, sizeof digits.text, "%zu", number);
    return digits;
}

static void put_annotation(struct tree_writer *tree, enum jfr_type_id type, const char *value)
{
    struct digits id = digits_of(type);
    PUT_ELEMENT(tree, "annotation", 0, "class", id.text,
                type == TYPE_CATEGORY ? "value-0" : "value", value);
}

static void put_field(struct tree_writer *tree, struct field field)
{
    struct digits id = digits_of(field.type);
    PUT_ELEMENT(tree, "field", field.form >= TICK_TIME, "name", field.name, "class", id.text,
                "constantPool", field.form == POOLED ? "true" : NULL, "dimension",
                field.form == REPEATED ? "1" : NULL);
    if (field.form == BYTE_AMOUNT)
        put_annotation(tree, TYPE_DATA_AMOUNT, "BYTES");
    else if (field.form >= TICK_TIME)
        put_annotation(tree, field.form == TICK_TIME ? TYPE_TIMESTAMP : TYPE_TIMESPAN, "TICKS");
}

static void put_standard_class(struct tree_writer *tree, enum jfr_type_id type)
{
    const struct class *class = &classes[type];
    size_t count = 0;
    while (count < MOST_STANDARD_FIELDS && class->fields[count].name)
        count++;
    bool is_unit = type >= TYPE_TIMESTAMP && type <= TYPE_DATA_AMOUNT;
    bool is_simple = type >= TYPE_SYMBOL && type <= TYPE_GC_WHEN;
    struct digits id = digits_of(type);
    PUT_ELEMENT(tree, "class", count + (class->label ? 2 : is_unit), "name", class->name, "id",
                id.text, "superType", class->super, "simpleType", is_simple ? "true" : NULL);
    for (size_t i = 0; i < count; i++)
        put_field(tree, class->fields[i]);
    if (is_unit)
        put_annotation(tree, TYPE_CONTENT_TYPE, NULL);
    if (class->label) {
        put_annotation(tree, TYPE_LABEL, class->label);
        put_annotation(tree, TYPE_CATEGORY, class->category);
    }
}

int jfr_duration_field(const struct event_type *type)
{
    return typed_field(type, "duration_ns", FIELD_DURATION);
}

int jfr_stack_field(const struct event_type *type)
{
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].kind == FIELD_STACK)
            return (int)i;
    return -1;
}

/* The JDK refuses a name that is not an identifier or holds a keyword, so call_span becomes
 * sampler.CallSpan. */
static const char *type_name(struct buffer *out, const char *name)
{
    out->size = 0;
    buffer_text(out, isascii(*name) && isalpha(*name) ? "sampler." : "sampler.Event");
    for (bool starts_word = true; *name; name++) {
        bool kept = isascii(*name) && isalnum(*name);
        if (kept)
            buffer_byte(out, starts_word ? toupper(*name) : *name);
        starts_word = !kept;
    }
    return buffer_string(out);
}

static const struct field leading_fields[] = {START, DURATION, THREAD, STACK},
                          labels_field = TEXT("labels");

static const char *field_name(struct buffer *out, const char *name)
{
    bool taken = strcmp(name, labels_field.name) == 0;
    for (size_t i = 0; i < COUNT_OF(leading_fields); i++)
        taken = taken || strcmp(name, leading_fields[i].name) == 0;
    out->size = 0;
    buffer_printf(out, "%s%s", name, taken || !*name ? "_" : "");
    return buffer_string(out);
}

static void put_own_class(struct tree_writer *tree, const struct event_type *type, size_t number)
{
    static const struct field forms[FIELD_KIND_COUNT] = {
        [FIELD_COUNT] = {"", TYPE_LONG, PLAIN},
        [FIELD_DURATION] = {"", TYPE_LONG, TICK_SPAN},
        [FIELD_BYTES] = {"", TYPE_LONG, BYTE_AMOUNT},
        [FIELD_INTEGER] = {"", TYPE_LONG, PLAIN},
        [FIELD_BOOLEAN] = {"", TYPE_BOOLEAN, PLAIN},
        [FIELD_REAL] = {"", TYPE_DOUBLE, PLAIN},
        [FIELD_TEXT] = {"", TYPE_STRING, PLAIN},
        [FIELD_STACK] = {"", TYPE_STACK_TRACE, POOLED}};
    int duration = jfr_duration_field(type), stack = jfr_stack_field(type);
    size_t count =
        COUNT_OF(leading_fields) + type->field_count - (duration >= 0) - (stack >= 0) + 1;
    struct buffer name = {0};
    struct digits id = digits_of(number);
    const char *class_name = type_name(&name, type->name);
    PUT_ELEMENT(tree, "class", count + 3, "name", class_name, "id", id.text, "superType", EVENT);
    for (size_t i = 0; i < COUNT_OF(leading_fields); i++)
        put_field(tree, leading_fields[i]);
    for (int i = 0; i < (int)type->field_count; i++) {
        struct field field = forms[type->fields[i].kind];
        field.name = field_name(&name, type->fields[i].name);
        if (i != duration && i != stack)
            put_field(tree, field);
    }
    put_field(tree, labels_field);
    put_annotation(tree, TYPE_LABEL, type->label);
    put_annotation(tree, TYPE_DESCRIPTION, type->description);
    put_annotation(tree, TYPE_CATEGORY, type->category);
    tree->elements.failed |= name.failed;
    buffer_free(&name);
}

void jfr_put_metadata(struct buffer *out, const struct event_type *const *own_types, size_t count)
{
    struct tree_writer tree = {0};
    put_element(&tree, "root", 2, NULL, 0);
    put_element(&tree, "metadata", TYPE_FIRST_OWN - TYPE_BOOLEAN + count, NULL, 0);
    for (enum jfr_type_id type = TYPE_BOOLEAN; type < TYPE_FIRST_OWN; type++)
        put_standard_class(&tree, type);
    for (size_t i = 0; i < count; i++)
        put_own_class(&tree, own_types[i], TYPE_FIRST_OWN + i);
    PUT_ELEMENT(&tree, "region", 0, "locale", "en", "gmtOffset", "0");

    struct buffer body = {.failed = tree.elements.failed};
    jfr_put(&body, JFR_METADATA_EVENT);
    jfr_put(&body, 0);         /* its start */
    jfr_put(&body, 0);         /* its duration */
    jfr_put(&body, count + 1); /* its id: readers skip metadata whose id they have seen */
    jfr_put(&body, intern_count(&tree.strings));
    for (uint32_t id = 1; id <= intern_count(&tree.strings); id++)
        jfr_put_string(&body, intern_get(&tree.strings, id));
    buffer_append(&body, tree.elements.bytes, tree.elements.size);
    jfr_put_event(out, &body);
    buffer_free(&body);
    buffer_free(&tree.elements);
    intern_free(&tree.strings);
}
