# The sources of src/jit/x86_64, one a line.
libwinnow_a_SOURCES += src/jit/x86_64/conventions.h
