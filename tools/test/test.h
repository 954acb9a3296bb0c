// test.h: golet test, which builds a package with its tests and runs them.
//
//   test.c      reads the options, builds, runs the program and gives the verdict
//   suite.c     loads the files, finds the tests, and writes a main package that lists them
//   json.c      turns what the program prints into the events of `go test -json`
//
// The tests are selected, run and reported by the program itself: see stdlib/testing.
#ifndef GOLET_TOOLS_TEST_H
#define GOLET_TOOLS_TEST_H

#include "lang/check.h"

#define TEST_USAGE "golet test [-run RE] [-bench RE] [-v] [--json] [--check] [DIR]"

// argv[0] is "test". Returns the exit status.
int test_command(int argc, char **argv);

// ---- suite.c. An error in the package is printed, and ends the process.

// Returns the generated main package, or NULL if the folder has no test files.
Package *load_suite(const char *folder, const char *import_path);

// ---- json.c

// Package testing starts its own lines with this when asked for -test.v=test2json.
enum { STATUS_MARK = '\x16' };

void json_start(const char *import_path);
void json_output(const char *text, size_t length); // whole lines, or the program's last words
void json_end(const char *action, const char *verdict, double seconds);
void json_build_failure(const char *import_path, const char *errors, const char *verdict);

#endif
