#include "agent/native/cfi.h"

#include "agent/native/libunwind_init.h"
#include "agent/native/rule_probe.h"
#include "base/map.h"
#include "sigsafe/x86_64/native_abi.h"

#include <string.h>
#include <sys/param.h>
#include <xxhash.h>

/* Exported by libunwind for remote unwinders, but in none of its installed headers. */
#define search_unwind_table UNW_OBJ(dwarf_search_unwind_table)
int search_unwind_table(unw_addr_space_t space, unw_word_t pc, unw_dyn_info_t *table,
                        unw_proc_info_t *info, int need_unwind_info, void *argument);

enum {
    COPIED_PAGES = 8,
    MAX_READS_PER_FUNCTION = 1 << 22, /* a damaged expression can loop */
    MAX_KNOWN_STATES = 4096,
    /* .eh_frame_hdr as every linker writes it: version 1 and three encodings, a pointer, a count,
     * then a sorted pair of 32-bit offsets for each function. */
    INDEX_SIGNATURE = 0x3b031b01,
    INDEX_COUNT_OFFSET = 8,
    INDEX_ENTRIES_OFFSET = 12,
    INDEX_ENTRY_BYTES = 8
};

struct cfi_reader {
    unw_addr_space_t space;
    struct rule_probe probe;
    struct map known_states; /* from a state's hash to its rule + 1 */

    const struct image *image;
    uintptr_t start, end;
    uintptr_t index_entry; /* of the function being read */
    size_t reads_left;
    bool failed;
    ARRAY(struct cfi_row) rows; /* the last is RULE_NONE, from where nothing is known yet */

    size_t last_used, next_replaced;
    uintptr_t page_addresses[COPIED_PAGES];
    unw_word_t pages[COPIED_PAGES][IMAGE_PAGE_BYTES / sizeof(unw_word_t)];
};

static bool use_page(struct cfi_reader *reader, uintptr_t page)
{
    for (size_t i = 0; i < COPIED_PAGES; i++) {
        if (reader->page_addresses[i] == page) {
            reader->last_used = i;
            return true;
        }
    }
    size_t slot = reader->last_used = reader->next_replaced++ % COPIED_PAGES;
    enum image_read result = image_read(reader->image, page, reader->pages[slot], IMAGE_PAGE_BYTES);
    reader->page_addresses[slot] = result == IMAGE_READ ? page : UINTPTR_MAX;
    reader->failed |= result == IMAGE_GONE;
    return result == IMAGE_READ;
}

/* For a value that lies within one page. NULL when it cannot be read. */
static inline const void *copy_of(struct cfi_reader *reader, uintptr_t address)
{
    uintptr_t page = address - address % IMAGE_PAGE_BYTES;
    if (reader->page_addresses[reader->last_used] != page && !use_page(reader, page))
        return NULL;
    return (const char *)reader->pages[reader->last_used] + (address - page);
}

static int access_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int write,
                         void *argument)
{
    (void)space;
    struct cfi_reader *reader = argument;
    if (write || !reader->reads_left)
        return -UNW_EINVAL;
    reader->reads_left--;
    if (probe_is_made_up(address)) {
        *value = probe_load(&reader->probe, address);
        return 0;
    }
    const unw_word_t *word = address % sizeof *word ? NULL : copy_of(reader, address);
    *value = word ? *word : 0;
    return word ? 0 : -UNW_EINVAL;
}

static int access_register(unw_addr_space_t space, unw_regnum_t number, unw_word_t *value,
                           int write, void *argument)
{
    (void)space;
    *value = probe_register(&((struct cfi_reader *)argument)->probe, number);
    return write ? -UNW_EREADONLYREG : 0;
}

static int find_function(unw_addr_space_t space, unw_word_t pc, unw_proc_info_t *info,
                         int need_unwind_info, void *argument)
{
    const struct cfi_reader *reader = argument;
    unw_dyn_info_t one_entry = {.start_ip = pc,
                                .end_ip = pc + 1,
                                .format = UNW_INFO_FORMAT_REMOTE_TABLE,
                                .u.rti = {.segbase = reader->image->unwind_index,
                                          .table_data = reader->index_entry,
                                          .table_len = INDEX_ENTRY_BYTES / sizeof(unw_word_t)}};
    return search_unwind_table(space, pc, &one_entry, info, need_unwind_info, argument);
}

static int no_generated_code(unw_addr_space_t space, unw_word_t *list, void *argument)
{
    (void)space;
    (void)argument;
    *list = 0;
    return -UNW_ENOINFO;
}

struct cfi_reader *cfi_open(void)
{
    libunwind_init();
    unw_accessors_t accessors = {.find_proc_info = find_function,
                                 .get_dyn_info_list_addr = no_generated_code,
                                 .access_mem = access_memory,
                                 .access_reg = access_register};
    struct cfi_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return NULL;
    reader->space = unw_create_addr_space(&accessors, 0);
    if (reader->space)
        return reader;
    free(reader);
    return NULL;
}

