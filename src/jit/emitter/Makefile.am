# The sources of src/jit/emitter, one a line.
libwinnow_a_SOURCES += src/jit/emitter/emitter.c
libwinnow_a_SOURCES += src/jit/emitter/emitter.h
libwinnow_a_SOURCES += src/jit/emitter/fold_arithmetic.c
libwinnow_a_SOURCES += src/jit/emitter/fold_constants.c
libwinnow_a_SOURCES += src/jit/emitter/fold_division.c
libwinnow_a_SOURCES += src/jit/emitter/fold_memory.c
libwinnow_a_SOURCES += src/jit/emitter/knowledge.c
libwinnow_a_SOURCES += src/jit/emitter/ranges.c
