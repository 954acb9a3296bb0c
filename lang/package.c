// package.c: finds, reads and imports packages. A folder is a package; an import path names a
// folder of the library, or one below the nearest go.mod.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lang/check/checker.h"
#include "lang/folder.h"

Packages all_packages;
const char *library_folder;

static Map by_path;
static Packages loading; // the chain of imports that led here
static const char *module_name, *module_folder;

static Package *load_sources(Package *package, Sources sources) {
    int errors_before = error_count();
    package->is_loading = true;
    package->scope = new_scope(universe());
    map_put(&by_path, package->path, package);
    LIST(FileSyntax) files = {0};
    FOR_EACH(source, sources)
        PUSH(files, parse_file(source, package->is_library));
    if (error_count() > errors_before)
        exit_if_errors();
    PUSH(loading, package);
    collect_declarations(package, files.at, files.count);
    loading.count--;
    package->is_loading = false;
    PUSH(all_packages, package);
    if (!package->is_library) {
        check_package(package);
        if (loading.count > 0 && error_count() > errors_before)
            exit_if_errors();
    }
    return package;
}

static Package *load(const char *import_path, Sources sources, bool is_library) {
    if (sources.count == 0)
        return NULL;
    return load_sources(NEW(Package, .path = intern(import_path), .is_library = is_library),
                        sources);
}

static void read_module_file(const char *path) {
    Source *source = source_read(path);
    for (const char *line = source ? source->text : NULL; line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\r\n");
        if (strncmp(line, "module", 6) == 0) {
            line += 6 + strspn(line + 6, " \t\"");
            module_name = arena_copy(line, strcspn(line, " \t\r\n\""));
            return;
        }
    }
    error_at((Span){0}, "%s has no line `module NAME`", path);
    exit_if_errors();
}

static void find_module(const char *start) {
    const char *slash = strrchr(start, '/');
    const char *folder = is_folder(start) ? start
                         : slash          ? arena_copy(start, slash + 1 - start)
                                          : ".";
    struct stat here, below = {0};
    while (stat(folder, &here) == 0 &&
           (here.st_ino != below.st_ino || here.st_dev != below.st_dev)) {
        const char *separator = has_suffix(folder, "/") ? "" : "/";
        const char *path = arena_printf("%s%sgo.mod", folder, separator);
        if (stat(path, &below) == 0) {
            module_folder = arena_printf("%s%s", folder, separator);
            return read_module_file(path);
        }
        below = here;
        folder = arena_printf("%s%s..", folder, separator);
    }
}

static bool can_be_initialised(const Package *package, const Map *done) {
    bool can = !map_get(done, package);
    FOR_EACH(imported, package->imports)
        can = can && (imported->is_library || map_get(done, imported));
    return can;
}

// Spec, "Program initialization": of the packages that are ready, the first by its path is next.
// The library's, whose order cannot be seen, go before all others.
static void order_packages(void) {
    Packages ordered = {0};
    Map done = {0};
    while (ordered.count < all_packages.count) {
        Package *next = NULL;
        FOR_EACH(package, all_packages) {
            if (!can_be_initialised(package, &done) || (next && next->is_library))
                continue;
            if (!next || package->is_library || strcmp(package->path, next->path) < 0)
                next = package;
        }
        map_put(&done, next, next);
        PUSH(ordered, next);
    }
    all_packages = ordered;
}

Package *load_program(const char *file_or_folder) {
    module_folder = file_or_folder; // go.mod is looked for only if an import needs it
    Package *package = load("main", read_file_or_folder(file_or_folder, false), false);
    exit_if_errors();
    order_packages();
    return package;
}

const char *import_path_of(const char *folder) {
    find_module(folder);
    char *whole = realpath(folder, NULL);
    char *root = module_name ? realpath(module_folder, NULL) : NULL;
    const char *path = "command-line-arguments"; // Go's name for a package outside any module
    if (whole && root)
        path = arena_printf("%s%s", module_name, whole + (root[1] || !whole[1] ? strlen(root) : 0));
    free(whole);
    free(root);
    return path;
}

Package *load_under_test(const char *import_path, Sources sources) {
    Package *package = NEW(Package, .path = intern(import_path), .is_under_test = true);
    load_sources(package, sources);
    exit_if_errors();
    order_packages();
    return package;
}

Package *load_library(const char *import_path) {
    Package *known = map_get(&by_path, intern(import_path));
    if (known)
        return known;
    const char *folder = arena_printf("%s/%s", library_folder, import_path);
    return load(import_path, read_folder(folder, false), true);
}

static Package *load_from_module(const char *path) {
    static bool has_looked;
    if (!has_looked && module_folder)
        find_module(module_folder);
    has_looked = true;
    size_t length = module_name ? strlen(module_name) : 0;
    if (!length || strncmp(path, module_name, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    const char *folder = arena_printf("%s%s", module_folder, path + length + (path[length] != 0));
    return load(path, read_folder(folder, false), false);
}

static void report_import_cycle(const Package *first, Span span) {
    Text chain = {0};
    FOR_EACH(package, loading) {
        if (package == first || chain.count > 0)
            text_printf(&chain, "%s imports ", package->path);
    }
    error_at(span, "import cycle not allowed: %s%s", chain.at, first->path);
    exit_if_errors();
}

static void report_missing(const char *path, Span span) {
    bool is_third_party = memchr(path, '.', strcspn(path, "/"));
    if (module_name && strncmp(path, module_name, strlen(module_name)) == 0) {
        error_at(span, "package %s is not in module %s: its folder has no source files", path,
                 module_name);
    } else if (is_third_party) {
        error_at(span, "cannot import %s: Golet leaves out third-party modules", path);
    } else {
        error_at(span, "package %s is not in std: Golet leaves it out, or it is misspelt", path);
        error_hint("docs/library.md lists the packages; your own need a go.mod with `module NAME`");
    }
}

static bool is_valid_path(const char *path) {
    for (const char *p = path; *p; p++) {
        if ((unsigned char)*p <= ' ' || strchr("!\"#$%&'()*,:;<=>?[\\]^`{|}\x7f", *p))
            return false;
    }
    return *path && !strchr("./", *path) && !strstr(path, "/.") && !strstr(path, "//") &&
           !has_suffix(path, "/");
}

Package *import_package(Package *importer, const char *path, Span span) {
    if (!is_valid_path(path)) {
        error_at(span, "invalid import path: %s", span_text(span));
        return NULL;
    }
    bool is_private = strcmp(path, "unsafe") == 0 || strncmp(path, "internal/", 9) == 0;
    Package *package = NULL;
    if (importer->is_library || !is_private)
        package = strcmp(path, "unsafe") == 0 ? unsafe_package() : load_library(path);
    if (!package)
        package = load_from_module(path);
    if (!package)
        report_missing(path, span);
    else if (strcmp(package->name, "main") == 0 && !package->is_under_test)
        error_at(span, "import \"%s\" is a program, not an importable package", path);
    else if (package->is_loading)
        report_import_cycle(package, span);
    else
        return PUSH(importer->imports, package);
    return NULL;
}
