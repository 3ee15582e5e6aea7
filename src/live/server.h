/* Serves one JVM's metrics, profiles and live page, and finds it again when it is restarted. */
#pragma once

#include "live/feed.h"
#include "live/http.h"

struct server_settings {
    const char *target; /* a pid, or a name, which it waits for */
    const struct options *options;
    const struct selection *selection;
    struct http_address address;
    struct texts allowed_hosts;
    int (*report_failure)(const struct error *error); /* for those that it outlives */
};

/* Runs until it is interrupted, or the options' duration is over. */
bool server_run(const struct server_settings *settings, struct error *error);
