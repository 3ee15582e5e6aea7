AC_PREREQ([2.69])
AC_INIT([Sampler], [0.1.0], [], [sampler])
AC_CONFIG_SRCDIR([src/schema/event.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

AC_SUBST([PACKAGES_CFLAGS])
AC_SUBST([PACKAGES_LIBS])
dnl SAMPLER_NEED(VARIABLE, pkg-config modules, Debian package)
AC_DEFUN([SAMPLER_NEED], [PKG_CHECK_MODULES([$1], [$2],
  [PACKAGES_CFLAGS="$PACKAGES_CFLAGS $$1_CFLAGS" PACKAGES_LIBS="$PACKAGES_LIBS $$1_LIBS"],
  [AC_MSG_ERROR([$2 is missing: install the package $3])])])
SAMPLER_NEED([UNWIND], [libunwind-generic], [libunwind-dev])
SAMPLER_NEED([LZMA], [liblzma], [liblzma-dev])
SAMPLER_NEED([URCU], [liburcu-mb liburcu-cds], [liburcu-dev])
SAMPLER_NEED([ZSTD], [libzstd], [libzstd-dev])
SAMPLER_NEED([XXHASH], [libxxhash], [libxxhash-dev])
SAMPLER_NEED([ZLIB], [zlib], [zlib1g-dev])
SAMPLER_NEED([JANSSON], [jansson], [libjansson-dev])
SAMPLER_NEED([CHECK], [check], [check])

AC_ARG_VAR([JAVA_HOME], [the JDK to build against])
AS_IF([test -z "$JAVA_HOME"],
  [JAVA_HOME=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")])
AS_IF([test ! -f "$JAVA_HOME/include/jvmti.h"],
  [AC_MSG_ERROR([no JDK found: install the package default-jdk-headless, or set JAVA_HOME])])
AC_SUBST([JAVAC], ["$JAVA_HOME/bin/javac"])
AS_IF(["$JAVAC" --release 8 -version >/dev/null 2>&1], [java_release="--release 8"])
AC_SUBST([JAVACFLAGS], ["$java_release -encoding UTF-8 -Xlint:all,-options"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
