#include "agent/native/image.h"

#include "base/varint.h"
#include "sigsafe/stack_view.h"

#include <string.h>
#include <sys/param.h>
#include <xxhash.h>

struct page_request {
    const struct image *image;
    uintptr_t address;
    uint8_t *out;
    size_t size;
    enum image_read result;
};

bool build_id_find(struct build_id *id, const void *notes, size_t size)
{
    struct cursor cursor = cursor_over(notes, size);
    const uint8_t *header;
    while ((header = cursor_take(&cursor, sizeof(Elf64_Nhdr)))) {
        Elf64_Nhdr note;
        memcpy(&note, header, sizeof note);
        const uint8_t *owner = cursor_take(&cursor, roundup((size_t)note.n_namesz, 4));
        const uint8_t *content = cursor_take(&cursor, roundup((size_t)note.n_descsz, 4));
        if (owner && content && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
            !memcmp(owner, "GNU", sizeof "GNU") && note.n_descsz <= BUILD_ID_MAX_BYTES) {
            id->size = (uint8_t)note.n_descsz;
            memcpy(id->bytes, content, id->size);
            return true;
        }
    }
    return false;
}

/* For at most a page. A mapped file that has been cut short would raise SIGBUS. */
static bool is_readable(uintptr_t address, size_t size)
{
    uintptr_t first = address / IMAGE_PAGE_BYTES;
    uintptr_t last = (address + size - 1) / IMAGE_PAGE_BYTES;
    return memory_is_readable(first * IMAGE_PAGE_BYTES) &&
           (last == first || memory_is_readable(last * IMAGE_PAGE_BYTES));
}

static void describe_load(struct image *image, const Elf64_Phdr *segment, uintptr_t start)
{
    if (!image->end) {
        image->start = start;
        size_t size = MIN(segment->p_filesz, IMAGE_PAGE_BYTES);
        if (size && !(segment->p_flags & PF_W) && is_readable(start, size)) {
            image->head_size = size;
            image->head_hash = XXH3_64bits((const void *)start, size);
        }
    }
    image->end = start + segment->p_memsz;
    if (segment->p_flags & PF_X) {
        image->code_start = image->code_end ? image->code_start : start;
        image->code_end = image->end;
    }
}

bool image_describe(struct image *image, const struct dl_phdr_info *info)
{
    *image = (struct image){.bias = info->dlpi_addr, .unloads_before = info->dlpi_subs};
    if (!is_readable((uintptr_t)info->dlpi_phdr, info->dlpi_phnum * sizeof(Elf64_Phdr)))
        return false;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t start = image->bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD)
            describe_load(image, segment, start);
        else if (segment->p_type == PT_GNU_EH_FRAME)
            image->unwind_index = start;
        else if (segment->p_type == PT_DYNAMIC)
            image->dynamic = start;
        else if (segment->p_type == PT_NOTE && segment->p_filesz <= IMAGE_PAGE_BYTES &&
                 is_readable(start, segment->p_filesz))
            build_id_find(&image->build_id, (const void *)start, segment->p_filesz);
    }
    return image->code_end > image->code_start;
}

bool image_equals(const struct image *one, const struct image *other)
{
    return one->bias == other->bias && one->end == other->end && one->head_hash == other->head_hash;
}

/* Whole pages are copied, the gaps that AddressSanitizer keeps between variables included. */
__attribute__((no_sanitize("address"))) static void
copy_page_part(const struct page_request *request)
{
    const volatile uint8_t *from = (const volatile uint8_t *)request->address;
    size_t done = 0;
    for (; request->address % 8 == 0 && done + 8 <= request->size; done += 8) {
        uint64_t word = *(const volatile uint64_t *)(from + done);
        memcpy(request->out + done, &word, sizeof word);
    }
    for (; done < request->size; done++)
        request->out[done] = from[done];
}

static int serve_request(struct dl_phdr_info *info, size_t info_size, void *context)
{
    (void)info_size;
    struct page_request *request = context;
    struct image now;
    if (info->dlpi_subs != request->image->unloads_before &&
        (info->dlpi_addr != request->image->bias || !image_describe(&now, info) ||
         !image_equals(&now, request->image)))
        return 0;
    request->result = is_readable(request->address, 1) ? IMAGE_READ : IMAGE_UNREADABLE;
    if (request->result == IMAGE_READ)
        copy_page_part(request);
    return 1;
}

enum image_read image_read(const struct image *image, uintptr_t address, void *out, size_t size)
{
    uintptr_t end = roundup(image->end, IMAGE_PAGE_BYTES);
    if (address < image->start - image->start % IMAGE_PAGE_BYTES || address > end ||
        size > end - address)
        return IMAGE_UNREADABLE;
    for (size_t done = 0; done < size;) {
        struct page_request request = {
            .image = image,
            .address = address + done,
            .out = (uint8_t *)out + done,
            .size = MIN(size - done, IMAGE_PAGE_BYTES - (address + done) % IMAGE_PAGE_BYTES),
            .result = IMAGE_GONE};
        dl_iterate_phdr(serve_request, &request);
        if (request.result != IMAGE_READ)
            return request.result;
        done += request.size;
    }
    return IMAGE_READ;
}
