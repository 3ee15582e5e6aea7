libengine_a_SOURCES += \
	src/agent/lock/blame.c src/agent/lock/blame.h \
	src/agent/lock/holders.c src/agent/lock/holders.h \
	src/agent/lock/lock.c src/agent/lock/lock.h \
	src/agent/lock/parks.c src/agent/lock/parks.h \
	src/agent/lock/pending.c src/agent/lock/pending.h \
	src/agent/lock/rebind.c src/agent/lock/rebind.h \
	src/agent/lock/thread_fields.c src/agent/lock/thread_fields.h
