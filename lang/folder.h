// folder.h: which files make up a package.
#ifndef GOLET_LANG_FOLDER_H
#define GOLET_LANG_FOLDER_H

#include "lang/source.h"

bool has_suffix(const char *text, const char *suffix);
bool is_folder(const char *path);
bool has_source_suffix(const char *path);
bool is_test_file(const char *path);

// The folder's source files, in order of name, less those that are meant for another system.
Sources read_folder(const char *folder, bool with_tests);

// What a command line names. It ends the process if there is no source, or it cannot be read.
Sources read_file_or_folder(const char *path, bool with_tests);

// constraints.c: Go's build constraints, for linux/amd64.
bool name_allows_file(const char *name);
bool header_allows_file(const Source *source);

#endif
