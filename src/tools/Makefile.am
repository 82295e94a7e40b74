# The commands, and the documents made from their help.
bin_PROGRAMS += winnow
winnow_LDADD = libwinnow.a
winnow_SOURCES = src/tools/winnow.c
winnow_SOURCES += src/tools/help.c
winnow_SOURCES += src/tools/help.h
winnow_SOURCES += src/tools/installation.c
winnow_SOURCES += src/tools/installation.h
winnow_SOURCES += src/tools/java_arguments.c
winnow_SOURCES += src/tools/java_arguments.h

# The JDK-shaped folder lies beside libjvm.so, where the VM looks for it.
MAKE_JDK_FOLDER = $(srcdir)/scripts/make-jdk-folder '$(JDK)' winnow

all-local: jdk/bin/java
jdk/bin/java: winnow scripts/make-jdk-folder
	$(AM_V_GEN)$(MAKE_JDK_FOLDER) jdk

install-exec-local: winnow
	$(MAKE_JDK_FOLDER) '$(DESTDIR)$(pkglibdir)/jdk'

uninstall-local:
	rm -rf '$(DESTDIR)$(pkglibdir)/jdk'

FORMAT_HELP = $(PYTHON) $(srcdir)/scripts/format_help.py ./winnow

man1_MANS = winnow.1
CLEANFILES += winnow.1
winnow.1: scripts/format_help.py src/tools/help.c src/base/options.def | winnow
	$(AM_V_GEN)$(FORMAT_HELP) >$@.new && mv $@.new $@

update-docs: winnow
	$(FORMAT_HELP) --page $(srcdir)/docs/options.md >options.md
	mv options.md $(srcdir)/docs/options.md

check-docs: winnow
	@$(FORMAT_HELP) --page $(srcdir)/docs/options.md | diff $(srcdir)/docs/options.md - || \
		{ echo "docs/options.md is out of date: run make update-docs"; exit 1; }

.PHONY: update-docs check-docs
