noinst_PROGRAMS += write-manual
write_manual_SOURCES = \
	tools/sampler/manual_bash.c \
	tools/sampler/manual_main.c tools/sampler/manual.h \
	tools/sampler/manual_pages.c \
	tools/sampler/manual_zsh.c
write_manual_LDADD = $(sampler_LDADD)
write_manual_DEPENDENCIES = $(tool_archives)

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
bashcompletion_DATA = manual/sampler
zshcompletion_DATA = manual/_sampler
noinst_DATA += manual/pages
CLEANFILES += manual/*

manual/sampler: write-manual
	$(AM_V_GEN)$(MKDIR_P) manual && ./write-manual bash >$@.new && mv $@.new $@

manual/_sampler: write-manual
	$(AM_V_GEN)$(MKDIR_P) manual && ./write-manual zsh >$@.new && mv $@.new $@

# Only the program knows the verbs, so it lists the pages too.
manual/pages: write-manual
	$(AM_V_GEN)$(MKDIR_P) manual && ./write-manual pages >$@.new && \
	for page in $$(cat $@.new); do \
		./write-manual $$page >manual/$$page.scd && \
		$(SCDOC) <manual/$$page.scd >manual/$$page.1 || exit; \
	done && mv $@.new $@

install-data-local: manual/pages
	$(MKDIR_P) '$(DESTDIR)$(mandir)/man1'
	$(INSTALL_DATA) $$(sed 's|.*|manual/&.1|' manual/pages) '$(DESTDIR)$(mandir)/man1'

uninstall-local: manual/pages
	for page in $$(cat manual/pages); do rm -f '$(DESTDIR)$(mandir)/man1/'$$page.1; done
