# The sources of src/jit/report, one a line.
libwinnow_a_SOURCES += src/jit/report/census.c
libwinnow_a_SOURCES += src/jit/report/census.h
libwinnow_a_SOURCES += src/jit/report/counters.c
libwinnow_a_SOURCES += src/jit/report/report.c
libwinnow_a_SOURCES += src/jit/report/report.h
libwinnow_a_SOURCES += src/jit/report/tally.c
libwinnow_a_SOURCES += src/jit/report/tally.h
libwinnow_a_SOURCES += src/jit/report/writer.c
libwinnow_a_SOURCES += src/jit/report/writer.h
libwinnow_a_SOURCES += src/jit/report/oracle.c
libwinnow_a_SOURCES += src/jit/report/oracle.h
