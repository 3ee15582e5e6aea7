#include "agent/native/kernel_symbols.h"
#include "agent/native/loader_list.h"
#include "agent/native/native.h"
#include "agent/native/symbol_search.h"
#include "support/native_walk.h"
#include "support/unit.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static uintptr_t in_local_function;

__attribute__((noinline)) static void note_caller(void)
{
    in_local_function = (uintptr_t)__builtin_return_address(0) - 1;
}

static struct frameless open_copy(const char *fixture, const char *path)
{
    copy_file(fixture_library(fixture), path);
    struct frameless library = frameless_open(path);
    library.call(note_caller);
    return library;
}

static struct image image_holding(uintptr_t address)
{
    struct loader_list list = {0};
    ck_assert(loader_list_take(&list));
    struct image image = {0};
    for (size_t i = 0; i < list.entries.count; i++)
        if (list.entries.items[i].image.start <= address &&
            address < list.entries.items[i].image.end)
            image = list.entries.items[i].image;
    loader_list_free(&list);
    ck_assert_uint_ne(image.end, 0);
    return image;
}

/* A privileged process could still open the file, through /proc/self/map_files. */
static void drop_privilege(void)
{
    ck_assert_int_eq(chmod(".", 0755), 0);
    if (geteuid() == 0 && setuid(65534) != 0)
        ck_abort_msg("cannot become another user");
}

TEST(frame_has_its_symbol_kind_and_library)
{
    native_start();
    open_copy("frameless", "./libjvm.so");
    struct catalog catalog = {0};
    const struct frame *frame = catalog_frame(&catalog, native_frame(&catalog, in_local_function));
    ck_assert_uint_eq(frame->kind, FRAME_JVM);
    ck_assert_str_eq(catalog_method(&catalog, frame->method)->name, "first_variable");
    ck_assert_str_eq(catalog_method(&catalog, frame->method)->file, "libjvm.so");

    frame = catalog_frame(&catalog, native_frame(&catalog, (uintptr_t)dlsym(NULL, "getpid")));
    ck_assert_uint_eq(frame->kind, FRAME_NATIVE);
    ck_assert_str_eq(catalog_method(&catalog, frame->method)->name, "getpid");
    ck_assert_str_eq(native_name((uintptr_t)&catalog), "[unknown code]");
    catalog_free(&catalog);
    native_stop();
}

TEST(vdso_is_named_from_memory)
{
    void *vdso = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
    ck_assert_int_eq(vdso != NULL, getauxval(AT_SYSINFO_EHDR) != 0);
    native_start();
    if (vdso)
        ck_assert_str_eq(native_name((uintptr_t)dlsym(vdso, "__vdso_clock_gettime")),
                         "clock_gettime");
    native_stop();
}

TEST(library_is_found_after_the_folder_changes)
{
    native_start();
    open_copy("frameless", "./librelative.so");
    ck_assert_int_eq(chdir("/"), 0);
    ck_assert_str_eq(native_name(in_local_function), "first_variable");
    native_stop();
}

TEST_LOOP(deleted_or_replaced_library_keeps_only_exported_names, 3)
{
    native_start();
    struct frameless library = open_copy("frameless", "./libgone.so");
    ck_assert_int_eq(unlink("libgone.so"), 0);
    if (_i == 1)
        copy_file(fixture_library("frameless_twin"), "libgone.so");
    if (_i == 2)
        ck_assert_int_eq(mkfifo("libgone.so", 0644), 0);
    chmod("libgone.so", 0644);
    drop_privilege();
    ck_assert_str_eq(native_name((uintptr_t)library.call + 1), "frameless_call");
    ck_assert_str_eq(native_name((uintptr_t)library.work + 1), "frameless_work");
    ck_assert_str_eq(native_name(in_local_function), "libgone.so");
    native_stop();
}

TEST(library_cut_short_while_mapped_does_not_fault)
{
    native_start();
    struct frameless library = open_copy("frameless", "./libcut.so");
    native_refresh();
    ck_assert_int_eq(truncate("libcut.so", 4096), 0);
    struct registers frame = {.pc = in_local_function};
    for (int i = 0; i < 20; i++, native_next_round()) {
        enum native_step step = native_step(&frame, true, &(struct stack_view){0});
        ck_assert(step == NATIVE_STUCK || step == NATIVE_PENDING);
    }
    ck_assert_str_eq(native_name((uintptr_t)library.call), "libcut.so");
    native_stop();
    _exit(0); /* the library's destructors are gone */
}

