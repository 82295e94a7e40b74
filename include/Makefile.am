# What a plugin builds against.
pkginclude_HEADERS = include/winnow/escape.h

examplesdir = $(docdir)/examples
dist_examples_DATA = examples/Escapes.java examples/Report.java
pluginexamplesdir = $(examplesdir)/plugin
dist_pluginexamples_DATA = examples/plugin/odds.c

pkgconfigdir = $(datadir)/pkgconfig
pkgconfig_DATA = winnow.pc
CLEANFILES += winnow.pc
# Its paths are relative, so that an installation can be moved.
FROM_PKGCONFIG = \$${pcfiledir}/$$(realpath -ms --relative-to='$(pkgconfigdir)' '$(1)')
winnow.pc: Makefile
	$(AM_V_GEN)printf '%s\n' "includedir=$(call FROM_PKGCONFIG,$(includedir))" \
		"examplesdir=$(call FROM_PKGCONFIG,$(examplesdir))" '' \
		'Name: $(PACKAGE_NAME)' 'Description: The interface for escape-analysis plugins' \
		'Version: $(PACKAGE_VERSION)' 'Cflags: -I$${includedir}' >$@
