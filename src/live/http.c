#include "live/http.h"

#include <arpa/inet.h>
#include <errno.h>
#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/listener.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <string.h>

enum {
    MAX_HEADER_BYTES = 16384,
    MAX_UNSENT_BYTES = 64 << 20,
    IDLE_SECONDS = 30
};

static size_t unsent_bytes;

/* Copies a host without its brackets. False if it does not fit. */
static bool copy_host(char *out, size_t room, const char *host, size_t size)
{
    bool has_brackets = size >= 2 && host[0] == '[' && host[size - 1] == ']';
    return (size_t)snprintf(out, room, "%.*s", (int)size - 2 * has_brackets, host + has_brackets) <
           room;
}

bool http_parse_address(const char *text, struct http_address *address, struct error *error)
{
    const char *colon = strrchr(text, ':'), *digits = colon ? colon + 1 : text;
    char *end;
    long port = strtol(digits, &end, 10);
    const char *host = !colon ? "127.0.0.1" : colon == text ? "0.0.0.0" : text;
    if (end == digits || *end || port < 0 || port > UINT16_MAX ||
        !copy_host(address->host, sizeof address->host, host,
                   host == text ? (size_t)(colon - text) : strlen(host)))
        return error_set(error, "--listen takes HOST:PORT, as in 127.0.0.1:9404, not '%s'", text);
    address->port = (uint16_t)port;
    return true;
}

static void resume_accepting(evutil_socket_t socket, short what, void *listener)
{
    (void)socket, (void)what;
    evconnlistener_enable(listener);
}

/* Out of descriptors, the socket stays readable, and trying again at once would take a core. */
static void pause_accepting(struct evconnlistener *listener, void *context)
{
    (void)context;
    evconnlistener_disable(listener);
    must(event_base_once(evconnlistener_get_base(listener), -1, EV_TIMEOUT, resume_accepting,
                         listener, &(struct timeval){.tv_sec = 1}) == 0);
}

struct evhttp *http_listen(struct event_base *base, struct http_address *address,
                           struct error *error)
{
    struct evhttp *http = evhttp_new(base);
    must(http);
    evhttp_set_allowed_methods(http, EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
    evhttp_set_max_headers_size(http, MAX_HEADER_BYTES);
    evhttp_set_max_body_size(http, 0);
    evhttp_set_timeout(http, IDLE_SECONDS);
    errno = EADDRNOTAVAIL; /* what is left when the name does not resolve */
    struct evhttp_bound_socket *bound =
        evhttp_bind_socket_with_handle(http, address->host, address->port);
    if (!bound) {
        error_set(error, "cannot listen on %s port %d: %s. Choose another with --listen.",
                  address->host, address->port, strerror(errno));
        evhttp_free(http);
        return NULL;
    }
    evconnlistener_set_error_cb(evhttp_bound_socket_get_listener(bound), pause_accepting);
    struct sockaddr_in6 own = {0}; /* the port is in the same place for IPv4 */
    getsockname(evhttp_bound_socket_get_fd(bound), (struct sockaddr *)&own,
                &(socklen_t){sizeof own});
    address->port = ntohs(own.sin6_port);
    return http;
}

bool http_host_is_allowed(const char *host, const struct texts *allowed)
{
    char name[256];
    struct in6_addr number;
    if (!host || !copy_host(name, sizeof name, host, strlen(host)))
        return false;
    if (strcasecmp(name, "localhost") == 0 || inet_pton(AF_INET, name, &number) == 1 ||
        inet_pton(AF_INET6, name, &number) == 1)
        return true;
    for (size_t i = 0; i < allowed->count; i++)
        if (fnmatch(allowed->items[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

void http_body_open(struct http_body *body)
{
    body->file = open_memstream(&body->bytes, &body->size);
    must(body->file);
}

bool http_is_congested(void)
{
    return unsent_bytes > MAX_UNSENT_BYTES;
}

static void free_sent(const void *bytes, size_t size, void *context)
{
    (void)context;
    unsent_bytes -= size;
    free((void *)bytes);
}

void http_reply(struct evhttp_request *request, int status, const char *type,
                struct http_body *body)
{
    must(fclose(body->file) == 0);
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Content-Type", type);
    evhttp_add_header(headers, "Cache-Control", "no-store");
    evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
    unsent_bytes += body->size;
    if (evhttp_request_get_command(request) == EVHTTP_REQ_HEAD)
        free_sent(body->bytes, body->size, NULL);
    else
        must(evbuffer_add_reference(evhttp_request_get_output_buffer(request), body->bytes,
                                    body->size, free_sent, NULL) == 0);
    evhttp_send_reply(request, status, NULL, NULL);
}

void http_refuse(struct evhttp_request *request, int status, const char *format, ...)
{
    struct http_body body;
    http_body_open(&body);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(body.file, format, arguments);
    va_end(arguments);
    fputc('\n', body.file);
    /* With this, go tool pprof shows the text. */
    evhttp_add_header(evhttp_request_get_output_headers(request), "X-Go-Pprof", "1");
    http_reply(request, status, HTTP_TEXT, &body);
}
