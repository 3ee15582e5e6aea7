#include "support/unit.h"

#include "sigsafe/x86_64/system_call.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>

#define CODE(bytes) bytes, sizeof(bytes) - 1

static const short waits[] = {SYS_read, SYS_write, SYS_poll, SYS_futex, -1};

/* Each row's code is followed by `syscall; ret`. */
static const struct {
    const char *code;
    size_t size;
    long number;
} sites[] = {
    {CODE("\xb8\x07\0\0\0"), SYS_poll},              /* mov eax, 7 */
    {CODE("\xb8\xca\0\0\0\x4c\x89\xe7"), SYS_futex}, /* then mov rdi, r12 */
    {CODE("\x31\xc0"), SYS_read},                    /* xor eax, eax */
    {CODE("\x48\x8b\x44\x24\x38"), SYS_poll},        /* mov rax, [rsp + 56] */
    {CODE("\x4c\x89\x5c\x24\x08"), SYS_poll},        /* glibc 2.41 */
    {CODE("\xb8\x07\0\0\0\xc3\xb8\x10\0\0\0"), -1},  /* an ioctl, after other code */
    {CODE("\xb8\x01\0\0\0\xc3\x4c\x89\xe7"), -1},    /* some function's `return 1` */
    {CODE("\xb8\x07\0\0\0\x44\x89\xc8"), -1},        /* mov eax, r9d: an ioctl */
    {CODE("\x89\xd8"), SYS_futex},                   /* mov eax, ebx */
    {CODE("\x4c\x89\xe0"), SYS_poll},                /* mov rax, r12 */
    {CODE("\x44\x89\xf0"), -1},                      /* from r14d, or from esi after a byte 44 */
    {CODE("\x41\x89\xd8"), -1},                      /* mov r8d, ebx */
    {CODE("\xb8\x07\0\0\0\x0f\x05\x4c\x89\xe7\x4c\x89\xe7"), -1}, /* an earlier call's number */
};

TEST_LOOP(an_interrupted_call_is_identified_only_when_the_code_says_which,
          sizeof sites / sizeof *sites)
{
    static uint8_t text[256];
    uint8_t *call = text + 128;
    memset(text, 0x90, sizeof text);
    memcpy(call - sites[_i].size, sites[_i].code, sites[_i].size);
    memcpy(call, (const uint8_t[]){0x0f, 0x05, 0xc3}, 3);
    uintptr_t stack[16] = {(uintptr_t)text, [6] = (uintptr_t)text + 9, [7] = SYS_poll};

    ucontext_t context = {0};
    greg_t *saved = context.uc_mcontext.gregs;
    saved[REG_RIP] = saved[REG_RCX] = (greg_t)call + 2;
    saved[REG_RSP] = (greg_t)stack;
    saved[REG_R9] = saved[REG_RSI] = SYS_ioctl;
    saved[REG_RBX] = SYS_futex;
    saved[REG_R12] = saved[REG_R14] = SYS_poll;
    saved[REG_RAX] = -EINTR;
    ck_assert_int_eq(system_call_state(&context), CALL_INTERRUPTED);
    struct system_call found;
    ck_assert_int_eq(system_call_identify(&context, waits, &found), sites[_i].number >= 0);
    ck_assert_int_eq(found.number, sites[_i].number);

    system_call_restart(&context, SYS_poll);
    ck_assert_int_eq(system_call_state(&context), CALL_RESTARTING);
}
