#include "sigsafe/x86_64/prologue.h"

#include "sigsafe/code_cache.h"
#include "sigsafe/x86_64/frame.h"

#include <string.h>

enum {
    PUSH_RBP = 0x55,
    POP_RBP = 0x5d,
    RET = 0xc3,
    ADD_RSP = 0xc4,
    SUB_RSP = 0xec,
    MAX_EPILOGUE_BYTES = 32
};

/* The length of `add rsp, amount` or `sub rsp, amount` at `code`, or 0. */
static int rsp_change_length(const uint8_t *code, uint8_t operation, int32_t amount)
{
    if (code[0] != 0x48 || code[2] != operation)
        return 0;
    if (code[1] == 0x83)
        return (int8_t)code[3] == amount ? 4 : 0;
    return code[1] == 0x81 && memcmp(code + 3, &amount, sizeof amount) == 0 ? 7 : 0;
}

/* Either `push rbp; [mov rbp, rsp;] sub rsp, N` or `sub rsp, N + 8; mov [rsp + N], rbp`. */
static int32_t words_in_prologue(const uint8_t *start, const uint8_t *end, const uint8_t *pc,
                                 int32_t frame_words, bool *fp_is_saved)
{
    int32_t locals = (frame_words - 2) * WORD_BYTES;
    *fp_is_saved = false;
    for (const uint8_t *at = start; at < end; at++) {
        if (rsp_change_length(at, SUB_RSP, locals + WORD_BYTES))
            return pc > at ? frame_words : 1;
        if (*at != PUSH_RBP)
            continue;
        const uint8_t *next = at + 1;
        if (next[0] == 0x48 && (next[1] == 0x8b || next[1] == 0x89))
            next += 3;
        if (locals == 0 || rsp_change_length(next, SUB_RSP, locals)) {
            *fp_is_saved = pc > at;
            return pc > next ? frame_words : 1 + (pc > at);
        }
    }
    return 1;
}

/* The length of one of the instructions that stand between `pop rbp` and `ret`, or 0. */
static int return_poll_length(const uint8_t *code)
{
    if (code[0] == 0x85 && code[1] == 0x05) /* test [rip + d], eax */
        return 6;
    if (code[0] == 0x41 && code[1] == 0x85) /* test [r10], eax */
        return 3;
    if (code[0] == 0x49 && code[1] == 0xba) /* mov r10, imm64 */
        return 10;
    if (code[0] == 0x0f && (code[1] & 0xf0) == 0x80) /* jcc */
        return 6;
    if (code[0] == 0xc5 && code[1] == 0xf8 && code[2] == 0x77) /* vzeroupper */
        return 3;
    bool loads_or_compares = (code[0] & 0xfb) == 0x49 && (code[1] == 0x8b || code[1] == 0x3b);
    if (loads_or_compares && (code[2] & 7) == 7) /* from [r15 + d] */
        return code[2] >> 6 == 2 ? 7 : 3 + (code[2] >> 6);
    return 0;
}

static bool is_in_return_poll(const uint8_t *after_pop, const uint8_t *pc)
{
    for (int length; after_pop < pc && (length = return_poll_length(after_pop));)
        after_pop += length;
    return after_pop == pc;
}

/* `add rsp, N; pop rbp; poll; ret` */
static int32_t words_near_epilogue(const uint8_t *start, const uint8_t *pc, int32_t frame_words)
{
    int32_t locals = (frame_words - 2) * WORD_BYTES;
    if (*pc == RET)
        return 1;
    for (const uint8_t *pop = pc; pop >= start + 7 && pc - pop < MAX_EPILOGUE_BYTES; pop--) {
        if (*pop == POP_RBP && (locals == 0 || rsp_change_length(pop - 4, ADD_RSP, locals) == 4 ||
                                rsp_change_length(pop - 7, ADD_RSP, locals) == 7))
            return pop == pc ? 2 : is_in_return_poll(pop + 1, pc) ? 1 : frame_words;
    }
    return frame_words;
}

int32_t prologue_frame_words(uintptr_t blob, uintptr_t pc, bool *fp_is_saved)
{
    int32_t frame_words = blob_frame_words(blob);
    int complete = short_at(blob, jvm_layout.blob.frame_complete);
    uintptr_t start = blob_place(blob, jvm_layout.blob.code);
    *fp_is_saved = false;
    if (frame_words < 2 || complete < 0 || start > pc ||
        !code_is_readable(start, (pc > start + complete ? pc - start : (size_t)complete) + 16))
        return 1;
    if (pc < start + complete)
        return words_in_prologue((const uint8_t *)start, (const uint8_t *)start + complete,
                                 (const uint8_t *)pc, frame_words, fp_is_saved);
    int32_t words = words_near_epilogue((const uint8_t *)start, (const uint8_t *)pc, frame_words);
    *fp_is_saved = words > 1;
    return words;
}

bool follows_call(uintptr_t pc)
{
    if (!in_code_cache(pc) || !code_is_readable(pc - 8, 8))
        return false;
    const uint8_t *code = (const uint8_t *)pc;
    if (code[-5] == 0xe8)
        return true;
    for (int length = 2; length <= 7; length++)
        if (code[-length] == 0xff && (code[1 - length] & 0x38) == 0x10)
            return true;
    return false;
}
