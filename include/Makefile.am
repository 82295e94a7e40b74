# What a plugin builds against.
pkginclude_HEADERS = include/winnow/escape.h

pkgconfigdir = $(datadir)/pkgconfig
pkgconfig_DATA = winnow.pc
CLEANFILES += winnow.pc
# Its path is relative, so that an installation can be moved.
winnow.pc: Makefile
	$(AM_V_GEN)printf '%s\n' \
		"includedir=\$${pcfiledir}/$$(realpath -ms --relative-to='$(pkgconfigdir)' '$(includedir)')" '' \
		'Name: $(PACKAGE_NAME)' 'Description: The interface for escape-analysis plugins' \
		'Version: $(PACKAGE_VERSION)' 'Cflags: -I$${includedir}' >$@
