#include "live/scrape.h"

#include "base/time.h"
#include "live/http.h"
#include "output/format.h"
#include "schema/custom.h"

#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/keyvalq_struct.h>
#include <string.h>
#include <sys/socket.h>

enum {
    MAX_SCRAPES = 8,
    MAX_SECONDS = 300,
    GRACE_SECONDS = 15
};

#define CUSTOM_PATH "event/"

/* The names are those of Go's endpoints, which scrapers know. The last one's event is in its path.
 */
static const struct endpoint {
    const char *name, *event, *option, *summary;
    int seconds;
} endpoints[] = {
    {"profile", "cpu", "interval", "CPU time", 30},
    {"wall", "wall", "wall", "elapsed time, on every thread", 10},
    {"allocs", "alloc", "alloc", "allocations", 10},
    {"heap", "live", "live", "objects allocated meanwhile that survived a collection", 10},
    {"mutex", "lock", "lock", "time lost to contended locks", 10},
    {"block", "wait", "lock", "waits on conditions and queues", 10},
    {CUSTOM_PATH "NAME", NULL, NULL, "one of the application's own events", 10},
};

static struct scrape {
    struct evhttp_request *request; /* NULL in a free place */
    struct feed *feed;
    struct event *readable, *overdue, *client;
    struct selection selection;
    char event[CUSTOM_NAME_BYTES];
    const char *events[1];
    struct output output;
} scrapes[MAX_SCRAPES];

static void begin_profile(void *context, struct feed *feed)
{
    struct scrape *scrape = context;
    output_open(&scrape->output, format_named("pprof"), NULL, &feed->catalog, &scrape->selection);
    feed_add(feed, scrape->output.profile);
}

static void end_profile(void *context)
{
    struct scrape *scrape = context;
    scrape->output.profile = NULL; /* the feed frees it */
    output_close(&scrape->output);
}

static void release(struct scrape *scrape)
{
    event_free(scrape->readable);
    event_free(scrape->overdue);
    event_free(scrape->client);
    feed_close(scrape->feed);
    scrape->request = NULL;
}

static void give_up(struct scrape *scrape, const char *why)
{
    http_refuse(scrape->request, HTTP_SERVUNAVAIL, "%s", why);
    release(scrape);
}

static void reply(struct scrape *scrape)
{
    struct error error;
    struct http_body body;
    http_body_open(&body);
    scrape->output.file = body.file;
    bool written = scrape->output.format->finish(&scrape->output, &error);
    if (!written)
        fprintf(body.file, "%s\n", error.message);
    http_reply(scrape->request, written ? HTTP_OK : HTTP_INTERNAL,
               written ? "application/octet-stream" : HTTP_TEXT, &body);
    release(scrape);
}

static void on_ready(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    struct scrape *scrape = context;
    struct error error = {"the JVM did not finish the recording in time"};
    enum feed_state state = what & EV_TIMEOUT ? FEED_FAILED : feed_read(scrape->feed, &error);
    if (state == FEED_ENDED && scrape->feed->closed)
        reply(scrape);
    else if (state != FEED_OPEN)
        give_up(scrape, state == FEED_ENDED ? "the JVM went away" : error.message);
}

/* libevent does not read while a request is open, and so would miss that its client has left. */
static void on_client(evutil_socket_t socket, short what, void *scrape)
{
    (void)what;
    if (recv(socket, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) <= 0)
        give_up(scrape, "the client closed its side of the connection");
}

/* 0 for a value that is not allowed. */
static long seconds_of(struct evhttp_request *request, long usual)
{
    const char *query = evhttp_uri_get_query(evhttp_request_get_evhttp_uri(request));
    struct evkeyvalq parameters;
    if (evhttp_parse_query_str(query ? query : "", &parameters))
        return 0;
    const char *text = evhttp_find_header(&parameters, "seconds");
    char *end = "";
    long seconds = text ? strtol(text, &end, 10) : usual;
    bool is_allowed = !*end && seconds >= 1 && seconds <= MAX_SECONDS;
    evhttp_clear_headers(&parameters);
    return is_allowed ? seconds : 0;
}

/* Only the endpoint's event, at the period that the server was given for it, if any. */
static void choose_options(const struct endpoint *endpoint, const char *event,
                           const struct options *served, struct options *options)
{
    struct error error;
    options_init(options);
    options->interval_ns = 0;
    options->traced = false;
    options->depth = served->depth;
    options->walker = served->walker;
    options->kernel = served->kernel;
    options->budget_ppm = served->budget_ppm;
    for (const struct option_type *type = option_types; type->name; type++) {
        if (!endpoint->option || strcmp(type->name, endpoint->option) != 0)
            continue;
        option_set(type, options, type->fallback, &error);
        if (option_is_period(type) && option_is_on(type, served))
            memcpy(option_field(type, options), option_field(type, served), sizeof(int64_t));
    }
    const char *custom = endpoint->event ? CUSTOM_NONE : event;
    option_list_add(options->custom, custom, strlen(custom));
}

