libengine_a_SOURCES += \
	src/agent/api/machine.c src/agent/api/machine.h \
	src/agent/api/periodic.c src/agent/api/periodic.h
