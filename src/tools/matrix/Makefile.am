# The winnow-matrix command.
bin_PROGRAMS += winnow-matrix
winnow_matrix_LDADD = $(TOOL_LIBS)
winnow_matrix_SOURCES = src/tools/installation.c
winnow_matrix_SOURCES += src/tools/matrix/experiment.c
winnow_matrix_SOURCES += src/tools/matrix/experiment.h
winnow_matrix_SOURCES += src/tools/matrix/facts.c
winnow_matrix_SOURCES += src/tools/matrix/facts.h
winnow_matrix_SOURCES += src/tools/matrix/files.c
winnow_matrix_SOURCES += src/tools/matrix/main.c
winnow_matrix_SOURCES += src/tools/matrix/outputs.h
winnow_matrix_SOURCES += src/tools/matrix/plot.c
winnow_matrix_SOURCES += src/tools/matrix/process.c
winnow_matrix_SOURCES += src/tools/matrix/process.h
winnow_matrix_SOURCES += src/tools/matrix/record.c
winnow_matrix_SOURCES += src/tools/matrix/record.h
winnow_matrix_SOURCES += src/tools/matrix/record_file.c
winnow_matrix_SOURCES += src/tools/matrix/summary.c
winnow_matrix_SOURCES += src/tools/matrix/summary.h
winnow_matrix_SOURCES += src/tools/matrix/table.c

man1_MANS += winnow-matrix.1
CLEANFILES += winnow-matrix.1
winnow-matrix.1: scripts/format_help.py src/tools/matrix/main.c | winnow-matrix
	$(AM_V_GEN)$(PYTHON) $(srcdir)/scripts/format_help.py ./winnow-matrix >$@.new && mv $@.new $@
