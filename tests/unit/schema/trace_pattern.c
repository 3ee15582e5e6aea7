#include "schema/trace_pattern.h"
#include "base/array.h"
#include "support/unit.h"

#include <stdio.h>

static struct trace_pattern parsed(const char *text)
{
    struct trace_pattern pattern;
    struct error error;
    ck_assert_msg(trace_pattern_parse(&pattern, text, &error), "%s", error.message);
    return pattern;
}

static const struct {
    const char *pattern, *class_name, *name;
    bool matches;
} rows[] = {
    {"com.acme.Shop.checkout", "com.acme.Shop", "checkout", true},
    {"com.acme.Shop.checkout", "com.acme.Shop", "checkoutAll", false},
    {"com.acme.Shop::checkout:5ms", "com.acme.Shop", "checkout", true},
    {"com/acme/Shop#checkout()", "com.acme.Shop", "checkout", true},
    {"com.acme.Shop", "com.acme.Shop", "<init>", true},
    {"com.acme.Shop", "com.acme.Shopper", "pay", false},
    {"com.acme.Shop.*", "com.acme.Shop$Cart", "add", false},
    {"com.acme.Shop.Cart.add", "com.acme.Shop$Cart", "add", true},
    {"com.acme.Shop$Cart.add", "com.acme.Shop$Cart", "add", true},
    {"com.acme.*", "com.acme.deep.Shop", "pay", true},
    {"com.acme.*Dao.find*", "com.acme.UserDao", "findAll", true},
    {"com.acme.*Dao.find*", "com.acme.UserDao", "save", false},
    {"*.<init>", "Shop", "<init>", true},
    {"@com.acme.Shop", "com.acme.Shop", "pay", false},
};

TEST_LOOP(patterns_match_methods, COUNT_OF(rows))
{
    struct trace_pattern pattern = parsed(rows[_i].pattern);
    char method[100];
    snprintf(method, sizeof method, "%s.%s", rows[_i].class_name, rows[_i].name);
    ck_assert_int_eq(trace_pattern_matches(&pattern, rows[_i].class_name, method),
                     rows[_i].matches);
    ck_assert(!rows[_i].matches || trace_pattern_may_match(&pattern, rows[_i].class_name));
}

TEST(annotations_match_with_or_without_their_package)
{
    struct trace_pattern full = parsed("@com.acme.Timed:1.5ms"), simple = parsed("@Timed");
    ck_assert_int_eq(full.threshold_ns, 1500000);
    ck_assert_int_eq(simple.threshold_ns, -1);
    ck_assert(trace_pattern_matches_annotation(&full, "com.acme.Timed"));
    ck_assert(!trace_pattern_matches_annotation(&full, "org.other.Timed"));
    ck_assert(trace_pattern_matches_annotation(&simple, "org.other.Timed"));
    ck_assert(!trace_pattern_matches_annotation(&simple, "org.other.NotTimed"));
}

TEST(malformed_patterns_are_refused)
{
    const char *const texts[] = {"", "@", ":5ms", "Shop.", "Shop.pay:soon", "Shop.pay(int)"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        ck_assert_msg(!trace_pattern_check(texts[i], &(struct error){0}), "%s", texts[i]);
}
