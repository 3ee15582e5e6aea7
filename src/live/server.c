#include "live/server.h"

#include "base/time.h"
#include "live/lookout.h"
#include "live/metrics.h"
#include "live/scrape.h"
#include "output/html.h"
#include "output/text.h"

#include <event2/event.h>
#include <signal.h>
#include <string.h>

enum {
    GATHER_SECONDS = 5,
    /* The page shows the older of two profiles, which are emptied in turn this often. */
    PAGE_TURN_SECONDS = 60,
    PAGE_REFRESH_MS = 2000,
    MOST_RETRY_SECONDS = 32
};

struct server {
    const struct server_settings *settings;
    struct options options;
    struct lookout lookout;
    struct event_base *base;
    struct feed *feed; /* NULL while there is no JVM */
    struct event *readable;
    struct metrics *metrics;
    struct profile *pages[2]; /* the older first */
    struct intern told;       /* the notices of this JVM that were printed */
    ARRAY(bool) has_missed;   /* by pattern to trace */
    uint64_t seconds, retry_at_seconds, retry_seconds;
    struct error last_failure;
};

static void begin_profiles(void *context, struct feed *feed)
{
    struct server *server = context;
    const struct selection *selection = server->settings->selection;
    metrics_begin(server->metrics, feed, selection);
    for (size_t i = 0; i < COUNT_OF(server->pages); i++)
        server->pages[i] =
            feed_add(feed, profile_new(&feed->catalog, selection, format_html.needs));
}

static void end_profiles(void *context)
{
    metrics_end(((struct server *)context)->metrics);
}

static void disconnect(struct server *server)
{
    if (server->feed)
        event_free(server->readable);
    feed_close(server->feed);
    server->feed = NULL;
    intern_free(&server->told);
    array_free(&server->has_missed);
}

static void tell_notices(struct server *server)
{
    const struct texts *notices = &server->pages[0]->notices;
    for (size_t i = 0; i < notices->count; i++) {
        uint32_t known = intern_count(&server->told);
        if (intern_add(&server->told, notices->items[i], strlen(notices->items[i])) > known)
            text_print(stderr, "sampler: ", notices->items[i], "\n");
    }
}

/* A pattern may be waiting for its class to load, and then that is told too. */
static void tell_misses(struct server *server)
{
    const struct calls *calls = &server->pages[0]->calls;
    array_extend(&server->has_missed, calls->patterns.count);
    for (size_t i = 0; i < calls->patterns.count; i++) {
        const struct traced_pattern *pattern = &calls->patterns.items[i];
        struct buffer news = {0};
        if (!pattern->matched && !server->has_missed.items[i])
            calls_describe_miss(pattern, " so far", &news);
        else if (pattern->matched && server->has_missed.items[i])
            buffer_printf(&news, "trace=%s now matches", pattern->text);
        if (news.size)
            text_print(stderr, "sampler: ", buffer_string(&news), "\n");
        server->has_missed.items[i] = !pattern->matched;
        buffer_free(&news);
    }
}

static void on_readable(evutil_socket_t socket, short what, void *context)
{
    (void)socket, (void)what;
    struct server *server = context;
    struct error error = {"the JVM has ended"};
    enum feed_state state = feed_read(server->feed, &error);
    tell_notices(server);
    if (state == FEED_OPEN)
        return;
    report("%s", error.message);
    text_print(stderr, "sampler: waiting for a JVM called ", server->lookout.last.name, "\n");
    disconnect(server);
}

static bool connect_to(struct server *server, const struct target *target, struct error *error)
{
    server->feed = feed_open(target, &server->options,
                             (struct feed_user){begin_profiles, end_profiles, server}, error);
    if (!server->feed)
        return false;
    lookout_note_watched(&server->lookout, target);
    server->readable =
        event_new(server->base, server->feed->socket, EV_READ | EV_PERSIST, on_readable, server);
    must(server->readable && event_add(server->readable, NULL) == 0);
    char lead[64];
    snprintf(lead, sizeof lead, "sampler: watching %d (", target->pid);
    text_print(stderr, lead, target->name, ")\n");
    return true;
}

/* A JVM that refuses is asked less and less often. */
static void reconnect(struct server *server)
{
    struct error error;
    struct target target;
    bool is_found = lookout_find(&server->lookout, &target, &error);
    if (is_found && connect_to(server, &target, &error))
        error = (struct error){""};
    if (!is_found || server->feed)
        server->retry_seconds = 0;
    else if (server->retry_seconds < MOST_RETRY_SECONDS)
        server->retry_seconds = server->retry_seconds ? 2 * server->retry_seconds : 1;
    server->retry_at_seconds = server->seconds + server->retry_seconds;
    if (*error.message && strcmp(error.message, server->last_failure.message) != 0)
        server->settings->report_failure(&error);
    server->last_failure = error;
}