void cfi_close(struct cfi_reader *reader)
{
    if (!reader)
        return;
    unw_destroy_addr_space(reader->space);
    map_free(&reader->known_states);
    array_free(&reader->rows);
    free(reader);
}

static void add_row(struct cfi_reader *reader, uintptr_t start, uintptr_t end, uint32_t rule)
{
    uintptr_t known_end = reader->rows.items[reader->rows.count - 1].start;
    start = MAX(start, known_end);
    if (start >= end)
        return;
    if (!array_reserve(&reader->rows, reader->rows.count + 2)) {
        reader->failed = true;
        return;
    }
    struct cfi_row *rows = reader->rows.items;
    size_t count = reader->rows.count - (start == known_end);
    if (!count || rows[count - 1].rule != rule)
        rows[count++] = (struct cfi_row){start, rule};
    rows[count++] = (struct cfi_row){end, RULE_NONE};
    reader->rows.count = count;
}

static uint32_t rule_at(struct cfi_reader *reader, void *state, uintptr_t pc)
{
    reader->probe.pc = pc;
    return probe_rule(&reader->probe, reader->space, reader, state);
}

/* One state covers all PLT entries, with an expression of the pc's position within its entry. */
static void add_plt_rows(struct cfi_reader *reader, void *state, uintptr_t start, uintptr_t end)
{
    uint32_t rules[ABI_PLT_ENTRY_BYTES];
    for (uintptr_t pc = start; pc < end; pc++) {
        if (pc - start < ABI_PLT_ENTRY_BYTES)
            rules[pc - start] = rule_at(reader, state, pc);
        add_row(reader, pc, pc + 1, rules[(pc - start) % ABI_PLT_ENTRY_BYTES]);
    }
}

static int add_state(void *argument, void *state, size_t state_size, unw_word_t start,
                     unw_word_t end)
{
    struct cfi_reader *reader = argument;
    start = MAX(start, reader->start);
    end = MIN(end, reader->end);
    if (start >= end)
        return 0;
    /* A state can point into its library, so equal bytes mean the same only there. */
    uint64_t hash = XXH3_64bits(state, state_size) ^ reader->image->head_hash;
    uint32_t known = map_get(&reader->known_states, hash);
    uintptr_t entry = start - start % ABI_PLT_ENTRY_BYTES;
    uint32_t rule = known ? known - 1 : rule_at(reader, state, entry);
    if (!known && rule != rule_at(reader, state, entry + ABI_PLT_ENTRY_BYTES - 1)) {
        add_plt_rows(reader, state, start, end);
        return 0;
    }
    if (!known && !reader->failed)
        map_put(&reader->known_states, hash, rule + 1);
    add_row(reader, start, end, rule);
    return 0;
}

static int32_t index_value(struct cfi_reader *reader, size_t offset)
{
    uintptr_t address = reader->image->unwind_index + offset;
    const void *copy = address % sizeof(int32_t) ? NULL : copy_of(reader, address);
    int32_t value = 0;
    if (copy)
        memcpy(&value, copy, sizeof value);
    return value;
}

static uintptr_t function_start(struct cfi_reader *reader, size_t function)
{
    return reader->image->unwind_index +
           (uintptr_t)index_value(reader, INDEX_ENTRIES_OFFSET + function * INDEX_ENTRY_BYTES);
}

static void read_functions(struct cfi_reader *reader)
{
    const struct image *image = reader->image;
    if (!image->unwind_index || index_value(reader, 0) != INDEX_SIGNATURE)
        return;
    size_t count = MIN((uint32_t)index_value(reader, INDEX_COUNT_OFFSET),
                       (image->end - image->unwind_index) / INDEX_ENTRY_BYTES);
    size_t first = 0;
    for (size_t after = count; after - first > 1;) {
        size_t middle = (first + after) / 2;
        if (function_start(reader, middle) <= reader->start)
            first = middle;
        else
            after = middle;
    }
    for (size_t function = first; function < count && !reader->failed; function++) {
        reader->probe.pc = function_start(reader, function);
        if (reader->probe.pc >= reader->end)
            break;
        reader->index_entry =
            image->unwind_index + INDEX_ENTRIES_OFFSET + function * INDEX_ENTRY_BYTES;
        reader->reads_left = MAX_READS_PER_FUNCTION;
        unw_cursor_t cursor;
        if (unw_init_remote(&cursor, reader->space, reader) == 0)
            unw_reg_states_iterate(&cursor, add_state, reader);
    }
}

const struct cfi_row *cfi_read(struct cfi_reader *reader, const struct image *image,
                               uintptr_t start, uintptr_t end, size_t *count)
{
    reader->image = image;
    reader->start = start;
    reader->end = end;
    memset(reader->page_addresses, 0xff, sizeof reader->page_addresses);
    if (reader->known_states.count > MAX_KNOWN_STATES)
        map_free(&reader->known_states);
    reader->rows.count = 0;
    reader->failed = !array_push(&reader->rows, (struct cfi_row){start, RULE_NONE});
    if (!reader->failed)
        read_functions(reader);
    *count = reader->rows.count;
    return reader->failed ? NULL : reader->rows.items;
}
