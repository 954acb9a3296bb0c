// summary.c: prints what a check has found, for people or as JSON.
#include <stdio.h>

#include <json-c/json.h>

#include "tools/check/check.h"

static const char *replay_command(Finding finding, char **argv, CheckOptions options) {
    Text command = {0};
    if (options.test_words)
        return arena_printf("golet test --seed %lu%s%s", finding.best.seed, options.replay_options,
                            options.test_words);
    text_printf(&command, "golet run --seed %lu%s", finding.best.seed, options.replay_options);
    for (char **word = argv; *word; word++)
        text_printf(&command, " %s", shell_word(*word));
    return command.at;
}

static void print_json(Outcome outcome, char **argv, CheckOptions options) {
    static const char *const kinds[] = {FINDING_KINDS(AS_FINDING_NAME)};
    json_object *whole = json_object_new_object(), *findings = json_object_new_array();
    FOR_EACH(finding, outcome.findings) {
        json_object *each = json_object_new_object();
        json_object_object_add(each, "kind", json_object_new_string(kinds[finding.best.kind]));
        json_object_object_add(each, "seed", json_object_new_uint64(finding.best.seed));
        json_object_object_add(each, "hits", json_object_new_uint64(finding.hits));
        json_object_object_add(each, "switches", json_object_new_uint64(finding.best.switches));
        json_object_object_add(each, "report", json_object_new_string(finding.report));
        json_object_object_add(each, "replay",
                               json_object_new_string(replay_command(finding, argv, options)));
        json_object_array_add(findings, each);
    }
    json_object_object_add(whole, "runs", json_object_new_uint64(outcome.runs));
    json_object_object_add(whole, "findings", findings);
    json_object_object_add(whole, "outputs", json_object_new_uint64(outcome.outputs));
    puts(json_object_to_json_string_ext(whole,
                                        JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(whole);
}

void print_outcome(Outcome outcome, char **argv, CheckOptions options) {
    if (options.as_json)
        return print_json(outcome, argv, options);
    FOR_EACH(finding, outcome.findings)
        printf("%s  found in %lu of %s; to see it again: %s\n\n", finding.report, finding.hits,
               counted(outcome.runs, "schedule"), replay_command(finding, argv, options));
    printf("%s in %s, which printed %s.\n",
           outcome.findings.count ? counted(outcome.findings.count, "finding") : "Nothing found",
           counted(outcome.runs, "schedule"),
           outcome.outputs == 1 ? "the same output" : counted(outcome.outputs, "different output"));
    if (outcome.findings.count == 0)
        puts("That is no proof: another schedule or another input may still fail.");
}
