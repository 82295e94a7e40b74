# The sources of src/jit/optimizing, one a line.
libwinnow_a_SOURCES += src/jit/optimizing/dead_code.c
libwinnow_a_SOURCES += src/jit/optimizing/lower_boxes.c
libwinnow_a_SOURCES += src/jit/optimizing/passes.h
libwinnow_a_SOURCES += src/jit/optimizing/simplify.c
libwinnow_a_SOURCES += src/jit/optimizing/initialization.c
libwinnow_a_SOURCES += src/jit/optimizing/load_elimination.c
libwinnow_a_SOURCES += src/jit/optimizing/selects.c
libwinnow_a_SOURCES += src/jit/optimizing/state_mapper.c
libwinnow_a_SOURCES += src/jit/optimizing/state_mapper.h
libwinnow_a_SOURCES += src/jit/optimizing/tail_duplication.c
libwinnow_a_SOURCES += src/jit/optimizing/writes.c
libwinnow_a_SOURCES += src/jit/optimizing/writes.h
libwinnow_a_SOURCES += src/jit/optimizing/passes.def
libwinnow_a_SOURCES += src/jit/optimizing/check_markers.c
libwinnow_a_SOURCES += src/jit/optimizing/load_elimination.h
libwinnow_a_SOURCES += src/jit/optimizing/range_tests.c
