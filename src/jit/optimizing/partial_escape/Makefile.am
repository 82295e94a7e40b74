# The sources of src/jit/optimizing/partial_escape, one a line.
libwinnow_a_SOURCES += src/jit/optimizing/partial_escape/merging.c
libwinnow_a_SOURCES += src/jit/optimizing/partial_escape/objects.c
libwinnow_a_SOURCES += src/jit/optimizing/partial_escape/virtual_object.h
libwinnow_a_SOURCES += src/jit/optimizing/partial_escape/walk.c
libwinnow_a_SOURCES += src/jit/optimizing/partial_escape/stand_ins.c
libwinnow_a_SOURCES += src/jit/optimizing/partial_escape/lifetimes.c
