# One Makefile for the whole tree. Each folder lists its files in a fragment of its own.
# No target has compiler flags of its own, so every source is compiled exactly once.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/include -isystem $(JDK)/include -isystem $(JDK)/include/linux
AM_CFLAGS = -std=gnu11 -pthread -fPIC -fvisibility=hidden -fno-semantic-interposition \
	-fno-strict-aliasing -fwrapv -fno-omit-frame-pointer -ftls-model=initial-exec -msse4.2 \
	-Wall -Wextra $(WERROR) $(SANITIZERS)
# A start-up snapshot is tied to the build id.
AM_LDFLAGS = -Wl,--as-needed -Wl,-z,noexecstack -Wl,--build-id=sha1
AM_DISTCHECK_CONFIGURE_FLAGS = --with-jdk=$(JDK)

# Whatever make runs keeps its start-up snapshot in the build folder.
export XDG_CACHE_HOME = $(abs_builddir)/test-cache

# The whole VM, for libjvm.so and for the unit tests. A thin archive copies no objects.
noinst_LIBRARIES = libwinnow.a
libwinnow_a_SOURCES =
ARFLAGS = crT

# The JDK's libraries bind to the VM by this soname and by the version script's version.
# libgcc_s comes before libunwind, whose _Unwind_* would otherwise take over C++ exceptions in
# JNI libraries.
vmexecdir = $(pkglibdir)
vmexec_PROGRAMS = libjvm.so
libjvm_so_SOURCES =
libjvm_so_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-soname,libjvm.so -Wl,-Bsymbolic -Wl,-O1 \
	-Wl,--gc-sections -Wl,-z,defs \
	-Wl,--version-script=$(srcdir)/src/jdk/exports.map \
	-Wl,--whole-archive,libwinnow.a,--no-whole-archive \
	-Wl,--push-state,--no-as-needed,-lgcc_s,--pop-state
libjvm_so_LDADD = $(VM_LIBS)
libjvm_so_DEPENDENCIES = libwinnow.a src/jdk/exports.map

bin_PROGRAMS =
CLEANFILES =
EXTRA_DIST = src/jdk/exports.map CHANGELOG.md docs examples scripts
# Not plain "bench", which is also a target.
EXTRA_DIST += bench/apps bench/c2-error bench/compare bench/compute bench/features bench/harness
EXTRA_DIST += bench/kernels bench/mechanisms

example: all
	$(JDK)/bin/javac -d example-classes $(srcdir)/examples/Escapes.java
	EV='Escapes::*' ./winnow -Xbatch -cp example-classes Escapes

mostlyclean-local:
	rm -rf example-classes jdk

BENCHMARKS = kernels compute apps/Javac.java
bench: all
	PATH='$(JDK)/bin':"$$PATH" $(PYTHON) $(srcdir)/bench/compare peak $(BENCHMARKS) \
		--vm hotspot='java -XX:+UseSerialGC' --vm winnow=./winnow

# For scripts/lint, which runs in the source folder.
print-lint-flags:
	@echo -std=gnu11 -fno-caret-diagnostics -I$(abs_builddir) $(subst $(srcdir)/,,$(AM_CPPFLAGS))

.PHONY: example bench print-lint-flags

dist-hook:
	chmod -R u+w $(distdir) && find $(distdir) -name __pycache__ -prune -exec rm -r {} +

include include/Makefile.am
include src/base/Makefile.am
include src/classfile/Makefile.am
include src/vm/Makefile.am
include src/vm/mm/Makefile.am
include src/snapshot/Makefile.am
include src/jit/Makefile.am
include src/jit/back_end/Makefile.am
include src/jit/control/Makefile.am
include src/jit/builder/Makefile.am
include src/jit/emitter/Makefile.am
include src/jit/optimizing/Makefile.am
include src/jit/optimizing/escape/Makefile.am
include src/jit/optimizing/loops/Makefile.am
include src/jit/optimizing/partial_escape/Makefile.am
include src/jit/report/Makefile.am
include src/jit/runtime/Makefile.am
include src/jit/x86_64/Makefile.am
include src/jdk/Makefile.am
include src/java/Makefile.am
include src/tools/Makefile.am
include src/tools/common/Makefile.am
include src/tools/matrix/Makefile.am
include src/tools/report/Makefile.am
include tests/Makefile.am
include tests/classfile/Makefile.am
include tests/generator/Makefile.am
include tests/compiler/Makefile.am
