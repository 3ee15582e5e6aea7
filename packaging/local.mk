EXTRA_DIST += packaging

# The manual keeps its layout, so that its links hold.
nobase_doc_DATA = README.md CHANGELOG.md LICENSE $(wildcard $(srcdir)/docs/* $(srcdir)/tools/example/*)

.PHONY: deb bundle
deb: all
	MAKE="$(MAKE)" $(srcdir)/packaging/deb $(VERSION)
bundle: dist
	JAVA_HOME=$(JAVA_HOME) $(srcdir)/packaging/bundle $(distdir).tar.gz

# The dynamic linker finds a bare "libsampler.so" in /usr/local/lib only through its cache.
refresh_linker_cache = test -n "$(DESTDIR)" || test "$$(id -u)" != 0 || \
	PATH="$$PATH:/sbin" ldconfig || echo "run ldconfig, or give -agentpath the agent's full path"
install-exec-hook:
	@$(refresh_linker_cache)
uninstall-hook:
	@$(refresh_linker_cache)
