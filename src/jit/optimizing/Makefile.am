# The sources of src/jit/optimizing, one a line.
libwinnow_a_SOURCES += src/jit/optimizing/dead_code.c
libwinnow_a_SOURCES += src/jit/optimizing/lower_boxes.c
libwinnow_a_SOURCES += src/jit/optimizing/passes.h
libwinnow_a_SOURCES += src/jit/optimizing/remove_polls.c
libwinnow_a_SOURCES += src/jit/optimizing/simplify.c
