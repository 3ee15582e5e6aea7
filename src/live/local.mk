noinst_LIBRARIES += liblive.a
liblive_a_SOURCES = \
	src/live/browser.c src/live/browser.h \
	src/live/family.c src/live/family.h \
	src/live/feed.c src/live/feed.h \
	src/live/http.c src/live/http.h \
	src/live/lookout.c src/live/lookout.h \
	src/live/metrics.c src/live/metrics.h \
	src/live/panel.c src/live/panel.h \
	src/live/reading.c src/live/reading.h \
	src/live/roll.c src/live/roll.h \
	src/live/scrape.c src/live/scrape.h \
	src/live/screen.c src/live/screen.h \
	src/live/server.c src/live/server.h \
	src/live/snapshot.c src/live/snapshot.h \
	src/live/watch.c src/live/watch.h
