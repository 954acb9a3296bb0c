# Builds Golet into build/, laid out as it is installed:
#   bin/golet                the command
#   lib/golet/runtime.o      the C runtime
#   lib/golet/stdlib/        each package's source, which is read on import, and its machine code
# Each folder's rules.mk says how its part is made.

BUILD := build
GOLET := $(BUILD)/bin/golet
LIB := $(BUILD)/lib/golet

CC := gcc
CPPFLAGS := -I. -I$(BUILD) -D_GNU_SOURCE
# An initialiser that leaves fields out means zeros, here as in Go.
CFLAGS := -std=gnu17 -O2 -g -Wall -Wextra -Werror -Wno-missing-field-initializers

.DELETE_ON_ERROR:
.PHONY: all deps run built clean
all:

include lang/rules.mk compiler/rules.mk runtime/rules.mk stdlib/rules.mk tools/rules.mk tests/rules.mk packaging/rules.mk

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

deps:
	@tools/install-deps

# A make of its own, which starts once `deps` is done and so finds what that has installed.
built: $(filter deps,$(MAKECMDGOALS))
	@$(MAKE) --no-print-directory -s $(if $(findstring -j,$(MAKEFLAGS)),,-j$$(nproc)) all unit-tests

run: built
	$(GOLET) run examples/sieve.gl

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -path $(BUILD)/go -prune -o -name '*.d' -print 2>/dev/null)
