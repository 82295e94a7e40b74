# Tests of the parser and the verifier on many classes; see docs/class-files.md.
EXTRA_DIST += tests/classfile/CompareVerdicts.java tests/classfile/Mutator.java \
	tests/classfile/Verdicts.java tests/classfile/fuzz_class_file.c
unit_tests_SOURCES += tests/classfile/small_world.c tests/classfile/small_world.h
CLEANFILES += verdicts.jar class-file-fuzzer

verdicts.jar: tests/classfile/CompareVerdicts.java tests/classfile/Mutator.java \
		tests/classfile/Verdicts.java
	$(AM_V_GEN)$(JDK)/bin/javac -d $@.classes $^ && \
	$(JDK)/bin/jar cfe $@ CompareVerdicts -C $@.classes . && rm -r $@.classes

check-verdicts: all verdicts.jar
	$(JDK)/bin/java -jar verdicts.jar ./winnow 20 1000 jdk.compiler

MUTANTS = 50000
JAR_FOLDER = /usr/share/java
compare-verdicts: all verdicts.jar
	$(JDK)/bin/java -jar verdicts.jar ./winnow 1 $(MUTANTS) image \
		$$(sed -n 's|^// jars:||p' $(srcdir)/bench/apps/*.java | xargs printf '$(JAR_FOLDER)/%s ')

class-file-fuzzer: tests/classfile/fuzz_class_file.c tests/classfile/small_world.c \
		$(filter src/base/%.c src/classfile/%.c,$(libwinnow_a_SOURCES))
	$(AM_V_GEN)clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		$(AM_CPPFLAGS) -fwrapv -msse4.2 -o $@ $^

FUZZ_SECONDS = 180
FUZZ_LIMIT = -max_total_time=$(FUZZ_SECONDS)
fuzz-class-files: class-file-fuzzer
	test -d fuzz-corpus || $(JDK)/bin/jimage extract --dir fuzz-corpus \
		--include 'regex:/java.base/java/(lang/runtime|util/(regex|zip))/.*' $(JDK)/lib/modules
	./class-file-fuzzer $(FUZZ_LIMIT) -max_len=6000 -detect_leaks=0 fuzz-corpus

.PHONY: check-verdicts compare-verdicts fuzz-class-files
