// check.h: what the front end offers: checked packages, and their parts on demand.
//
// A program's own packages are checked whole. Of the library, only what is used gets checked.
#ifndef GOLET_LANG_CHECK_H
#define GOLET_LANG_CHECK_H

#include "lang/tree.h"

// ---- Packages (package.c). An error in a program is printed, and ends the process.

typedef LIST(Package *) Packages;
extern Packages all_packages; // each after those that it imports
extern const char *library_folder;

Package *load_program(const char *file_or_folder);
Package *load_library(const char *import_path);

// For golet test, which chooses the files itself. It first asks what their folder is imported as.
const char *import_path_of(const char *folder);
Package *load_under_test(const char *import_path, Sources sources);

// ---- Declarations (check/)

void check_package(Package *package);
Object *package_member(Package *package, const char *name); // NULL if absent
Type *object_type(Object *object);
void resolve_underlying(Type *named);
Object *instance_of_func(Object *generic, Types args);
Func *checked_func(Object *function); // an instance's is that of its origin
Type *error_type(void);
Exprs spread(Expr *tuple); // an EXPR_RESULT for each of its values

#endif
