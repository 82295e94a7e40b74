# The generator of test programs; see docs/testing.md.
EXTRA_DIST += tests/generator
CLEANFILES += generator.jar

generator.jar: $(wildcard $(srcdir)/tests/generator/*.java) tests/generator/generated/Support.java winnow.jar
	$(AM_V_GEN)$(JDK)/bin/javac -Xlint:all -cp winnow.jar -d $@.classes $(filter %.java,$^) && \
	$(JDK)/bin/jar cf $@ -C $@.classes . && rm -r $@.classes

GENERATOR_JAVA_COMMAND = $(JDK)/bin/java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
	-cp '$(abs_builddir)/generator.jar'

check-generated: all generator.jar
	$(GENERATOR_JAVA_COMMAND) -Dothers=100 -Dshrink=0 ComparePrograms ./winnow $(srcdir)/tests/generator 0 40

SEED = 1000
PROGRAM_COUNT = 20000
fuzz-programs: all generator.jar
	$(GENERATOR_JAVA_COMMAND) $(GENERATOR_FLAGS) ComparePrograms ./winnow $(srcdir)/tests/generator \
		$(SEED) $(PROGRAM_COUNT) $(WINNOW_FLAGS)

.PHONY: check-generated fuzz-programs
