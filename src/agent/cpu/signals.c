#include "agent/cpu/signals.h"

#include "agent/jvm/jvm.h"
#include "base/array.h"
#include "sigsafe/handler.h"

enum {
    /* From here on, Flight Recorder's CPU-time sampler refuses to start unless SIGPROF is free. */
    FIRST_VERSION_WITH_OWN_SIGPROF = 25
};

typedef void handler_function(int, siginfo_t *, void *);

static bool install(int signal, handler_function *handler, struct sigaction *previous)
{
    /* SA_ONSTACK is for Go's threads, whose own stacks are tiny. Faults stay unblocked, because
     * AsyncGetCallTrace takes them on purpose. */
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGSEGV);
    sigdelset(&action.sa_mask, SIGBUS);
    sigdelset(&action.sa_mask, SIGILL);
    sigdelset(&action.sa_mask, SIGFPE);
    return sigaction(signal, &action, previous) == 0;
}

static bool claim(int signal)
{
    struct sigaction current;
    if (sigaction(signal, NULL, &current))
        return false;
    if (current.sa_handler == SIG_DFL || current.sa_handler == SIG_IGN)
        return install(signal, handler_on_timer, NULL);
    return current.sa_sigaction == handler_on_timer;
}

int signals_claim(void)
{
    static const int candidates[] = {SIGPROF, SIGVTALRM, SIGSTKFLT, SIGPWR};
    static int claimed;
    if (claimed && claim(claimed))
        return claimed;
    for (size_t i = jvm.version >= FIRST_VERSION_WITH_OWN_SIGPROF; i < COUNT_OF(candidates); i++)
        if (claim(candidates[i]))
            return claimed = candidates[i];
    return claimed = 0;
}

bool signals_claim_trap(void)
{
    static bool claimed;
    if (!claimed)
        claimed = install(SIGTRAP, handler_on_trap, &handler_previous_trap);
    return claimed;
}
