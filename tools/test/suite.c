// suite.c: a test program is up to three packages: the one under test with its _test files, the
// files that say `package NAME_test`, and a generated main that imports both.
#include <string.h>
#include <unictype.h>
#include <unistr.h>

#include "compiler/fail.h"
#include "lang/folder.h"
#include "lang/syntax/syntax.h"
#include "tools/test/test.h"

// The parts of the generated file.
typedef struct {
    Text imports, tests, benchmarks;
    const char *test_main;
} Listing;

static bool is_external(Source *source) {
    FileSyntax file = parse_file(source, false);
    exit_if_errors();
    return has_suffix(file.package_name->name, "_test");
}

// Test, TestSum and Test_sum are tests. Testify is not.
static bool is_named_as(const Object *function, const char *prefix) {
    if (strncmp(function->name, prefix, strlen(prefix)) != 0)
        return false;
    ucs4_t next = 0;
    u8_next(&next, (const uint8_t *)function->name + strlen(prefix));
    return !uc_is_general_category(next, UC_LOWERCASE_LETTER);
}

// Whether the function is a func(*testing.NAME).
static bool takes(Object *function, const char *name) {
    Type *want = pointer_to(object_type(package_member(load_library("testing"), name)));
    return object_type(function) == func_type(types_of(want), (Types){0}, false);
}

static void check_signature(Object *function, const char *parameter, const char *type) {
    const char *want = arena_printf("func %s(%s *testing.%s)", function->name, parameter, type);
    if (function->type_params.count > 0)
        error_at(function->span, "%s has type parameters, must be: %s", function->name, want);
    else if (!takes(function, type))
        error_at(function->span, "wrong signature for %s, must be: %s", function->name, want);
}

static void list_package(Listing *listing, Package *package, const char *alias) {
    bool is_used = false;
    FOR_EACH(f, package->objects) {
        if (f->kind != OBJECT_FUNC || f->func->receiver_syntax ||
            !is_test_file(place_of(f->span.start).source->path))
            continue;
        const char *whole_name = arena_printf("%s.%s", alias, f->name);
        if (strcmp(f->name, "TestMain") == 0 && !takes(f, "T")) {
            check_signature(f, "m", "M");
            if (listing->test_main)
                error_at(f->span, "multiple definitions of TestMain");
            listing->test_main = whole_name;
        } else if (is_named_as(f, "Test")) {
            check_signature(f, "t", "T");
            text_printf(&listing->tests, "\t{\"%s\", %s},\n", f->name, whole_name);
        } else if (is_named_as(f, "Benchmark")) {
            check_signature(f, "b", "B");
            text_printf(&listing->benchmarks, "\t{\"%s\", %s},\n", f->name, whole_name);
        } else {
            continue;
        }
        is_used = true;
    }
    text_printf(&listing->imports, "import %s \"%s\"\n", is_used ? alias : "_", package->path);
    exit_if_errors();
}

static const char *text_or_empty(Text text) {
    return text.count > 0 ? text.at : "";
}

static Source *write_main(const Listing *listing, const char *import_path) {
    char *text = arena_printf("package main\n"
                              "import \"testing\"\n"
                              "%s"
                              "var tests = []testing.InternalTest{\n%s}\n"
                              "var benchmarks = []testing.InternalBenchmark{\n%s}\n"
                              "func main() { testing.RunPackage(\"%s\", tests, benchmarks, %s) }\n",
                              text_or_empty(listing->imports), text_or_empty(listing->tests),
                              text_or_empty(listing->benchmarks), import_path,
                              listing->test_main ? listing->test_main : "nil");
    // With a path in the library, no report takes it for a file of the user's.
    return source_of(arena_printf("%s/testing/_testmain.gl", library_folder), text, strlen(text));
}

Package *load_suite(const char *folder, const char *import_path) {
    Sources all = read_file_or_folder(folder, true), own = {0}, external = {0};
    bool has_tests = false;
    FOR_EACH(source, all) {
        has_tests |= is_test_file(source->path);
        if (is_test_file(source->path) && is_external(source))
            PUSH(external, source);
        else
            PUSH(own, source);
    }
    if (load_library(import_path))
        fail("the import path %s is the library's; give the module another name", import_path);

    Listing listing = {0};
    if (own.count > 0)
        list_package(&listing, load_under_test(import_path, own), "tested");
    if (external.count > 0)
        list_package(&listing, load_under_test(arena_printf("%s_test", import_path), external),
                     "external");
    if (!has_tests)
        return NULL;
    Sources main = {0};
    PUSH(main, write_main(&listing, import_path));
    return load_under_test(arena_printf("%s.test", import_path), main);
}
