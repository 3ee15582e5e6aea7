#include "output/html_page.h"

#include "model/memory.h"
#include "output/text.h"

#include <inttypes.h>
#include <string.h>

/* The build joins the files of page/ into one, which the assembler takes in whole. */
__asm__(".pushsection .rodata\n"
        ".globl page_shell\n"
        ".hidden page_shell\n"
        "page_shell: .incbin \"src/output/page/shell.html\"\n"
        ".byte 0\n"
        ".popsection");
extern const char page_shell[] __attribute__((visibility("hidden")));

enum {
    FIRST_DIGIT = '?',
    DIGIT_BITS = 5,
    DIGIT_GOES_ON = 1 << DIGIT_BITS,
    FLUSH_BYTES = 1 << 17
};

void page_set(json_t *object, const char *key, json_t *value)
{
    must(json_object_set_new(object, key, value) == 0);
}

void page_append(json_t *array, json_t *value)
{
    must(json_array_append_new(array, value) == 0);
}

static void list_begin(struct page *page, struct page_list *list, const char *name, json_t *none)
{
    list->items = json_array();
    page_append(list->items, none);
    page_set(page->data, name, list->items);
}

/* True when the key is new, and the caller must append its item. */
static bool list_find(struct page_list *list, const void *key, size_t size, uint32_t *position)
{
    *position = intern_add(&list->keys, key, size);
    must(*position);
    return *position == json_array_size(list->items);
}

void page_begin(struct page *page, FILE *file)
{
    *page = (struct page){.file = file, .data = json_object()};
    list_begin(page, &page->methods, "methods", json_string(""));
    list_begin(page, &page->threads, "threads", json_pack("[ss]", "unknown thread", ""));
    list_begin(page, &page->labels, "labels", json_array());
    list_begin(page, &page->texts, "texts", json_string(""));
    buffer_text(&page->text, page_shell);
}

/* Without a '<', no name can end the script element or open a comment in it. */
static int append_json(const char *bytes, size_t size, void *context)
{
    struct page *page = context;
    const char *end = bytes + size;
    for (const char *mark; (mark = memchr(bytes, '<', (size_t)(end - bytes))); bytes = mark + 1) {
        buffer_append(&page->text, bytes, (size_t)(mark - bytes));
        buffer_text(&page->text, "\\u003c");
    }
    buffer_append(&page->text, bytes, (size_t)(end - bytes));
    text_drain(&page->text, page->file);
    return 0;
}

void page_end(struct page *page)
{
    buffer_text(&page->text, "<script type=\"application/json\" id=\"profile\">");
    must(json_dump_callback(page->data, append_json, page, JSON_COMPACT) == 0);
    buffer_text(&page->text, "</script>\n<template id=\"end\"></template>\n</body>\n</html>\n");
    text_flush(&page->text, page->file);
    buffer_free(&page->text);
    json_decref(page->data);
    intern_free(&page->methods.keys);
    intern_free(&page->threads.keys);
    intern_free(&page->labels.keys);
    intern_free(&page->texts.keys);
}

void page_table_begin(struct page *page, const char *prefix, const char *name)
{
    buffer_printf(&page->text, "<script type=\"text/plain\" id=\"data-%s%s%s\">",
                  prefix ? prefix : "", prefix ? "-" : "", name);
    memset(page->last_row, 0, sizeof page->last_row);
}

/* Five bits to a character, lowest first. The characters run from '?' to '~', so none needs an
 * escape. */
void page_table_number(struct page *page, uint64_t number)
{
    for (; number >= DIGIT_GOES_ON; number >>= DIGIT_BITS)
        buffer_byte(&page->text, (uint8_t)(FIRST_DIGIT + DIGIT_GOES_ON + number % DIGIT_GOES_ON));
    buffer_byte(&page->text, (uint8_t)(FIRST_DIGIT + number));
    if (page->text.size >= FLUSH_BYTES)
        text_flush(&page->text, page->file);
}

/* Each number is written as its difference from the one above it, zigzagged. */
void page_table_row(struct page *page, const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        page_table_number(page,
                          zigzag((int64_t)((uint64_t)numbers[i] - (uint64_t)page->last_row[i])));
        page->last_row[i] = numbers[i];
    }
}

void page_table_end(struct page *page)
{
    buffer_text(&page->text, "</script>\n");
}

uint32_t page_text(struct page *page, const char *text)
{
    uint32_t position = 0;
    if (*text && list_find(&page->texts, text, strlen(text), &position))
        page_append(page->texts.items, json_string(text));
    return position;
}

/* An item is a name, and a key that stays the same when the thread is renamed. */
uint32_t page_thread(struct page *page, const struct catalog *catalog, uint32_t thread)
{
    uint32_t position = 0;
    if (thread && list_find(&page->threads, &thread, sizeof thread, &position)) {
        const struct thread_identity *identity = catalog_thread(catalog, thread);
        json_t *key = json_sprintf("%" PRIu32 "/%" PRIu64, identity->tid, identity->java_id);
        page_append(page->threads.items, json_pack("[so]", thread_name(catalog, thread), key));
    }
    return position;
}

uint32_t page_labels(struct page *page, const struct catalog *catalog, uint32_t labels)
{
    uint32_t position = 0;
    if (labels && list_find(&page->labels, &labels, sizeof labels, &position)) {
        size_t count;
        const struct label *all = catalog_labels(catalog, labels, &count);
        json_t *pairs = json_array();
        for (size_t i = 0; i < count; i++)
            page_append(pairs, json_pack("[ss]", all[i].key, all[i].value));
        page_append(page->labels.items, pairs);
    }
    return position;
}

void page_write_functions(struct page *page, const struct functions *functions)
{
    page_table_begin(page, NULL, "frames");
    page_table_add(page, 0, FRAME_MARKER, 0, 0);
    for (uint32_t id = 1; id < functions->list.count; id++) {
        const struct function *function = function_at(functions, id);
        uint32_t method;
        if (list_find(&page->methods, &function->name, sizeof function->name, &method))
            page_append(page->methods.items, json_string(function->name));
        page_table_add(page, method, function->kind, function->line,
                       page_text(page, function->file));
    }
    page_table_end(page);
}
