#include "encoder/paths.h"

static uint32_t put_method(struct path_encoder *paths, struct definitions *out, uint32_t id)
{
    uint32_t number = map_get(&paths->method_numbers, id);
    put(out, COLUMN_REFERENCES, reference_to(number));
    if (number)
        return number;
    const struct method *method = catalog_method(out->catalog, id);
    put_text(out, method->holder);
    put_text(out, method->name);
    put_text(out, method->descriptor);
    put_text(out, method->file);
    number = (uint32_t)paths->methods.count + 1;
    return array_push(&paths->methods, (struct known_method){number, 0}) &&
                   map_put(&paths->method_numbers, id, number)
               ? number
               : 0;
}

static bool put_callee(struct path_encoder *paths, struct definitions *out, uint32_t caller,
                       uint32_t method)
{
    uint32_t rank = map_get(&paths->callee_ranks, map_pair(caller, method));
    put(out, COLUMN_PATHS, rank);
    return rank || (put_method(paths, out, method) &&
                    map_put(&paths->callee_ranks, map_pair(caller, method),
                            ++paths->sites.items[caller].callee_count));
}

static uint32_t put_site(struct path_encoder *paths, struct definitions *out, uint32_t id)
{
    struct frame frame = *catalog_frame(out->catalog, id);
    uint32_t site = map_get(&paths->site_of_frame, id);
    if (!site) {
        frame.kind = 0;
        site = intern_add(&paths->site_keys, &frame, sizeof frame);
        if (!site || !map_put(&paths->site_of_frame, id, site))
            return 0;
    }
    if (site < paths->sites.count) {
        put(out, COLUMN_PATHS, paths->sites.items[site].rank);
        return site;
    }
    put(out, COLUMN_PATHS, 0);
    put(out, COLUMN_SITES, (uint32_t)frame.bci + 1);
    put(out, COLUMN_SITES, frame.line);
    uint32_t number = map_get(&paths->method_numbers, frame.method);
    struct known_site known = {frame.method, ++paths->methods.items[number - 1].site_count, 0, 0};
    return array_push(&paths->sites, known) ? site : 0;
}

bool put_path(struct path_encoder *paths, struct definitions *out, struct stack stack,
              uint32_t start)
{
    if (!paths->sites.count && !array_push(&paths->sites, (struct known_site){0}))
        return false;
    uint32_t site = start ? map_get(&paths->site_of_frame, stack.frames[start - 1]) : 0;
    for (uint32_t i = start; i < stack.depth; i++) {
        const struct frame *frame = catalog_frame(out->catalog, stack.frames[i]);
        if (!put_callee(paths, out, site, frame->method))
            return false;
        site = put_site(paths, out, stack.frames[i]);
        if (!site)
            return false;
        put(out, COLUMN_KINDS, paths->sites.items[site].kind == frame->kind ? 0 : frame->kind + 1);
        paths->sites.items[site].kind = frame->kind;
    }
    return true;
}

size_t path_encoder_bytes(const struct path_encoder *paths)
{
    return array_bytes(&paths->sites) + array_bytes(&paths->methods) +
           map_bytes(&paths->method_numbers) + map_bytes(&paths->site_of_frame) +
           map_bytes(&paths->callee_ranks) + intern_bytes(&paths->site_keys);
}

void path_encoder_free(struct path_encoder *paths)
{
    array_free(&paths->sites);
    array_free(&paths->methods);
    map_free(&paths->method_numbers);
    map_free(&paths->site_of_frame);
    map_free(&paths->callee_ranks);
    intern_free(&paths->site_keys);
}
