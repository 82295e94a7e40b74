# What winnow-report and winnow-matrix share.
noinst_LIBRARIES += libtools.a
TOOL_LIBS = libtools.a libwinnow.a $(JSON_LIBS) -lm
libtools_a_SOURCES =
libtools_a_SOURCES += src/tools/common/flags.c
libtools_a_SOURCES += src/tools/common/flags.h
libtools_a_SOURCES += src/tools/common/json_input.c
libtools_a_SOURCES += src/tools/common/json_input.h
libtools_a_SOURCES += src/tools/common/output.c
libtools_a_SOURCES += src/tools/common/output.h
libtools_a_SOURCES += src/tools/common/tool.c
libtools_a_SOURCES += src/tools/common/tool.h
