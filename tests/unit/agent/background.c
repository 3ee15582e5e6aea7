#include "agent/background.h"
#include "support/unit.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

static sem_t go_on;
static atomic_int finished;

static void *note_tid(void *tid)
{
    *(long *)tid = syscall(SYS_gettid);
    return NULL;
}

static void *note_mask(void *mask)
{
    pthread_sigmask(SIG_BLOCK, NULL, mask);
    return NULL;
}

static void *wait_for_turn(void *unused)
{
    sem_wait(&go_on);
    finished++;
    return unused;
}

static void run_job(const char *name, void *(*job)(void *), void *argument)
{
    struct error error;
    ck_assert(background_start(name, job, argument, &error));
    background_await(name);
}

TEST(jobs_of_one_name_share_a_thread)
{
    long first = 0, other = 0, again = 0;
    run_job("one", note_tid, &first);
    run_job("other", note_tid, &other);
    run_job("one", note_tid, &again);
    ck_assert_int_eq(again, first);
    ck_assert_int_ne(other, first);
}

TEST(jobs_do_not_wait_for_each_other)
{
    struct error error;
    sem_init(&go_on, 0, 0);
    for (int round = 1; round <= 20; round++) {
        for (int i = 0; i < 10; i++)
            ck_assert(background_start("many", wait_for_turn, NULL, &error));
        for (int i = 0; i < 10; i++)
            sem_post(&go_on);
        background_await("many");
        ck_assert_int_eq(finished, 10L * round);
    }
}

TEST(threads_take_samples_but_not_the_signals_of_the_process)
{
    sigset_t mask;
    run_job("mask", note_mask, &mask);
    ck_assert(sigismember(&mask, SIGTERM));
    ck_assert(!sigismember(&mask, SIGPROF));
    ck_assert(!sigismember(&mask, SIGVTALRM));
}
