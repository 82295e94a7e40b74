# The tests; see docs/testing.md.
check_PROGRAMS = unit-tests
unit_tests_LDADD = libwinnow.a $(VM_LIBS) $(TEST_LIBS)

PYTHON_FOR_TESTS = WINNOW_BUILD='$(abs_builddir)' $(PYTHON) -B

# One after the other, since each keeps two processors busy.
check-local:
	$(MAKE) $(AM_MAKEFLAGS) -j1 --keep-going check-unit check-verdicts check-commands check-programs \
		check-generated

check-unit: unit-tests
	./unit-tests --jobs 2 --timeout 120

check-commands: all
	$(PYTHON_FOR_TESTS) -m unittest discover -s $(srcdir)/tests/commands -t $(srcdir)/tests

check-programs: all
	$(PYTHON_FOR_TESTS) $(srcdir)/tests/run_programs.py

# Not part of `check`: it needs the packages that docs/testing.md names.
check-applications: all
	$(PYTHON_FOR_TESTS) -m unittest discover -s $(srcdir)/tests/applications -t $(srcdir)/tests

SOAK_SECONDS = 600
soak: all
	$(JDK)/bin/javac -d test-cache/soak $(srcdir)/tests/soak/Soak.java
	./winnow -Xmx64m -cp test-cache/soak Soak $(SOAK_SECONDS)

clean-local:
	rm -rf test-cache

.PHONY: soak check-applications check-unit check-commands check-programs

EXTRA_DIST += tests/commands tests/programs tests/run_programs.py tests/support.py
EXTRA_DIST += tests/jni

unit_tests_SOURCES =
unit_tests_SOURCES += tests/unit/symbol_test.c
unit_tests_SOURCES += tests/unit/collector_test.c
unit_tests_SOURCES += tests/unit/heap_fixture.c
unit_tests_SOURCES += tests/unit/heap_fixture.h
unit_tests_SOURCES += tests/unit/heap_model_test.c
unit_tests_SOURCES += tests/unit/local_heap_test.c
unit_tests_SOURCES += tests/unit/hierarchy_test.c
unit_tests_SOURCES += tests/unit/crash_report_test.c
unit_tests_SOURCES += tests/unit/class_builder.c
unit_tests_SOURCES += tests/unit/class_builder.h
unit_tests_SOURCES += tests/unit/class_format_test.c
unit_tests_SOURCES += tests/unit/flow_test.c
unit_tests_SOURCES += tests/unit/verifier_test.c
unit_tests_SOURCES += tests/unit/allocation_site_test.c
unit_tests_SOURCES += tests/unit/arena_test.c
unit_tests_SOURCES += tests/unit/bit_set_test.c
unit_tests_SOURCES += tests/unit/hash_table_test.c
unit_tests_SOURCES += tests/unit/options_test.c
unit_tests_SOURCES += tests/unit/back_end_test.c
unit_tests_SOURCES += tests/unit/encoder_test.c
unit_tests_SOURCES += tests/unit/graph_evaluator.c
unit_tests_SOURCES += tests/unit/parallel_move_test.c
unit_tests_SOURCES += tests/unit/random_graph.c
unit_tests_SOURCES += tests/unit/random_graph.h
EXTRA_DIST += tests/escape
unit_tests_SOURCES += tests/unit/control_group_test.c
unit_tests_SOURCES += tests/unit/compile_commands_test.c
unit_tests_SOURCES += tests/unit/directives_test.c
unit_tests_SOURCES += tests/unit/named_method.h
unit_tests_SOURCES += tests/unit/task_queue_test.c
EXTRA_DIST += tests/applications tests/soak
