noinst_LIBRARIES += liboutlet.a
liboutlet_a_SOURCES = src/outlet/file_outlet.c src/outlet/outlet.h src/outlet/socket_outlet.c
