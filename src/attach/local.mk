noinst_LIBRARIES += libattach.a
libattach_a_SOURCES = \
	src/attach/checks.c src/attach/checks.h \
	src/attach/client.c src/attach/client.h \
	src/attach/find.c \
	src/attach/guise.c src/attach/guise.h \
	src/attach/hotspot.c src/attach/hotspot.h \
	src/attach/launch.c src/attach/launch.h \
	src/attach/libraries.c src/attach/libraries.h \
	src/attach/proc.c src/attach/proc.h \
	src/attach/target.c src/attach/target.h