/* False if there is no point in going on. */
static bool connect_first(struct server *server, struct error *error)
{
    struct target target;
    if (lookout_find(&server->lookout, &target, error))
        return connect_to(server, &target, error);
    if (!lookout_may_wait(&server->lookout))
        return false;
    server->last_failure = *error;
    server->settings->report_failure(error);
    text_print(stderr, "sampler: waiting for a JVM called ", server->lookout.wanted, "\n");
    return true;
}

static void on_second(evutil_socket_t socket, short what, void *context)
{
    (void)socket, (void)what;
    struct server *server = context;
    server->seconds++;
    if (!server->feed) {
        if (server->seconds >= server->retry_at_seconds)
            reconnect(server);
        return;
    }
    tell_misses(server);
    if (server->seconds % GATHER_SECONDS == 0)
        metrics_gather(server->metrics);
    if (server->seconds % PAGE_TURN_SECONDS == 0) {
        struct profile *older = server->pages[0];
        profile_clear(older);
        server->pages[0] = server->pages[1];
        server->pages[1] = older;
    }
}

static void on_request(struct evhttp_request *request, void *context)
{
    struct server *server = context;
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    struct http_body body;
    if (!path ||
        !http_host_is_allowed(evhttp_request_get_host(request), &server->settings->allowed_hosts)) {
        http_refuse(request, HTTP_MISDIRECTED,
                    "this host name is not served; allow it with --allow-host");
    } else if (http_is_congested()) {
        http_refuse(request, HTTP_TOO_MANY, "too many replies are waiting for their readers");
    } else if (strcmp(path, "/metrics") == 0) {
        http_body_open(&body);
        metrics_write(server->metrics, body.file);
        http_reply(request, HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", &body);
    } else if (strncmp(path, SCRAPE_PATH, strlen(SCRAPE_PATH)) == 0) {
        scrape_begin(request, path + strlen(SCRAPE_PATH),
                     server->feed ? &server->lookout.last : NULL, &server->options,
                     server->settings->selection);
    } else if (strcmp(path, "/") != 0) {
        http_refuse(request, HTTP_NOTFOUND, "there are only /, /metrics and " SCRAPE_PATH);
    } else if (!server->feed) {
        evhttp_add_header(evhttp_request_get_output_headers(request), "Refresh", "2");
        http_refuse(request, HTTP_SERVUNAVAIL, "the JVM is not running");
    } else {
        http_body_open(&body);
        html_write(body.file, server->pages[0], PAGE_REFRESH_MS);
        http_reply(request, HTTP_OK, "text/html; charset=utf-8", &body);
    }
}

static void on_interrupt(evutil_socket_t signal, short what, void *base)
{
    (void)signal, (void)what;
    event_base_loopbreak(base);
}

static void serve(struct server *server)
{
    struct event *events[] = {
        event_new(server->base, -1, EV_PERSIST, on_second, server),
        evsignal_new(server->base, SIGINT, on_interrupt, server->base),
        evsignal_new(server->base, SIGTERM, on_interrupt, server->base),
    };
    for (size_t i = 0; i < COUNT_OF(events); i++)
        must(events[i] && event_add(events[i], i ? NULL : &(struct timeval){.tv_sec = 1}) == 0);
    int64_t duration_ns = server->settings->options->duration_ns;
    if (duration_ns)
        event_base_loopexit(server->base, &(struct timeval){duration_ns / SECOND,
                                                            duration_ns % SECOND / MICROSECOND});
    signal(SIGPIPE, SIG_IGN);
    event_base_dispatch(server->base);
    scrape_cancel_all();
    for (size_t i = 0; i < COUNT_OF(events); i++)
        event_free(events[i]);
}

static void ignore_log(int severity, const char *message)
{
    (void)severity, (void)message;
}

bool server_run(const struct server_settings *settings, struct error *error)
{
    event_set_log_callback(ignore_log); /* failures are reported in our own words */
    struct server server = {settings,
                            *settings->options,
                            {.wanted = settings->target},
                            .base = event_base_new(),
                            .metrics = metrics_new()};
    must(server.base);
    server.options.duration_ns = 0;
    struct http_address address = settings->address;
    struct evhttp *http = http_listen(server.base, &address, error);
    bool runs = http && connect_first(&server, error);
    if (runs) {
        bool is_ipv6 = strchr(address.host, ':');
        report("serving http://%s%s%s:%d/", is_ipv6 ? "[" : "", address.host, is_ipv6 ? "]" : "",
               address.port);
        evhttp_set_gencb(http, on_request, &server);
        serve(&server);
    }
    disconnect(&server);
    if (http)
        evhttp_free(http);
    lookout_free(&server.lookout);
    metrics_free(server.metrics);
    event_base_free(server.base);
    return runs;
}
