#include "lang/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool has_suffix(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool has_source_suffix(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".gl") == 0 || strcasecmp(dot, ".go") == 0);
}

bool is_test_file(const char *path) {
    return has_source_suffix(path) &&
           has_suffix(arena_copy(path, strlen(path) - strlen(".gl")), "_test");
}

// As in Go, a name that starts with . or _ is an editor's file or a draft.
static int is_package_file(const struct dirent *entry) {
    const char *name = entry->d_name;
    return has_source_suffix(name) && !strchr("._", name[0]) && name_allows_file(name);
}

Sources read_folder(const char *folder, bool with_tests) {
    Sources sources = {0};
    struct dirent **entries = NULL;
    int errors_before = error_count(),
        count = scandir(folder, &entries, is_package_file, alphasort);
    if (count < 0 && errno != ENOENT && errno != ENOTDIR)
        error_at((Span){0}, "%s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *path =
            arena_printf("%s%s%s", folder, has_suffix(folder, "/") ? "" : "/", entries[i]->d_name);
        free(entries[i]);
        Source *source = with_tests || !is_test_file(path) ? source_read(path) : NULL;
        if (source && header_allows_file(source))
            PUSH(sources, source);
    }
    free(entries);
    if (error_count() > errors_before)
        exit_if_errors();
    return sources;
}

// A file that is named is built whatever its constraints, as in Go.
Sources read_file_or_folder(const char *path, bool with_tests) {
    Sources sources = {0};
    struct stat info;
    if (stat(path, &info) != 0)
        error_at((Span){0}, "%s: %s", path, strerror(errno));
    else if (S_ISDIR(info.st_mode))
        sources = read_folder(path, with_tests);
    else if (has_source_suffix(path))
        PUSH(sources, source_read(path));
    else
        error_at((Span){0}, "%s: the name of a source file must end in .gl or .go", path);
    if (sources.count == 0 && error_count() == 0)
        error_at((Span){0}, "no .gl or .go files in %s, or none for linux/amd64", path);
    exit_if_errors();
    return sources;
}