static void start(struct scrape *scrape, struct evhttp_request *request,
                  const struct target *target, const struct options *options)
{
    struct error error;
    scrape->feed =
        feed_open(target, options, (struct feed_user){begin_profile, end_profile, scrape}, &error);
    if (!scrape->feed) {
        http_refuse(request, HTTP_SERVUNAVAIL, "%s", error.message);
        return;
    }
    scrape->feed->keeps_all = true;
    scrape->request = request;
    struct evhttp_connection *connection = evhttp_request_get_connection(request);
    struct event_base *base = evhttp_connection_get_base(connection);
    scrape->readable =
        event_new(base, scrape->feed->socket, EV_READ | EV_PERSIST, on_ready, scrape);
    scrape->overdue = evtimer_new(base, on_ready, scrape);
    int client = bufferevent_getfd(evhttp_connection_get_bufferevent(connection));
    scrape->client = event_new(base, client, EV_READ, on_client, scrape);
    struct timeval patience = {.tv_sec = options->duration_ns / SECOND + GRACE_SECONDS};
    must(scrape->readable && scrape->overdue && scrape->client &&
         event_add(scrape->readable, NULL) == 0 && event_add(scrape->client, NULL) == 0 &&
         event_add(scrape->overdue, &patience) == 0);
}

static void list_endpoints(struct evhttp_request *request, int status)
{
    struct http_body body;
    http_body_open(&body);
    for (size_t i = 0; i < COUNT_OF(endpoints); i++)
        fprintf(body.file, SCRAPE_PATH "%s?seconds=%d\t%s\n", endpoints[i].name,
                endpoints[i].seconds, endpoints[i].summary);
    http_reply(request, status, HTTP_TEXT, &body);
}

/* NULL for a name that is not served. Fills in the event's name. */
static const struct endpoint *find_endpoint(const char *name, char event[CUSTOM_NAME_BYTES])
{
    const struct endpoint *endpoint = endpoints;
    while (endpoint->event && strcmp(endpoint->name, name) != 0)
        endpoint++;
    if (endpoint->event) {
        snprintf(event, CUSTOM_NAME_BYTES, "%s", endpoint->event);
        return endpoint;
    }
    if (strncmp(name, CUSTOM_PATH, strlen(CUSTOM_PATH)) != 0)
        return NULL;
    struct error error;
    char *decoded = evhttp_uridecode(name + strlen(CUSTOM_PATH), false, NULL);
    must(decoded);
    bool is_name = custom_name_check(decoded, &error);
    snprintf(event, CUSTOM_NAME_BYTES, "%s", decoded);
    free(decoded);
    return is_name ? endpoint : NULL;
}

void scrape_begin(struct evhttp_request *request, const char *name, const struct target *target,
                  const struct options *served, const struct selection *selection)
{
    struct scrape asked = {.selection = *selection};
    const struct endpoint *endpoint = find_endpoint(name, asked.event);
    if (!endpoint) {
        list_endpoints(request, *name ? HTTP_NOTFOUND : HTTP_OK);
        return;
    }
    struct scrape *scrape = scrapes;
    while (scrape < scrapes + MAX_SCRAPES && scrape->request)
        scrape++;
    long seconds = seconds_of(request, endpoint->seconds);
    const char *site =
        evhttp_find_header(evhttp_request_get_input_headers(request), "Sec-Fetch-Site");
    if (site && strcmp(site, "cross-site") == 0) {
        http_refuse(request, HTTP_FORBIDDEN, "another site's page may not start a profile");
    } else if (!seconds) {
        http_refuse(request, HTTP_BADREQUEST, "seconds is a whole number from 1 to %d",
                    MAX_SECONDS);
    } else if (scrape == scrapes + MAX_SCRAPES) {
        http_refuse(request, HTTP_TOO_MANY, "%d profiles are under way, which is the limit",
                    MAX_SCRAPES);
    } else if (!target) {
        http_refuse(request, HTTP_SERVUNAVAIL, "the JVM is not running");
    } else {
        struct options options;
        choose_options(endpoint, asked.event, served, &options);
        options.duration_ns = seconds * SECOND;
        *scrape = asked;
        scrape->events[0] = scrape->event;
        scrape->selection.events = (struct texts){scrape->events, 1, 1};
        start(scrape, request, target, &options);
    }
}

void scrape_cancel_all(void)
{
    for (struct scrape *scrape = scrapes; scrape < scrapes + MAX_SCRAPES; scrape++)
        if (scrape->request)
            give_up(scrape, "the server is stopping");
}
