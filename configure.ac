AC_PREREQ([2.71])
AC_INIT([Winnow], [0.1.0], [], [winnow])
AC_CONFIG_SRCDIR([src/base/options.def])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar no-dist-gzip dist-xz -Wall -Wno-portability])
AM_SILENT_RULES([yes])

dnl WINNOW_MISSING(WHAT, DEBIAN-PACKAGE)
AC_DEFUN([WINNOW_MISSING], [AC_MSG_ERROR([$1 is missing: install the Debian package $2])])
dnl WINNOW_LIBRARY(HEADER, LIBRARY, FUNCTION, DEBIAN-PACKAGE, VARIABLE-TO-EXTEND)
AC_DEFUN([WINNOW_LIBRARY],
  [AC_CHECK_HEADER([$1], [], [WINNOW_MISSING([$1], [$4])])
   AC_CHECK_LIB([$2], [$3], [AS_VAR_APPEND([$5], [" -l$2"])], [WINNOW_MISSING([lib$2], [$4])])])

AS_IF([test -z "$CC" && ! command -v gcc >/dev/null], [WINNOW_MISSING([gcc], [build-essential])])
AC_PROG_CC
AM_PROG_AS
AM_PROG_AR
AC_PROG_RANLIB
AC_PATH_PROG([PYTHON], [python3])
AS_IF([test -z "$PYTHON"], [WINNOW_MISSING([python3], [python3])])

AC_CANONICAL_HOST
AS_CASE([$host], [x86_64-*linux*], [], [AC_MSG_ERROR([Winnow needs Linux on x86-64, not $host])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
  [SANITIZERS='-fsanitize=address,undefined -fno-sanitize-recover=all'
   AC_DEFINE_UNQUOTED([SANITIZER_LIBRARY], ["$($CC -print-file-name=libasan.so)"],
     [ASan's library, which must be loaded before the JDK's launcher runs.])])
AC_SUBST([SANITIZERS])

AC_ARG_WITH([jdk],
  [AS_HELP_STRING([--with-jdk=FOLDER], [the OpenJDK 17 to run on @<:@default: Debian's@:>@])],
  [JDK=$withval], [JDK=/usr/lib/jvm/java-17-openjdk-amd64])
AC_MSG_CHECKING([for OpenJDK 17])
AS_IF([test ! -f "$JDK/include/jni.h" || test ! -x "$JDK/bin/javac"],
  [WINNOW_MISSING([a JDK in $JDK], [openjdk-17-jdk-headless, or give --with-jdk=FOLDER])])
JDK=$(realpath -s "$JDK")
jdk_version=$(sed -n 's/^JAVA_VERSION="\(.*\)".*/\1/p' "$JDK/release")
dnl HeapMeter.java calls a method that came with 17.0.9.
AS_CASE([$jdk_version], [17.0.9* | 17.0.[[1-9]][[0-9]]*], [AC_MSG_RESULT([$JDK ($jdk_version)])],
  [AC_MSG_ERROR([$JDK is JDK ${jdk_version:-of an unknown version}, but Winnow needs 17, from update 17.0.9 on: install the Debian package openjdk-17-jdk-headless])])
AC_SUBST([JDK])
AC_DEFINE_UNQUOTED([CONFIGURED_JDK], ["$JDK"], [The JDK to run on, unless WINNOW_JDK names another.])

AC_CHECK_HEADER([uthash.h], [], [WINNOW_MISSING([uthash.h], [uthash-dev])])
WINNOW_LIBRARY([libunwind.h], [unwind], [unw_backtrace], [libunwind-dev], [VM_LIBS])
WINNOW_LIBRARY([Zydis/Zydis.h], [Zydis], [ZydisDecoderInit], [libzydis-dev], [VM_LIBS])
WINNOW_LIBRARY([criterion/criterion.h], [criterion], [criterion_initialize], [libcriterion-dev], [TEST_LIBS])
WINNOW_LIBRARY([json-c/json.h], [json-c], [json_object_new_uint64], [libjson-c-dev], [JSON_LIBS])
AC_SUBST([JSON_LIBS])
AC_SUBST([VM_LIBS], ["$VM_LIBS -lm"])
AC_SUBST([TEST_LIBS])

dnl A relative path, so that an installation can be moved.
library_from_launcher=$(
  test "$prefix" = NONE && prefix=$ac_default_prefix
  test "$exec_prefix" = NONE && exec_prefix=$prefix
  eval "exec_prefix=\"$exec_prefix\""
  eval "realpath -ms --relative-to=\"$bindir\" \"$libdir/$PACKAGE\"")
AC_DEFINE_UNQUOTED([INSTALLED_LIBRARY_FOLDER], ["$library_from_launcher"],
  [Where libjvm.so is installed, seen from the launcher's folder.])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
