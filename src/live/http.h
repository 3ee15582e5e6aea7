/* The HTTP side of `sampler serve`: listening, turning strangers away, and replying. */
#pragma once

#include "base/error.h"
#include "model/texts.h"

#include <event2/http.h>
#include <stdio.h>

#define HTTP_TEXT "text/plain; charset=utf-8"

enum {
    HTTP_FORBIDDEN = 403,
    HTTP_MISDIRECTED = 421,
    HTTP_TOO_MANY = 429
};

struct http_address {
    char host[256];
    uint16_t port;
};

/* "HOST:PORT", "[IPV6]:PORT", ":PORT" for every address, or "PORT" for loopback. */
bool http_parse_address(const char *text, struct http_address *address, struct error *error);

/* Takes GET and HEAD requests of a bounded size. Fills in a port of 0. NULL on failure. */
struct evhttp *http_listen(struct event_base *base, struct http_address *address,
                           struct error *error);

/* A name that a stranger's DNS could point at us is refused, unless it is among `allowed`. */
bool http_host_is_allowed(const char *host, const struct texts *allowed);

/* Text written to `file` is the body. */
struct http_body {
    FILE *file;
    char *bytes;
    size_t size;
};

void http_body_open(struct http_body *body);
/* Sends the body, and frees it. */
void http_reply(struct evhttp_request *request, int status, const char *type,
                struct http_body *body);
/* Whether the replies that their clients have yet to read take so much memory that none should be
 * added. */
bool http_is_congested(void);
void http_refuse(struct evhttp_request *request, int status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
