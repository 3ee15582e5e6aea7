/* Names and quantities as text. Every name that reaches an output goes through one of these. */
#pragma once

#include "base/buffer.h"
#include "schema/event.h"

#include <stdio.h>

/* For terminals and lines of text: control and direction characters become \n, \x1b or \u202e. */
void text_plain(struct buffer *out, const char *text);
/* The same, and a semicolon becomes \x3b. */
void text_collapsed(struct buffer *out, const char *text);
/* The same as plain, with entities for markup: for XML and HTML, content and attributes. */
void text_markup(struct buffer *out, const char *text);
/* A JSON string with its quotes, safe inside a script element too. */
void text_json(struct buffer *out, const char *text);
void text_number(struct buffer *out, uint64_t number);

/* Writes `before`, the text as text_plain makes it, and `after`. */
void text_print(FILE *file, const char *before, const char *text, const char *after);

/* "nanoseconds", "bytes", or else `for_counts`. */
const char *unit_name(enum field_kind unit, const char *for_counts);

struct amount {
    char text[32];
};

/* "1.25 s", "3.40 MiB" or "12,345", by the kind of field. */
struct amount amount_of(double value, enum field_kind unit);

/* Writes and empties the buffer. text_drain does so only once it is large. */
void text_flush(struct buffer *buffer, FILE *file);
void text_drain(struct buffer *buffer, FILE *file);
