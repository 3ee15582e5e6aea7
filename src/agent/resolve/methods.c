#include "agent/resolve/methods.h"

#include "agent/jvm/metadata.h"
#include "agent/resolve/unloading.h"
#include "base/map.h"
#include "sigsafe/raw_frame.h"

struct known_method {
    uint32_t id;              /* in the catalog */
    uint32_t lines;           /* in line_tables */
    uint32_t named_at;        /* a count of collections */
    uint16_t code, code_size; /* the low bits of the bytecode's address */
    bool is_native;
};

static struct map by_address; /* to a position in `known`, plus one */
static ARRAY(struct known_method) known;
static struct intern line_tables;
static struct map frames; /* by position in `known`, kind and bci */
static struct method_metadata metadata;

static bool read_method(struct catalog *catalog, uintptr_t address, struct known_method *method)
{
    if (!metadata_read_method(address, &metadata))
        return false;
    struct method names = {buffer_string(&metadata.holder), buffer_string(&metadata.name),
                           buffer_string(&metadata.descriptor), buffer_string(&metadata.file)};
    method->id = catalog_add_method(catalog, names);
    method->lines = intern_add(&line_tables, buffer_string(&metadata.lines), metadata.lines.size);
    method->code = (uint16_t)metadata.code;
    method->code_size = metadata.code_size;
    method->is_native = metadata.is_native;
    return method->id && method->lines;
}

/* The method's position in `known`, plus one, or 0. */
static uint32_t find_method(struct catalog *catalog, uintptr_t address, uint32_t gc_count)
{
    uint32_t number = map_get(&by_address, address);
    struct known_method *old = number ? &known.items[number - 1] : NULL;
    if (old && !unloading_outdates(old->named_at, gc_count))
        return number;
    struct known_method fresh = {.named_at = gc_count};
    /* If it is unreadable it has gone since this sample, and nothing had taken its place. */
    if (!read_method(catalog, address, &fresh))
        return number;
    if (old && old->id == fresh.id && old->lines == fresh.lines) {
        *old = fresh;
        return number;
    }
    return array_push(&known, fresh) && map_put(&by_address, address, (uint32_t)known.count)
               ? (uint32_t)known.count
               : 0;
}

static uint16_t bci_of(const struct known_method *method, struct java_position position)
{
    uint16_t live = (uint16_t)(position.live_bcp - method->code);
    if (position.live_bcp >= 0 && live < method->code_size)
        return live;
    uint16_t bci = position.kind == POSITION_BCP ? position.at - method->code : position.at;
    return bci < method->code_size ? bci : RAW_NO_BCI;
}

uint32_t methods_frame(struct catalog *catalog, struct java_position position, enum frame_kind kind,
                       uint32_t gc_count)
{
    uint32_t number = find_method(catalog, position.method, gc_count);
    if (!number)
        return catalog_add_symbol(catalog, FRAME_MARKER, MARKER_UNLOADED, "");
    const struct known_method *method = &known.items[number - 1];
    uint16_t bci = bci_of(method, position);
    uint64_t key = map_pair(number, kind << 16 | bci);
    uint32_t id = map_get(&frames, key);
    if (id)
        return id;
    /* On entry a method has no bytecode index yet, and counts as being on its first line. */
    uint32_t line =
        metadata_line(intern_get(&line_tables, method->lines),
                      intern_size(&line_tables, method->lines), bci == RAW_NO_BCI ? 0 : bci);
    id = catalog_add_frame(catalog, (struct frame){.method = method->id,
                                                   .kind = method->is_native ? FRAME_JNI : kind,
                                                   .bci = bci == RAW_NO_BCI ? -1 : bci,
                                                   .line = line});
    if (id)
        map_put(&frames, key, id);
    return id;
}

size_t methods_bytes(void)
{
    return map_bytes(&by_address) + array_bytes(&known) + intern_bytes(&line_tables) +
           map_bytes(&frames);
}

void methods_forget(void)
{
    map_free(&by_address);
    array_free(&known);
    intern_free(&line_tables);
    map_free(&frames);
    metadata_free(&metadata);
}
