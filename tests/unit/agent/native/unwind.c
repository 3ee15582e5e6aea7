#include "agent/native/native.h"
#include "base/random.h"
#include "sigsafe/postponed.h"
#include "sigsafe/walk.h"
#include "support/native_walk.h"
#include "support/unit.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#define FIRST_CHAIN "frameless_call;first_wide;first_realigned;first_variable;"
#define OTHER_CHAIN "frameless_call;other_wide;other_realigned;other_variable;"
#define READS_RAW_STACK __attribute__((no_sanitize("address")))

enum {
    TRAP_FLAG = 0x100,
    MAX_INSTRUCTION_BYTES = 15
};

static struct native_walk walk;

__attribute__((noinline)) static void walk_here(void)
{
    ucontext_t context;
    getcontext(&context);
    native_walk_from(&walk, &context, false);
}

/* Rules arrive in the background, and names once a round has passed without doubt. */
static void wait_for_stack(const struct frameless *library, void (*leaf)(void), const char *part)
{
    for (int tries = 0; tries < 3000; tries++) {
        library->call(leaf);
        if (walk.end == NATIVE_ROOT && strstr(native_walk_text(&walk), part))
            return;
        native_next_round();
    }
    ck_abort_msg("no root, or no %s, in %s", part, native_walk_text(&walk));
}

TEST(library_loaded_later_is_walked_to_the_main_threads_root)
{
    native_start();
    struct frameless library = frameless_open(fixture_library("frameless"));
    wait_for_stack(&library, walk_here, FIRST_CHAIN "walk_here");
    ck_assert_str_eq(native_name(walk.addresses[walk.count - 1]), "_start");
    native_stop();
}

static struct raw_stack taken;

__attribute__((noinline)) static void take_here(void)
{
    static uint64_t words[2 * POSTPONED_STACK_WORDS];
    ucontext_t context;
    getcontext(&context);
    taken = walk_interrupted(&context, words, COUNT_OF(walk.addresses) - 1);
}

TEST(the_very_first_walk_is_finished_later)
{
    struct frameless library = frameless_open(fixture_library("frameless"));
    native_start();
    library.call(take_here);
    ck_assert(is_postponed(taken));
    struct raw_stack whole = native_finish(taken, COUNT_OF(walk.addresses) - 1);
    for (walk.count = 0; walk.count < whole.count; walk.count++)
        walk.addresses[walk.count] = raw_payload(whole.words[walk.count]);
    const char *text = native_walk_text(&walk);
    ck_assert_msg(strstr(text, FIRST_CHAIN "take_here"), "%s", text);
    ck_assert_str_eq(native_name(walk.addresses[walk.count - 1]), "_start");
    native_stop();
}

static void *walk_on_thread(void *library)
{
    wait_for_stack(library, walk_here, "walk_on_thread;");
    return NULL;
}

TEST(other_threads_have_a_root)
{
    native_start();
    struct frameless library = frameless_open(fixture_library("frameless"));
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, walk_on_thread, &library), 0);
    pthread_join(thread, NULL);
    ck_assert_ptr_nonnull(strstr(native_walk_text(&walk), FIRST_CHAIN));
    native_stop();
}

static void walk_in_handler(int signal)
{
    (void)signal;
    walk_here();
}

static void raise_signal(void)
{
    (void)raise(SIGUSR1);
}

TEST(signal_trampoline_leads_to_the_interrupted_code)
{
    native_start();
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = walk_in_handler}, NULL);
    struct frameless library = frameless_open(fixture_library("frameless"));
    wait_for_stack(&library, raise_signal, FIRST_CHAIN);
    native_stop();
}

TEST(library_at_a_reused_address_gets_its_own_rules_and_names)
{
    native_start();
    for (int turn = 0; turn < 6; turn++) {
        struct frameless library =
            frameless_open(fixture_library(turn % 2 ? "frameless_twin" : "frameless"));
        wait_for_stack(&library, walk_here, turn % 2 ? OTHER_CHAIN : FIRST_CHAIN);
        dlclose(library.handle);
    }
    native_stop();
}

/* Single-stepping checks the walk at every instruction against the calls that really happened. */
static struct {
    volatile bool wanted;
    struct call {
        uintptr_t slot, address;
    } calls[32];
    size_t depth;
    uintptr_t last_pc, last_sp;
    size_t steps, wrong_steps, excused;
    uintptr_t stuck[12];
    struct native_walk wrong;
} stepping;

