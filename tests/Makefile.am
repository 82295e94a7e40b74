# The tests; see docs/testing.md.
check_PROGRAMS = unit-tests
unit_tests_LDADD = libwinnow.a $(VM_LIBS) $(TEST_LIBS)
unit_tests_LDFLAGS = $(AM_LDFLAGS) -no-pie -Wl,--unresolved-symbols=ignore-all

check-local: check-unit
check-unit: unit-tests
	./unit-tests --jobs 2 --timeout 120
.PHONY: check-unit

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
