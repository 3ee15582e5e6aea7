#include "agent/jvm/vmstructs.h"

#include "agent/jvm/jvm.h"
#include "sigsafe/jvm_layout.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    FLAG_ORIGIN_MASK = 0xf
};

/* An array that ends at an entry without a name. */
struct table {
    uintptr_t first;
    int stride, name, member, value;
};

static struct table fields, types, constants;
static int static_address;

static uintptr_t exported(const char *prefix, const char *suffix)
{
    char name[96];
    snprintf(name, sizeof name, "gHotSpotVM%s%s", prefix, suffix);
    const uintptr_t *value = dlsym(jvm.library, name);
    return value ? *value : 0;
}

static struct table table_of(const char *kind, const char *name, const char *value)
{
    return (struct table){.first = exported(kind, "s"),
                          .stride = (int)exported(kind, "EntryArrayStride"),
                          .name = (int)exported(kind, name),
                          .value = (int)exported(kind, value)};
}

static void open_tables(void)
{
    fields = table_of("Struct", "EntryTypeNameOffset", "EntryOffsetOffset");
    fields.member = (int)exported("Struct", "EntryFieldNameOffset");
    static_address = (int)exported("Struct", "EntryAddressOffset");
    types = table_of("Type", "EntryTypeNameOffset", "EntrySizeOffset");
    constants = table_of("IntConstant", "EntryNameOffset", "EntryValueOffset");
}

static bool is_among(const char *alternatives, const char *name)
{
    for (const char *at = alternatives; name; at++) {
        const char *letter = name;
        for (; *letter && *at == *letter; letter++)
            at++;
        if (!*letter && (!*at || *at == '|'))
            return true;
        if (!(at = strchr(at, '|')))
            break;
    }
    return false;
}

static uintptr_t find(const struct table *table, const char *name, const char *member)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_tables);
    if (!table->first || !table->stride)
        return 0;
    const char *checked = NULL; /* neighbouring entries share their type's string */
    bool named = false;
    for (uintptr_t entry = table->first; word_at(entry, table->name); entry += table->stride) {
        const char *text = (const char *)word_at(entry, table->name);
        if (text != checked)
            named = is_among(name, checked = text);
        if (named && (!member || is_among(member, (const char *)word_at(entry, table->member))))
            return entry;
    }
    return 0;
}

int vm_offset(const char *type, const char *field)
{
    uintptr_t entry = find(&fields, type, field);
    return entry ? int_at(entry, fields.value) : ABSENT;
}

uintptr_t vm_static(const char *type, const char *field)
{
    uintptr_t entry = find(&fields, type, field);
    return entry ? word_at(entry, static_address) : 0;
}

int vm_size(const char *type)
{
    uintptr_t entry = find(&types, type, NULL);
    return entry ? int_at(entry, types.value) : ABSENT;
}

int vm_constant(const char *name)
{
    uintptr_t entry = find(&constants, name, NULL);
    return entry ? int_at(entry, constants.value) : ABSENT;
}

void *vm_flag(const char *name, bool *is_default)
{
    const char *type = "Flag|JVMFlag";
    uintptr_t flags = vm_static(type, "flags"), count = vm_static(type, "numFlags");
    int size = vm_size(type), name_at = vm_offset(type, "_name");
    int value_at = vm_offset(type, "_addr"), bits_at = vm_offset(type, "_flags");
    if (!flags || !count || size < 0 || name_at < 0 || value_at < 0 || bits_at < 0)
        return NULL;
    for (uintptr_t i = 0; i < word_at(count, 0); i++) {
        uintptr_t flag = word_at(flags, 0) + i * size;
        const char *text = (const char *)word_at(flag, name_at);
        if (!text || strcmp(text, name) != 0)
            continue;
        if (is_default)
            *is_default = (int_at(flag, bits_at) & FLAG_ORIGIN_MASK) == 0;
        return (void *)word_at(flag, value_at);
    }
    return NULL;
}
