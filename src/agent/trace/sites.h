/* What is to be traced: the patterns, as rules, and a site for each method that is matched or that
 * a followed method calls. Classes of one name in several loaders share their sites. Sites last as
 * long as the process, because a frame that is running old code may pass any id ever given out.
 *
 * Everything needs sites_lock, except a site's atomic fields and those marked as fixed. The lock is
 * never held while Java code runs or while the engine's lock is taken. */
#pragma once

#include "classfile/pool.h"
#include "schema/trace_pattern.h"

#include <stdatomic.h>

enum {
    MAX_RULES = 64, /* a set of rules is the bits of a uint64_t */
    SITE_BITS = 18,
    MAX_SITES = 1 << SITE_BITS
};

enum role {
    ROLE_OFF,
    ROLE_WATCHED, /* a constructor that a traced one delegates to: not counted, but may throw */
    ROLE_FOLLOWED,
    ROLE_MATCHED
};

/* For which rules a method is wanted, and how many levels are left, its own included. */
struct reach {
    uint64_t rules;
    uint32_t levels;
    uint64_t roots; /* those of the rules that match it, or an abstract method that it implements */
};

struct site {
    _Atomic uint8_t role;
    _Atomic uint8_t slowest_group; /* 0 unless its slowest calls are kept */
    _Atomic bool awaits_callees;   /* it has not run since they were wanted */
    bool is_constructor;           /* fixed */
    uint32_t holder;               /* fixed */
    _Atomic uint32_t super_holder;
    _Atomic int64_t threshold_ns;
    _Atomic uint64_t uncounted_calls; /* outside any root; grows in steps */

    /* Fixed. The first two are as in the class file; the title is "com.acme.Shop.checkout". */
    const char *name, *descriptor, *title;
    uint32_t next_in_holder, next_with_title;

    uint64_t matched;
    struct reach wanted, wanted_of_overrides;
    struct reach planned; /* what was wanted when its class was last rewritten */
    bool has_code, has_probes, is_dropped, is_news;
    bool is_skipped;            /* its probes stay in Java */
    const char *state, *detail; /* for `traced` events; NULL until its class is seen */
};

/* A class, by name. */
struct holder {
    const char *title; /* with dots */
    uint32_t first_site;
    uint32_t *supertypes;   /* direct ones, ended by 0; NULL unless its bytes were seen */
    uint32_t review_round;  /* in which to look for the methods that its wanted sites stand for */
    uint32_t rewrite_round; /* in which to retransform it */
    bool awaits_callees;    /* of a forwarding method, which has no probe to wait in */
};

struct rule {
    char *text;
    struct trace_pattern pattern;
    int64_t rests_until_ns; /* on the real-time clock */
    uint32_t rest_follow;   /* with which its probes were planned */
    bool has_matched;
    bool is_implied;       /* so that matching nothing is no news */
    char suggestion[1024]; /* near names, until it has matched */
};

struct rules {
    struct rule list[MAX_RULES];
    uint64_t active;
    uint64_t resting;     /* those that keep their probes, though nobody asks for them (rests.h) */
    uint64_t in_platform; /* those that matched in the JDK, and so are followed within it */
    uint64_t implemented; /* those that want the implementations of an abstract method */
    bool has_wanted_sites;
    bool has_urgent_sites; /* wanted by code that has no probe in which to wait for them */
    bool skips_too_much;   /* a site that is skipped has become wanted */
    _Atomic uint8_t follow;
};

extern struct rules rules;
extern struct site *sites; /* by id, from 1 */
/* Some class awaits a round of review or rewriting. */
extern _Atomic bool sites_unsettled;

/* The set is read anew at each step. */
#define FOR_EACH_RULE(index, set)                                                                  \
    for (unsigned(index) = next_rule(set, 0); (index) < MAX_RULES;                                 \
         (index) = next_rule(set, (index) + 1))

static inline unsigned next_rule(uint64_t set, unsigned from)
{
    return from < MAX_RULES && set >> from ? from + (unsigned)__builtin_ctzll(set >> from)
                                           : MAX_RULES;
}

/* Once. False without memory. */
bool sites_init(void);
void sites_lock(void);
void sites_unlock(void);

/* These give 0 for what is absent, or when there is no room to add it. */
uint32_t holder_find(struct utf8 name);
uint32_t holder_add(struct utf8 name);
uint32_t site_find(uint32_t holder, struct utf8 name, struct utf8 descriptor);
uint32_t site_add(uint32_t holder, struct utf8 name, struct utf8 descriptor);
uint32_t site_with_title(const char *title);
uint32_t site_count(void);
/* Valid until the next holder is added. */
struct holder *holder_at(uint32_t id);

/* For a site that is wanted more than before, perhaps with its overrides. */
void site_needs_review(uint32_t id, bool with_overrides);
void holder_needs_rewrite(uint32_t id);
/* The two halves of a round. Each gives the number that the holders it concerns bear, or 0. */
uint32_t sites_begin_reviews(void);
uint32_t sites_begin_rewrites(void);
void sites_end_round(void);

/* Brings what the probes read in line with the rest. Removes probes that are no longer wanted. */
void site_update(struct site *site);
void site_set_state(struct site *site, const char *state, const char *detail);

/* True when `reach` grew. */
bool reach_merge(struct reach *reach, struct reach more);
/* Appends a class's name as people write it. */
void put_class_title(struct buffer *out, struct utf8 name);
