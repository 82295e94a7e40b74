# The commands.
bin_PROGRAMS += winnow
winnow_LDADD = libwinnow.a
winnow_SOURCES = src/tools/winnow.c
