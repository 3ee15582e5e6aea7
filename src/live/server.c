#include "live/server.h"

#include "base/time.h"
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
    HTTP_MISDIRECTED = 421
};

struct server {
    const struct server_settings *settings;
    struct options options;
    struct target target;
    struct event_base *base;
    struct feed *feed; /* NULL while there is no JVM */
    struct event *readable;
    struct metrics *metrics;
    struct profile *pages[2]; /* the older first */
    size_t notices_shown;
    uint64_t seconds;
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
    server->notices_shown = 0;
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
}

static void on_readable(evutil_socket_t socket, short what, void *context)
{
    (void)socket, (void)what;
    struct server *server = context;
    struct error error = {"the JVM has ended"};
    enum feed_state state = feed_read(server->feed, &error);
    const struct texts *notices = &server->pages[0]->notices;
    while (server->notices_shown < notices->count)
        text_print(stderr, "sampler: ", notices->items[server->notices_shown++], "\n");
    if (state == FEED_OPEN)
        return;
    report("%s", error.message);
    text_print(stderr, "sampler: waiting for a JVM called ", server->target.name, "\n");
    disconnect(server);
}

static bool connect_to(struct server *server, const struct target *target, struct error *error)
{
    server->feed = feed_open(target, &server->options,
                             (struct feed_user){begin_profiles, end_profiles, server}, error);
    if (!server->feed)
        return false;
    server->target = *target;
    server->readable =
        event_new(server->base, server->feed->socket, EV_READ | EV_PERSIST, on_readable, server);
    must(server->readable && event_add(server->readable, NULL) == 0);
    char lead[64];
    snprintf(lead, sizeof lead, "sampler: watching %d (", target->pid);
    text_print(stderr, lead, target->name, ")\n");
    return true;
}

/* The JVM's successor has its name and its user, and is the only one that has. */
static void reconnect(struct server *server)
{
    struct error error = {""};
    struct targets all = {0};
    const struct target *found = NULL;
    size_t count = 0;
    targets_list(&all, &error);
    for (const struct target *each = all.items; each && each < all.items + all.count; each++) {
        if (strcmp(each->name, server->target.name) == 0 && each->uid == server->target.uid) {
            found = each;
            count++;
        }
    }
    if (count > 1)
        error_set(&error, "%zu JVMs have that name; give each its own with -Dsampler.name", count);
    if (count == 1)
        connect_to(server, found, &error);
    if (*error.message && strcmp(error.message, server->last_failure.message) != 0)
        report("%s", error.message);
    server->last_failure = error;
    free(all.items);
}

static void on_second(evutil_socket_t socket, short what, void *context)
{
    (void)socket, (void)what;
    struct server *server = context;
    server->seconds++;
    if (!server->feed) {
        reconnect(server);
        return;
    }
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
    } else if (strcmp(path, "/metrics") == 0) {
        http_body_open(&body);
        metrics_write(server->metrics, body.file);
        http_reply(request, HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", &body);
    } else if (strncmp(path, SCRAPE_PATH, strlen(SCRAPE_PATH)) == 0) {
        scrape_begin(request, path + strlen(SCRAPE_PATH), server->feed ? &server->target : NULL,
                     &server->options, server->settings->selection);
    } else if (strcmp(path, "/") != 0) {
        http_refuse(request, HTTP_NOTFOUND, "there are only /, /metrics and " SCRAPE_PATH);
    } else if (!server->feed) {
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
    struct server server = {settings, *settings->options, .base = event_base_new(),
                            .metrics = metrics_new()};
    must(server.base);
    server.options.duration_ns = 0;
    struct http_address address = settings->address;
    struct evhttp *http = http_listen(server.base, &address, error);
    bool runs = http && connect_to(&server, &settings->target, error);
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
    metrics_free(server.metrics);
    event_base_free(server.base);
    return runs;
}
