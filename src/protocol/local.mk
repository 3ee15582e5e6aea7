noinst_LIBRARIES += libprotocol.a
libprotocol_a_SOURCES = src/protocol/message.c src/protocol/message.h
