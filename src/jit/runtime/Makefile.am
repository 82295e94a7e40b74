libwinnow_a_SOURCES += src/jit/runtime/compiled_code.h
