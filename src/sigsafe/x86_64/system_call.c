#include "sigsafe/x86_64/system_call.h"

#include "sigsafe/stack_view.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>

enum {
    SYSCALL_BYTES = 2,
    MOV_EAX = 0xb8,
    MOV_EDI = 0xbf,
    LOOK_BACK_BYTES = 56,
    MAX_CALL_NUMBER = 1024,
    SHARED_ROUTINE_WORDS = 16,
    LIBC_BYTES = 4 << 20
};

static bool is_syscall_at(uintptr_t pc)
{
    return memcmp((const void *)pc, "\x0f\x05", SYSCALL_BYTES) == 0;
}

enum call_state system_call_state(const ucontext_t *context)
{
    /* The instruction leaves its return address in rcx, and the flags in r11. */
    const greg_t *saved = context->uc_mcontext.gregs;
    uintptr_t pc = saved[REG_RIP], after = saved[REG_RCX];
    if ((after != pc && after != pc + SYSCALL_BYTES) || saved[REG_R11] != saved[REG_EFL] ||
        !is_syscall_at(after - SYSCALL_BYTES))
        return CALL_NONE;
    if (after != pc)
        return CALL_RESTARTING;
    return saved[REG_RAX] == -EINTR ? CALL_INTERRUPTED : CALL_RETURNED;
}

static bool is_among(const short *numbers, int32_t number)
{
    while (*numbers >= 0 && *numbers != number)
        numbers++;
    return *numbers >= 0;
}

/* The constant of the nearest `mov REGISTER, constant` before `end`, or -1. */
static long constant_before(const uint8_t *end, uint8_t opcode, const short *numbers)
{
    for (const uint8_t *at = end - 5; at >= end - LOOK_BACK_BYTES; at--) {
        int32_t constant;
        memcpy(&constant, at + 1, sizeof constant);
        /* 0 and 1 are loaded for many reasons, so they count only right before the call. */
        if (at[0] == opcode && at[-1] != 0x41 && (uint32_t)constant < MAX_CALL_NUMBER)
            return is_among(numbers, constant) && (constant > 1 || at == end - 5) ? constant : -1;
        if (is_syscall_at((uintptr_t)at + 3))
            break;
    }
    return -1;
}

static bool can_look_back(uintptr_t end)
{
    return memory_is_readable(end - LOOK_BACK_BYTES - 8) && memory_is_readable(end - 8);
}

/* From 2.41, glibc makes every wait in one routine. Its caller was passed the number as the one
 * argument on the stack, which lies just above a return address into libc. */
static long number_on_stack(uintptr_t pc, const uintptr_t *stack, const short *numbers)
{
    for (int slot = 3;
         slot < SHARED_ROUTINE_WORDS && memory_is_readable((uintptr_t)&stack[slot + 1]); slot++)
        if (stack[slot] - pc + LIBC_BYTES < 2 * (uintptr_t)LIBC_BYTES &&
            stack[slot + 1] < MAX_CALL_NUMBER)
            return is_among(numbers, (int32_t)stack[slot + 1]) ? (long)stack[slot + 1] : -1;
    return -1;
}

/* After `mov eax, REGISTER`, which ends at `end`. The call leaves all but rcx and r11 alone. */
static long number_in_register(const uint8_t *end, const greg_t *saved, const short *numbers)
{
    static const uint8_t registers[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                        REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                        REG_R12, REG_R13, REG_R14, REG_R15};
    int source = end[-1] >> 3 & 7;
    uint8_t prefix = end[-3] & 0xf7; /* with either width */
    if (prefix == 0x44) {
        /* That byte may be the end of the instruction before, so only one reading may fit. */
        if ((uint32_t)saved[registers[source]] < MAX_CALL_NUMBER)
            return -1;
        source += 8;
    } else if (prefix > 0x40 && prefix < 0x48) {
        return -1;
    }
    int32_t number = (int32_t)saved[registers[source]];
    bool is_kept = registers[source] != REG_RCX && registers[source] != REG_R11;
    return is_kept && is_among(numbers, number) ? number : -1;
}

static long number_before(const uint8_t *instruction, const greg_t *saved, const short *numbers)
{
    uintptr_t sp = saved[REG_RSP];
    if (!can_look_back((uintptr_t)instruction))
        return -1;
    if (memcmp(instruction - 2, "\x31\xc0", 2) == 0) /* xor eax, eax */
        return is_among(numbers, SYS_read) ? SYS_read : -1;
    if (memcmp(instruction - 5, "\x4c\x89\x5c\x24\x08\x0f\x05\xc3", 8) ==
        0) /* mov [rsp + 8], r11 */
        return number_on_stack((uintptr_t)instruction, (const uintptr_t *)sp, numbers);
    if (memcmp(instruction - 5, "\x48\x8b\x44\x24", 4) == 0 &&
        instruction[-1] < 0x80) { /* mov rax, [rsp + d] */
        int32_t number = *(const int32_t *)(sp + instruction[-1]);
        return is_among(numbers, number) ? number : -1;
    }
    /* libc's syscall() ends with `mov r9, [rsp + 8]`, and has the number from its caller. */
    if (memcmp(instruction - 5, "\x4c\x8b\x4c\x24\x08", 5) == 0 &&
        memcmp(instruction - 23, "\x48\x89\xf8", 3) == 0) {
        uintptr_t caller = *(const uintptr_t *)sp;
        return can_look_back(caller) ? constant_before((const uint8_t *)caller, MOV_EDI, numbers)
                                     : -1;
    }
    bool is_from_register = instruction[-2] == 0x89 && (instruction[-1] & 0xc7) == 0xc0;
    return is_from_register ? number_in_register(instruction, saved, numbers)
                            : constant_before(instruction, MOV_EAX, numbers);
}

bool system_call_identify(const ucontext_t *context, const short *numbers, struct system_call *call)
{
    const greg_t *saved = context->uc_mcontext.gregs;
    *call = (struct system_call){
        number_before((const uint8_t *)saved[REG_RIP] - SYSCALL_BYTES, saved, numbers),
        {saved[REG_RDI], saved[REG_RSI], saved[REG_RDX], saved[REG_R10], saved[REG_R8],
         saved[REG_R9]}};
    return call->number >= 0;
}

void system_call_restart(ucontext_t *context, long number)
{
    context->uc_mcontext.gregs[REG_RIP] -= SYSCALL_BYTES;
    context->uc_mcontext.gregs[REG_RAX] = number;
}
