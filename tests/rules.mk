# The tests, the benchmarks and the linters. docs/testing.md describes them.
.PHONY: unit-tests test test-all test-go bench lint

# A unit test has a main of its own, in place of the runtime's.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
$(UNIT_TESTS:=.o): CFLAGS += -fno-pie
$(UNIT_TESTS): %: $(LIB)/start.o %.o $(LIB)/end.o $(filter-out %/start.o,$(RUNTIME_OBJS))
	$(CC) $(CFLAGS) -flto=auto -no-pie -o $@ $^ -lbacktrace -lm
unit-tests: $(UNIT_TESTS)
	@true

CONFORMANCE := tests/core tests/language tests/runtime tests/library
RUN_TESTS := GOLET=$(abspath $(GOLET)) tests/run
WITH_GO := GO=$$(tools/install-go $(abspath $(BUILD))/go) && GO=$$GO GOLET=$(abspath $(GOLET))

test: built
	@$(RUN_TESTS) -e GOLETDEBUG= -e GOLETDEBUG=stress=all

test-all: test
	@command -v chromium >/dev/null || tools/install-deps chromium
	$(RUN_TESTS) -O0 $(CONFORMANCE)
	$(RUN_TESTS) -n 20 -e GOMAXPROCS=1 -e GOMAXPROCS=2 -e GOMAXPROCS=8 tests/core tests/runtime
	GOLET=$(abspath $(GOLET)) tests/check/sweep
	GOLET=$(abspath $(GOLET)) tests/trace/replay-all
	GOLET=$(abspath $(GOLET)) node tests/trace/browser.js
	$(RUN_TESTS) -e GOLETDEBUG=stack=segmented -e GOLETDEBUG=preempt=signal $(CONFORMANCE)
	EXPLAIN_ALL='$(abspath $(CONFORMANCE))' $(RUN_TESTS) tests/scripts/explain.sh

test-go: built
	@$(WITH_GO) tests/go/run

# For a part of the report: make bench BENCH='-n 5 groups probes'
bench: built
	@command -v clang-19 >/dev/null || tools/install-deps clang-19
	@$(WITH_GO) bash -o pipefail -c 'tests/bench/run $(BENCH) | tee $(BUILD)/bench.txt'

C_FILES = $(shell find lang compiler runtime tools tests -name '*.[ch]')
lint: built
	@mkdir -p $(BUILD)/lint # clang cannot read all of gcc's headers, so it is shown just this one
	@ln -sf $$($(CC) -print-file-name=include/backtrace.h) $(BUILD)/lint/
	clang-format-19 --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P$$(nproc) -I{} \
		clang-tidy-19 --quiet {} -- $(CPPFLAGS) $(LLVM_CPPFLAGS) -std=gnu17 -fno-caret-diagnostics \
		-isystem $(BUILD)/lint
