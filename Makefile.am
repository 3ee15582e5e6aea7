# One non-recursive build. Each folder's local.mk adds to the variables declared here.

AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir)/src -I$(srcdir)/include \
	-isystem $(JAVA_HOME)/include -isystem $(JAVA_HOME)/include/linux
AM_CFLAGS = -std=c11 -fPIC -fvisibility=hidden -pthread -Wall -Wextra -Wshadow \
	-Wstrict-prototypes -Wmissing-prototypes
ARFLAGS = cr

bin_PROGRAMS =
noinst_PROGRAMS =
noinst_DATA =
noinst_LIBRARIES =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CHANGELOG.md LICENSE README.md docs $(addprefix tools/,build build-sanitized check \
	conda-install demo example install-packages jdks packages)
TEST_LIBS =
TEST_JARS =

include src/base/local.mk
include src/schema/local.mk
include src/classfile/local.mk
include src/encoder/local.mk
include src/reader/local.mk
include src/agent/native/local.mk
include src/sigsafe/local.mk
include src/agent/engine.mk
include src/agent/trace/local.mk
include src/agent/wall/local.mk
include src/agent/lock/local.mk
include src/model/local.mk
include src/output/local.mk
include src/live/local.mk
include src/output/page/local.mk
include tools/sampler/local.mk
include tools/sampler/manual.mk
include src/protocol/local.mk
include src/outlet/local.mk
include src/attach/local.mk
include src/agent/local.mk
include src/agent/api/local.mk
include src/java/local.mk
include tests/agents/local.mk
include packaging/local.mk
include tests/local.mk
include bench/local.mk
