#include "model/functions.h"
#include "support/unit.h"

static const struct {
    const char *holder, *name, *stable;
} names[] = {
    {"java.util.HashMap", "get", "java.util.HashMap.get"},
    {"a.B$1", "lambda$run$0", "a.B$1.lambda$run$0"},
    {"a.Sha256", "x0", "a.Sha256.x0"},
    {"a.B$$Lambda$14/1831932724", "run", "a.B$$Lambda.run"},
    {"a.B$$Lambda$14.0x0000000800c03000", "run", "a.B$$Lambda.run"},
    {"a.B$$Lambda/0x00007f0c4c001234", "run", "a.B$$Lambda.run"},
    {"java.lang.invoke.LambdaForm$MH+0x00007f0c", "invoke",
     "java.lang.invoke.LambdaForm$MH.invoke"},
    {"jdk.proxy2.$Proxy31", "find", "jdk.proxy.$Proxy.find"},
    {"sun.reflect.GeneratedMethodAccessor12", "invoke",
     "sun.reflect.GeneratedMethodAccessor.invoke"},
    {"a.B$$EnhancerBySpringCGLIB$$7d3a9f1c", "pay", "a.B$$EnhancerBySpringCGLIB$$.pay"},
    {"a.B$HibernateProxy$Xy3kPq9Z", "id", "a.B$HibernateProxy$.id"},
    {"", "_ZN7Monitor4waitEl", "Monitor::wait"},
    {"", "_ZN7Monitor4waitEl.cold", "Monitor::wait"},
    {"", "_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
    {"", "_RNvNtCs1234_4core3fmt5write", "core::fmt::write"},
    {"", "_Znot_mangled", "_Znot_mangled"},
    {"", "[libc.so.6]", "[libc.so.6]"},
};

static uint32_t add_frame(struct catalog *catalog, struct method method, struct frame frame)
{
    frame.method = catalog_add_method(catalog, method);
    return catalog_add_frame(catalog, frame);
}

TEST_LOOP(names_are_demangled_and_the_same_in_every_run, COUNT_OF(names))
{
    struct catalog catalog = {0};
    struct functions functions = {.catalog = &catalog, .naming.stable = true};
    uint32_t frame = add_frame(&catalog, (struct method){names[_i].holder, names[_i].name, "", ""},
                               (struct frame){0});
    ck_assert_str_eq(function_at(&functions, function_of_frame(&functions, frame))->name,
                     names[_i].stable);
    functions_free(&functions);
    catalog_free(&catalog);
}

TEST_LOOP(overloads_are_one_function_and_lines_and_tiers_only_on_request, 3)
{
    struct catalog catalog = {0};
    struct functions functions = {.catalog = &catalog,
                                  .naming = {.split_lines = _i == 1, .split_tiers = _i == 2}};
    uint32_t first = add_frame(&catalog, (struct method){"a.B$$Lambda.0x7f", "m", "()V", ""},
                               (struct frame){.kind = FRAME_C2, .line = 3});
    uint32_t second = add_frame(&catalog, (struct method){"a.B$$Lambda.0x7f", "m", "(I)V", ""},
                                (struct frame){.kind = FRAME_C1, .line = 4});
    first = function_of_frame(&functions, first);
    second = function_of_frame(&functions, second);
    ck_assert_int_eq(first == second, _i == 0);
    const struct function *function = function_at(&functions, first);
    ck_assert_ptr_eq(function->name, function_at(&functions, second)->name);
    ck_assert_str_eq(function->name + function->class_at, "B$$Lambda.0x7f.m");
    ck_assert_str_eq(function->name + function->method_at, "m");
    functions_free(&functions);
    catalog_free(&catalog);
}
