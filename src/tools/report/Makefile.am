# The winnow-report command.
bin_PROGRAMS += winnow-report
winnow_report_LDADD = $(TOOL_LIBS)
winnow_report_SOURCES =
winnow_report_SOURCES += src/tools/report/checks.c
winnow_report_SOURCES += src/tools/report/flame_graph.c
winnow_report_SOURCES += src/tools/report/html.c
winnow_report_SOURCES += src/tools/report/html.h
winnow_report_SOURCES += src/tools/report/load.c
winnow_report_SOURCES += src/tools/report/main.c
winnow_report_SOURCES += src/tools/report/model.h
winnow_report_SOURCES += src/tools/report/oracle.c
winnow_report_SOURCES += src/tools/report/outputs.h
winnow_report_SOURCES += src/tools/report/ranking.c
winnow_report_SOURCES += src/tools/report/rows.c
winnow_report_SOURCES += src/tools/report/rows.h
winnow_report_SOURCES += src/tools/report/sources.c
winnow_report_SOURCES += src/tools/report/wording.c
winnow_report_SOURCES += src/tools/report/wording.h
winnow_report_SOURCES += src/tools/report/page.css
winnow_report_SOURCES += src/tools/report/page.js

# The assembler includes these two, so the compiler does not report them.
src/tools/report/html.$(OBJEXT): src/tools/report/page.css src/tools/report/page.js

man1_MANS += winnow-report.1
CLEANFILES += winnow-report.1
winnow-report.1: scripts/format_help.py src/tools/report/main.c | winnow-report
	$(AM_V_GEN)$(PYTHON) $(srcdir)/scripts/format_help.py ./winnow-report >$@.new && mv $@.new $@
