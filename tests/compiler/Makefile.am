# Tests of the compiler through WhiteBox, and fuzzing of what controls it; see docs/compilation.md.
EXTRA_DIST += tests/compiler
CLEANFILES += control-fuzzer

control-fuzzer: tests/compiler/fuzz_control.c src/jit/control/commands.c \
		src/jit/control/directive_parser.c src/jit/control/method_pattern.c \
		src/jit/control/settings.c $(filter src/base/%.c,$(libwinnow_a_SOURCES))
	$(AM_V_GEN)clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		-I. $(AM_CPPFLAGS) -fwrapv -msse4.2 -o $@ $^

fuzz-control: control-fuzzer
	mkdir -p control-corpus
	ASAN_OPTIONS=detect_leaks=0 ./control-fuzzer $(FUZZ_LIMIT) -max_len=1000 \
		-close_fd_mask=3 control-corpus $(srcdir)/tests/compiler/samples

.PHONY: fuzz-control
