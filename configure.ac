AC_PREREQ([2.69])
AC_INIT([Sampler], [0.1.0], [], [sampler])
AC_CONFIG_SRCDIR([src/schema/event.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

dnl SAMPLER_LACK(what is missing, Debian package): all are reported together, at the end.
AC_DEFUN([SAMPLER_LACK], [lacking="$lacking${lacking:+, }$1" packages="$packages $2"])
AC_DEFUN([SAMPLER_STOP_IF_LACKING], [AS_IF([test -n "$lacking"], [AC_MSG_ERROR([missing: $lacking.
On Debian or Ubuntu, run: apt-get install$packages])])])
lacking= packages=

AC_CHECK_PROGS([CC], [gcc cc clang])
AS_IF([test -z "$CC"], [SAMPLER_LACK([a C compiler], [gcc libc6-dev])])
AS_IF([command -v "${MAKE:-make}" >/dev/null], [], [SAMPLER_LACK([GNU make], [make])])
PKG_PROG_PKG_CONFIG([0.9.0], [:])
AS_IF([test -z "$PKG_CONFIG"], [SAMPLER_LACK([pkg-config], [pkg-config])])
SAMPLER_STOP_IF_LACKING

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

AC_SUBST([PACKAGES_CFLAGS])
AC_SUBST([PACKAGES_LIBS])
dnl SAMPLER_NEED(VARIABLE, pkg-config modules, Debian package)
AC_DEFUN([SAMPLER_NEED], [PKG_CHECK_MODULES([$1], [$2],
  [PACKAGES_CFLAGS="$PACKAGES_CFLAGS $$1_CFLAGS" PACKAGES_LIBS="$PACKAGES_LIBS $$1_LIBS"],
  [SAMPLER_LACK([$2], [$3])])])
SAMPLER_NEED([UNWIND], [libunwind-generic], [libunwind-dev])
SAMPLER_NEED([LZMA], [liblzma], [liblzma-dev])
SAMPLER_NEED([URCU], [liburcu-mb liburcu-cds], [liburcu-dev])
SAMPLER_NEED([ZSTD], [libzstd], [libzstd-dev])
SAMPLER_NEED([XXHASH], [libxxhash], [libxxhash-dev])
SAMPLER_NEED([ZLIB], [zlib], [zlib1g-dev])
SAMPLER_NEED([JANSSON], [jansson], [libjansson-dev])
SAMPLER_NEED([EVENT], [libevent], [libevent-dev])
SAMPLER_NEED([NCURSES], [ncursesw], [libncurses-dev])
SAMPLER_NEED([CHECK], [check], [check])
AC_CHECK_HEADER([libiberty/demangle.h], [], [SAMPLER_LACK([libiberty], [libiberty-dev])], [ ])
AC_CHECK_PROGS([SCDOC], [scdoc])
AS_IF([test -z "$SCDOC"], [SAMPLER_LACK([scdoc], [scdoc])])

AC_ARG_VAR([JAVA_HOME], [the JDK to build against])
AS_IF([test -z "$JAVA_HOME"],
  [JAVA_HOME=$(readlink -f "$(command -v javac)"); JAVA_HOME=${JAVA_HOME%/bin/javac}])
AC_MSG_CHECKING([for a JDK])
AS_IF([test -f "$JAVA_HOME/include/jvmti.h" && test -x "$JAVA_HOME/bin/javac"],
  [AC_MSG_RESULT([$JAVA_HOME])],
  [AC_MSG_RESULT([no])
   SAMPLER_LACK([a JDK (JAVA_HOME is '$JAVA_HOME')], [default-jdk-headless])])
AC_SUBST([JAVAC], ["$JAVA_HOME/bin/javac"])
AS_IF(["$JAVAC" --release 8 -version >/dev/null 2>&1], [java_release="--release 8"])
AC_SUBST([JAVACFLAGS], ["$java_release -encoding UTF-8 -Xlint:all,-options"])

SAMPLER_STOP_IF_LACKING
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
