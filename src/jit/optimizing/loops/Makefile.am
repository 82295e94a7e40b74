# The sources of src/jit/optimizing/loops, one a line.
libwinnow_a_SOURCES += src/jit/optimizing/loops/carried_loads.c
libwinnow_a_SOURCES += src/jit/optimizing/loops/counter_bounds.c
libwinnow_a_SOURCES += src/jit/optimizing/loops/early_loads.c
libwinnow_a_SOURCES += src/jit/optimizing/loops/early_loads.h
libwinnow_a_SOURCES += src/jit/optimizing/loops/full_unrolling.c
libwinnow_a_SOURCES += src/jit/optimizing/loops/invariants.c
libwinnow_a_SOURCES += src/jit/optimizing/loops/loop_copy.c
libwinnow_a_SOURCES += src/jit/optimizing/loops/loop_copy.h
libwinnow_a_SOURCES += src/jit/optimizing/loops/loop_versions.c
libwinnow_a_SOURCES += src/jit/optimizing/loops/loop_versions.h
libwinnow_a_SOURCES += src/jit/optimizing/loops/loops.c
libwinnow_a_SOURCES += src/jit/optimizing/loops/loops.h
libwinnow_a_SOURCES += src/jit/optimizing/loops/partial_unrolling.c
libwinnow_a_SOURCES += src/jit/optimizing/loops/polls.c
libwinnow_a_SOURCES += src/jit/optimizing/loops/range_checks.c
libwinnow_a_SOURCES += src/jit/optimizing/loops/unswitching.c
