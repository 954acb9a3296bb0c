// fuzz_prelude.h: goes before each file of the front end when it is built for the fuzzer.
//
// The front end frees nothing, keeps its state in globals and exits at an error. These lines let
// fuzz_front_end.c undo all three between inputs.
#pragma clang section data = "lang_data" bss = "lang_bss"
#define calloc calloc_for_input
#define exit end_input
#define CHUNK_SIZE 0 // so that ASan sees both ends of each allocation from the arena