READS_RAW_STACK static void check_step(int signal, siginfo_t *info, void *argument)
{
    (void)signal;
    (void)info;
    ucontext_t *context = argument;
    greg_t *registers = context->uc_mcontext.gregs;
    registers[REG_EFL] = (registers[REG_EFL] & ~TRAP_FLAG) | (stepping.wanted ? TRAP_FLAG : 0);
    uintptr_t sp = registers[REG_RSP];
    uintptr_t top = *(uintptr_t *)sp;
    while (stepping.depth && stepping.calls[stepping.depth - 1].slot < sp)
        stepping.depth--;
    if (sp == stepping.last_sp - 8 && top - stepping.last_pc - 1 < MAX_INSTRUCTION_BYTES)
        stepping.calls[stepping.depth++] = (struct call){sp, top - 1};
    stepping.last_pc = registers[REG_RIP];
    stepping.last_sp = sp;

    native_walk_from(&walk, context, true);
    /* While it realigns the stack, a function keeps its CFA in a register that walks lack. */
    if (walk.end == NATIVE_STUCK && walk.count == 1 &&
        stepping.excused < COUNT_OF(stepping.stuck)) {
        stepping.stuck[stepping.excused++] = walk.addresses[0]; /* naming it here could deadlock */
        return;
    }
    bool right = walk.end == NATIVE_ROOT && walk.count > stepping.depth;
    for (size_t i = 0; right && i < stepping.depth; i++)
        right = walk.addresses[stepping.depth - i] == stepping.calls[i].address;
    stepping.steps++;
    stepping.wrong_steps += !right;
    if (!right)
        stepping.wrong = walk;
}

READS_RAW_STACK static void check_every_step(void (*run)(int), size_t least_steps)
{
    struct sigaction action = {.sa_sigaction = check_step, .sa_flags = SA_SIGINFO};
    sigaction(SIGTRAP, &action, NULL);
    run(1);
    for (int tries = 0; tries < 100 && (!tries || stepping.wrong_steps); tries++) {
        stepping.steps = stepping.wrong_steps = stepping.excused = 0;
        stepping.wanted = true;
        __asm__ volatile("int3" ::: "memory");
        run(1);
        stepping.wanted = false;
        native_next_round();
        for (size_t i = 0; i < stepping.excused; i++)
            stepping.wrong_steps += strcmp(native_name(stepping.stuck[i]), "first_realigned") != 0;
    }
    ck_assert_uint_ge(stepping.steps, least_steps);
    ck_assert_msg(!stepping.wrong_steps, "%zu of %zu steps are wrong, as at %s",
                  stepping.wrong_steps, stepping.steps, native_walk_text(&stepping.wrong));
}

TEST(every_instruction_has_its_true_callers)
{
    native_start();
    check_every_step(frameless_open(fixture_library("frameless")).work, 200);
    native_stop();
}

void without_rules(int);
__asm__(".pushsection .text\n"
        "without_rules: push %rbp; mov %rsp, %rbp; push $0; push $0; call 1f; leave; ret\n"
        "1: nop; ret\n"
        ".popsection");

TEST(hand_written_code_without_rules_keeps_its_callers)
{
    native_start();
    check_every_step(without_rules, 9);
    native_stop();
}

TEST_LOOP(garbage_neither_faults_nor_loops, 4)
{
    enum {
        WORDS = 4096
    };
    native_start();
    uintptr_t *words =
        mmap(NULL, 3 * sizeof(uintptr_t[WORDS]), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    words += WORDS;
    ck_assert_int_eq(mprotect(words, sizeof(uintptr_t[WORDS]), PROT_READ | PROT_WRITE), 0);
    uintptr_t code = (uintptr_t)dlsym(RTLD_DEFAULT, "getcontext");
    uint64_t seed = _i;
    for (size_t i = 0; i < WORDS; i++) {
        uintptr_t choices[] = {random_next(&seed), (uintptr_t)&words[random_below(&seed, WORDS)],
                               code + random_below(&seed, 1 << 20)};
        words[i] = choices[random_below(&seed, COUNT_OF(choices))];
    }
    size_t steps = 0;
    for (int i = 0; i < 100000 || steps < 1000; i++) {
        struct registers frame = {words[random_below(&seed, WORDS)],
                                  (uintptr_t)&words[random_below(&seed, WORDS)],
                                  words[random_below(&seed, WORDS)]};
        struct stack_view stack = {.low = (uintptr_t)words, .high = (uintptr_t)(words + WORDS)};
        for (uintptr_t sp = frame.sp; native_step(&frame, i % 2, &stack) == NATIVE_STEPPED;
             sp = frame.sp, steps++)
            ck_assert_uint_gt(frame.sp, sp);
    }
    native_stop();
}

TEST(a_copy_that_claims_more_words_than_the_stack_has_gives_no_frames)
{
    uint64_t words[] = {raw_frame(RAW_NATIVE, 1), raw_frame(RAW_POSTPONED, 0x4f6b2914)};
    uint64_t whole[32];
    uintptr_t wanted;
    ck_assert_uint_eq(postponed_resume((struct raw_stack){words, 2}, whole, 8, &wanted).count, 0);
}
