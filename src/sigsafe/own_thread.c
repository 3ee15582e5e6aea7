#include "sigsafe/own_thread.h"

_Thread_local bool is_own_thread;
