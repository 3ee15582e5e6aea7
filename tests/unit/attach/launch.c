#include "attach/launch.h"

#include "attach/hotspot.h"
#include "support/unit.h"

#include <stdio.h>

/* Words are separated by bars here. */
static struct target launched(const char *words)
{
    struct target target = {.program = "java", .name = "java"};
    char bytes[256];
    int size = snprintf(bytes, sizeof bytes, "%s|", words);
    for (char *bar = bytes; (bar = strchr(bar, '|')); bar++)
        *bar = '\0';
    launch_read_command(&target, bytes, (size_t)size);
    return target;
}

static const char *const names[][2] = {
    {"java|-cp|lib/a.jar|-Xmx1g|com.acme.Shop|secret", "com.acme.Shop"},
    {"java|--add-opens|java.base/java.lang=ALL-UNNAMED|-jar|/my apps/shop 2.jar", "shop 2.jar"},
    {"java|-p|mods|-m|shop/com.acme.Shop", "com.acme.Shop"},
    {"java|--module=shop", "shop"},
    {"java|-Dsampler.name=blue|-jar|shop.jar", "blue"},
    {"java|Shop|-Dsampler.name=blue", "Shop"},
    {"java|@arguments|secret", "java"},
};

TEST_LOOP(a_jvm_is_named_by_what_it_runs, COUNT_OF(names))
{
    struct target target = launched(names[_i][0]);
    ck_assert_str_eq(target.name, names[_i][1]);
}

TEST(the_last_flag_holds)
{
    ck_assert(launched("java|-XX:+DisableAttachMechanism|A").attach_disabled);
    ck_assert(!launched("java|-XX:+DisableAttachMechanism|-XX:-DisableAttachMechanism|A")
                   .attach_disabled);
    ck_assert(!launched("java|A|-Xrs").reduces_signals);
}

static const char *const failures[][2] = {
    {"", "without a reply"},
    {"0\n-1\n", "standard error says why"},
    {"0\nreturn code: -1\n", "standard error says why"},
    {"-1\n", "may be too old"},
    {"0\nx.so was not loaded.\nlibc.so.6: version `GLIBC_2.34' not found\n", "is too old"},
    {"0\nx.so was not loaded.\nx.so: invalid ELF header\n", "invalid ELF header"},
    {"-1\nDynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading", "Restart it"},
};

TEST_LOOP(only_a_return_code_of_zero_is_success, COUNT_OF(failures))
{
    struct error error;
    ck_assert(!hotspot_read_reply(failures[_i][0], &error));
    ck_assert_msg(strstr(error.message, failures[_i][1]), "%s", error.message);
}