TEST(debug_file_is_found_by_build_id_and_must_match)
{
    native_start();
    open_copy("frameless", "./libdebugged.so");
    struct image image = image_holding(in_local_function);
    struct buffer path = {0};
    buffer_printf(&path, ".build-id/%02x/", image.build_id.bytes[0]);
    ck_assert_int_eq(mkdir(".build-id", 0700) | mkdir(buffer_string(&path), 0700), 0);
    for (size_t i = 1; i < image.build_id.size; i++)
        buffer_printf(&path, "%02x", image.build_id.bytes[i]);
    buffer_text(&path, ".debug");

    for (int matching = 0; matching < 2; matching++) {
        copy_file(fixture_library(matching ? "frameless" : "frameless_twin"), buffer_string(&path));
        struct symbols symbols = {0};
        symbols_search(&symbols, &image, "", ".");
        ck_assert_pstr_eq(symbols_find(&symbols, in_local_function - image.bias),
                          matching ? "first_variable" : NULL);
        symbols_free(&symbols);
    }
    buffer_free(&path);
    native_stop();
}

TEST(plt_is_not_named_after_the_sizeless_function_before_it)
{
    native_start();
    open_copy("frameless", "./libplt.so");
    struct image image = image_holding(in_local_function);
    ck_assert_str_eq(native_name(image.code_start + 4), "_init");
    ck_assert_str_eq(native_name(image.code_start + 0x34), "libplt.so");
    native_stop();
}

TEST(samples_taken_before_an_unload_keep_their_names)
{
    native_start();
    struct frameless library = open_copy("frameless", "./libbrief.so");
    native_refresh();
    ck_assert(!native_refresh());
    dlclose(library.handle);
    ck_assert(native_refresh());
    ck_assert_str_eq(native_name(in_local_function), "first_variable");
    ck_assert(native_refresh());
    ck_assert_str_eq(native_name(in_local_function), "[unknown code]");
    ck_assert(!native_refresh());
    native_stop();
}

TEST(address_that_had_two_owners_in_a_round_gets_neither_name)
{
    native_start();
    struct frameless library = open_copy("frameless", "./libone.so");
    uintptr_t address = in_local_function;
    native_refresh();
    dlclose(library.handle);
    open_copy("frameless_twin", "./libtwo.so");
    ck_assert(native_refresh());
    /* The kernel reuses the address, unless something else was mapped meanwhile. */
    ck_assert_str_eq(native_name(in_local_function),
                     address == in_local_function ? "[unknown code]" : "other_variable");
    ck_assert(native_refresh());
    ck_assert_str_eq(native_name(in_local_function), "other_variable");
    native_stop();
}

TEST(library_that_may_have_been_away_lends_no_names)
{
    native_start();
    struct frameless library = open_copy("frameless", "./libaway.so");
    native_refresh();
    dlclose(library.handle);
    dlclose(open_copy("frameless_twin", "./libvisitor.so").handle);
    uintptr_t in_visitor = in_local_function;
    frameless_open("./libaway.so").call(note_caller);
    ck_assert(native_refresh());
    ck_assert_str_eq(native_name(in_visitor), "[unknown code]");
    ck_assert(native_refresh());
    ck_assert_str_eq(native_name(in_local_function), "first_variable");
    native_stop();
}

static struct kernel_symbols kernel_table_of(char *text)
{
    struct kernel_symbols table = {0};
    FILE *file = fmemopen(text, strlen(text), "r");
    kernel_symbols_read(&table, file);
    (void)fclose(file);
    return table;
}

TEST(kernel_functions_end_where_the_next_symbol_starts)
{
    struct kernel_symbols table = kernel_table_of("0000000000000000 A fixed_percpu_data\n"
                                                  "ffffffff81000100 T do_syscall_64\n"
                                                  "ffffffff81000200 t copy_page\n"
                                                  "ffffffff81000300 T _etext\n"
                                                  "ffffffffc0000080 d data\t[fuse]\n"
                                                  "ffffffffc0000000 t fuse_read\t[fuse]\n");
    ck_assert_ptr_null(kernel_symbols_find(&table, 0xffffffff810000ff));
    ck_assert_str_eq(kernel_symbols_find(&table, 0xffffffff810001ff), "do_syscall_64");
    ck_assert_str_eq(kernel_symbols_find(&table, 0xffffffff81000200), "copy_page");
    ck_assert_ptr_null(kernel_symbols_find(&table, 0xffffffff81000301));
    ck_assert_str_eq(kernel_symbols_find(&table, 0xffffffffc0000010), "fuse_read");
    ck_assert_ptr_null(kernel_symbols_find(&table, 0xffffffffc0000090));
    kernel_symbols_free(&table);

    table = kernel_table_of("0000000000000000 T _stext\n0000000000000000 T do_syscall_64\n");
    ck_assert_ptr_null(kernel_symbols_find(&table, 0x10));
    kernel_symbols_free(&table);
}
