javadir = $(datadir)/java
java_DATA = sampler.jar
java_sources = $(wildcard $(srcdir)/src/java/sampler/*.java)
EXTRA_DIST += src/java/pom.xml src/java/sampler src/java/MANIFEST.MF
CLEANFILES += sampler.jar
TEST_JARS += sampler.jar

sampler.jar: $(java_sources) src/java/MANIFEST.MF
	$(AM_V_GEN)rm -rf jar-classes && $(MKDIR_P) jar-classes && \
		$(JAVAC) $(JAVACFLAGS) -g -d jar-classes $(java_sources) && \
		$(JAVA_HOME)/bin/jar cfm $@ $(srcdir)/src/java/MANIFEST.MF -C jar-classes . && \
		rm -r jar-classes

.PHONY: javadoc
javadoc:
	$(JAVA_HOME)/bin/javadoc -quiet -Xdoclint:all,-missing -encoding UTF-8 -d javadoc $(java_sources)
