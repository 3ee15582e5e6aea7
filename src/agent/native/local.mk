native_sigsafe_sources = \
	src/sigsafe/native_rules.c src/sigsafe/native_rules.h \
	src/sigsafe/native_unwind.c src/sigsafe/native_unwind.h \
	src/sigsafe/x86_64/native_abi.h

# What a program that links libnative.a needs, besides our own archives.
native_libs = $(UNWIND_LIBS) $(XXHASH_LIBS) $(LZMA_LIBS)

noinst_LIBRARIES += libnative.a
libnative_a_SOURCES = \
	src/agent/native/builder.c src/agent/native/builder.h \
	src/agent/native/cfi.c src/agent/native/cfi.h \
	src/agent/native/dynamic_table.c src/agent/native/dynamic_table.h \
	src/agent/native/elf_file.c src/agent/native/elf_file.h \
	src/agent/native/image.c src/agent/native/image.h \
	src/agent/native/kernel_symbols.c src/agent/native/kernel_symbols.h \
	src/agent/native/libraries.c src/agent/native/libraries.h \
	src/agent/native/libunwind_init.c src/agent/native/libunwind_init.h \
	src/agent/native/loader_list.c src/agent/native/loader_list.h \
	src/agent/native/native.c src/agent/native/native.h \
	src/agent/native/rule_probe.c src/agent/native/rule_probe.h \
	src/agent/native/symbol_search.c src/agent/native/symbol_search.h \
	src/agent/native/symbols.c src/agent/native/symbols.h

$(patsubst %,build-tests/jni/lib%.so,frameless frameless_twin native_frames): \
	FIXTURE_FLAGS = -fomit-frame-pointer -fno-optimize-sibling-calls -Wl,-z,lazy -Wl,--build-id
$(patsubst %,build-tests/unit/agent/native/%.o,names resources unwind): | \
	build-tests/jni/libframeless.so build-tests/jni/libframeless_twin.so
