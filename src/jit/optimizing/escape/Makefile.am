# The sources of src/jit/optimizing/escape, one a line.
libwinnow_a_SOURCES += src/jit/optimizing/escape/escape.h
