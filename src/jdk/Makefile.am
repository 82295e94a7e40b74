# The sources of src/jdk, one a line.
libwinnow_a_SOURCES += src/jdk/binding.h
libwinnow_a_SOURCES += src/jdk/callers.c
libwinnow_a_SOURCES += src/jdk/callers.h
libwinnow_a_SOURCES += src/jdk/crash_report.c
libwinnow_a_SOURCES += src/jdk/crash_report.h
libwinnow_a_SOURCES += src/jdk/handle_list.c
libwinnow_a_SOURCES += src/jdk/handle_list.h
libwinnow_a_SOURCES += src/jdk/platform.c
libwinnow_a_SOURCES += src/jdk/signals.c
libwinnow_a_SOURCES += src/jdk/stack_walker.c
libwinnow_a_SOURCES += src/jdk/support.c
libwinnow_a_SOURCES += src/jdk/thread_dump.c
libwinnow_a_SOURCES += src/jdk/thread_dump.h
libwinnow_a_SOURCES += src/jdk/thread_snapshot.c
libwinnow_a_SOURCES += src/jdk/thread_snapshot.h
libwinnow_a_SOURCES += src/jdk/threads.c
libwinnow_a_SOURCES += src/jdk/unsafe.c
