#include "reader/paths.h"

static uint32_t take_method(struct path_decoder *paths, struct dictionary *in)
{
    uint64_t reference = take(in, COLUMN_REFERENCES);
    size_t index;
    if (reference != REFERENCE_NEW)
        return resolve(in, reference, paths->methods.count, &index) ? (uint32_t)index + 1 : 0;
    struct method method = {.holder = take_text(in, "")};
    method.name = take_text(in, "");
    method.descriptor = take_text(in, "");
    method.file = take_text(in, "");
    uint32_t id = catalog_add_method(in->catalog, method);
    require(in, id && array_push(&paths->methods, (struct read_method){id, 0}), FAULT_MEMORY);
    return (uint32_t)paths->methods.count;
}

static uint32_t take_callee(struct path_decoder *paths, struct dictionary *in, uint32_t caller)
{
    uint32_t rank = (uint32_t)take(in, COLUMN_PATHS);
    if (rank)
        return map_get(&paths->callees, map_pair(caller, rank));
    uint32_t method = take_method(paths, in);
    rank = ++paths->sites.items[caller].callee_count;
    require(in, in->fault || map_put(&paths->callees, map_pair(caller, rank), method),
            FAULT_MEMORY);
    return method;
}

static uint32_t take_site(struct path_decoder *paths, struct dictionary *in, uint32_t number)
{
    uint32_t rank = (uint32_t)take(in, COLUMN_PATHS);
    if (rank)
        return map_get(&paths->method_sites, map_pair(number, rank));
    struct read_method *method = &paths->methods.items[number - 1];
    struct read_site site = {.frame.method = method->id};
    site.frame.bci = (int32_t)((uint32_t)take(in, COLUMN_SITES) - 1);
    site.frame.line = (uint32_t)take(in, COLUMN_SITES);
    uint32_t index = (uint32_t)paths->sites.count;
    require(in,
            array_push(&paths->sites, site) &&
                map_put(&paths->method_sites, map_pair(number, ++method->site_count), index),
            FAULT_MEMORY);
    return index;
}

void take_path(struct path_decoder *paths, struct dictionary *in, uint32_t *frames, uint32_t start,
               uint32_t depth)
{
    if (!paths->sites.count &&
        !require(in, array_push(&paths->sites, (struct read_site){0}), FAULT_MEMORY))
        return;
    uint32_t index = start ? map_get(&paths->site_of_frame, frames[start - 1]) : 0;
    for (uint32_t i = start; i < depth; i++) {
        uint32_t method = take_callee(paths, in, index);
        if (!require(in, method, FAULT_MALFORMED) || in->fault)
            return;
        index = take_site(paths, in, method);
        uint64_t kind = take(in, COLUMN_KINDS);
        if (!require(in, index && kind <= FRAME_KIND_COUNT, FAULT_MALFORMED) || in->fault)
            return;
        struct read_site *site = &paths->sites.items[index];
        if (kind || !site->id) {
            site->frame.kind = kind ? (uint32_t)kind - 1 : site->frame.kind;
            site->id = catalog_add_frame(in->catalog, site->frame);
            require(in, site->id && map_put(&paths->site_of_frame, site->id, index), FAULT_MEMORY);
        }
        frames[i] = site->id;
    }
}

size_t path_decoder_bytes(const struct path_decoder *paths)
{
    return array_bytes(&paths->sites) + array_bytes(&paths->methods) + map_bytes(&paths->callees) +
           map_bytes(&paths->method_sites) + map_bytes(&paths->site_of_frame);
}

void path_decoder_free(struct path_decoder *paths)
{
    array_free(&paths->sites);
    array_free(&paths->methods);
    map_free(&paths->callees);
    map_free(&paths->method_sites);
    map_free(&paths->site_of_frame);
}
