#include "classfile/constructor.h"

#include "classfile/frames.h"

struct scan {
    const struct class_file *file;
    const struct code *code;
    uint8_t *phases;
    enum phase phase;
    ARRAY(uint16_t) pending; /* in order, the offsets of each `new` that awaits its constructor */
    bool odd;
};

static void add_pending(struct scan *scan, uint32_t at)
{
    enum {
        MAX_PENDING = 255
    };
    size_t place = scan->pending.count;
    while (place && scan->pending.items[place - 1] > at)
        place--;
    if (place && scan->pending.items[place - 1] == at)
        return;
    if (at + 3 > scan->code->size || scan->code->bytes[at] != OP_NEW ||
        scan->pending.count == MAX_PENDING || !array_push(&scan->pending, 0)) {
        scan->odd = true;
        return;
    }
    uint16_t *item = &scan->pending.items[place];
    memmove(item + 1, item, (scan->pending.count - 1 - place) * sizeof *item);
    *item = (uint16_t)at;
}

static void note_types(struct scan *scan, const struct verifier_types *types)
{
    for (size_t i = 0; i < types->count; i++) {
        if (types->items[i].tag == TYPE_UNINITIALIZED && scan->phase == PHASE_PROLOGUE)
            add_pending(scan, types->items[i].operand);
        scan->odd |= types->items[i].tag == TYPE_UNINITIALIZED_THIS && scan->phase == PHASE_BODY;
    }
}

static void enter_frame(struct scan *scan, const struct frame_reader *frame)
{
    bool waits = frame->locals.count && frame->locals.items[0].tag == TYPE_UNINITIALIZED_THIS;
    scan->phase = waits ? PHASE_PROLOGUE : PHASE_BODY;
    scan->pending.count = 0;
    note_types(scan, &frame->locals);
    note_types(scan, &frame->stack);
}

/* Compilers nest each `new` with its constructor call, so a call with none pending is our own. */
static void scan_prologue(struct scan *scan, uint32_t at)
{
    const uint8_t *instruction = scan->code->bytes + at;
    const struct pool *pool = &scan->file->pool;
    scan->odd |= stored_local(instruction) == 0;
    if (*instruction == OP_NEW)
        add_pending(scan, at);
    if (*instruction != OP_INVOKESPECIAL)
        return;
    struct method_name callee = pool_method(pool, u16_at(instruction + 1));
    if (!utf8_is(callee.name, "<init>"))
        return;
    if (scan->pending.count) {
        const uint8_t *creation = scan->code->bytes + scan->pending.items[--scan->pending.count];
        scan->odd |= !utf8_equal(callee.holder, pool_class(pool, u16_at(creation + 1)));
        return;
    }
    scan->odd |= !utf8_equal(callee.holder, scan->file->super_name) &&
                 !utf8_equal(callee.holder, scan->file->name);
    scan->phases[at] = PHASE_DELEGATION;
    scan->phase = PHASE_BODY;
}

static void check_edge(struct scan *scan, uint32_t from, int64_t to)
{
    scan->odd |= to < 0 || to >= scan->code->size ||
                 (scan->phases[from] == PHASE_BODY) != (scan->phases[to] == PHASE_BODY);
}

static void check_jump(void *context, uint32_t at, uint32_t offset_at, int width)
{
    struct scan *scan = context;
    check_edge(scan, at, jump_target(scan->code, at, offset_at, width));
}

/* Old classes have no frames to tell the phase after a jump, so no jump may change it. */
static void check_edges(struct scan *scan)
{
    const struct code *code = scan->code;
    for (uint32_t at = 0; at < code->size; at += instruction_size(code, at))
        visit_jumps(code, at, check_jump, scan);
    for (const uint8_t *entry = code->handlers.at; entry < code->handlers.end;
         entry += HANDLER_BYTES)
        if (u16_at(entry) < code->size)
            check_edge(scan, u16_at(entry), u16_at(entry + 4));
}

bool constructor_phases(const struct class_file *file, const struct class_method *method,
                        const struct code *code, struct additions *pool, uint8_t *phases)
{
    struct scan scan = {.file = file, .code = code, .phases = phases, .phase = PHASE_PROLOGUE};
    struct frame_reader frame;
    frames_open(&frame, file, method, code, pool);
    bool has_frame = frames_next(&frame);
    for (uint32_t at = 0; at < code->size && !scan.odd; at += instruction_size(code, at)) {
        if (has_frame && frame.at == at) {
            enter_frame(&scan, &frame);
            has_frame = frames_next(&frame);
        }
        phases[at] = (uint8_t)scan.phase;
        if (scan.phase == PHASE_PROLOGUE)
            scan_prologue(&scan, at);
    }
    check_edges(&scan);
    array_free(&scan.pending);
    return frames_close(&frame) && !scan.odd && code->max_locals;
}
