libengine_a_SOURCES += \
	src/agent/wall/look.c src/agent/wall/look.h \
	src/agent/wall/spells.c src/agent/wall/spells.h \
	src/agent/wall/unmounted.c src/agent/wall/unmounted.h \
	src/agent/wall/wall.c src/agent/wall/wall.h \
	src/agent/wall/watched.h
