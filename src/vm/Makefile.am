# The sources of src/vm, one a line.
libwinnow_a_SOURCES += src/vm/call.h
libwinnow_a_SOURCES += src/vm/class.h
libwinnow_a_SOURCES += src/vm/compiler_hooks.h
libwinnow_a_SOURCES += src/vm/exception.h
libwinnow_a_SOURCES += src/vm/frame.h
libwinnow_a_SOURCES += src/vm/hierarchy.h
libwinnow_a_SOURCES += src/vm/interpreter.h
libwinnow_a_SOURCES += src/vm/java_string.h
libwinnow_a_SOURCES += src/vm/loader.h
libwinnow_a_SOURCES += src/vm/method_handle.h
libwinnow_a_SOURCES += src/vm/monitor.h
libwinnow_a_SOURCES += src/vm/native.h
libwinnow_a_SOURCES += src/vm/resolve.h
libwinnow_a_SOURCES += src/vm/safepoint.h
libwinnow_a_SOURCES += src/vm/thread.h
libwinnow_a_SOURCES += src/vm/well_known.def
libwinnow_a_SOURCES += src/vm/well_known.h
