#include "schema/custom.h"
#include "base/time.h"
#include "support/unit.h"

static const struct custom_type payment = {{.name = "shop.Payment"}, .usual = {MILLISECOND, true}};

static void assert_wish(const char *items, int64_t threshold_ns, bool stack)
{
    struct custom_wish wish = custom_wish_of(items, &payment);
    ck_assert_int_eq(wish.threshold_ns, threshold_ns);
    ck_assert_int_eq(wish.stack, stack);
}

TEST(the_wish_serves_every_item_that_matches)
{
    assert_wish("", CUSTOM_UNWANTED, false);
    assert_wish("off\nshop.Pay\n", CUSTOM_UNWANTED, false);
    assert_wish("*\n", MILLISECOND, true);
    assert_wish("shop.*:nostack:1s\n", SECOND, false);
    assert_wish("shop.*:1s\n*Payment:5ms:nostack\nother:0\n", 5 * MILLISECOND, true);
}

TEST(bad_items_and_names_are_refused)
{
    struct error error;
    ck_assert(custom_item_check("a.B:0.5ms:stack", &error));
    ck_assert(!custom_item_check(":1ms", &error));
    ck_assert(!custom_item_check("a.B:soon", &error));
    ck_assert(custom_name_check("shop.gc", &error));
    ck_assert(!custom_name_check("gc", &error));
    ck_assert(!custom_name_check("off", &error));
    ck_assert(!custom_name_check("a:b", &error));
}
