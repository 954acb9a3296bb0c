# Builds Golet into build/, laid out as it is installed:
#   bin/golet                the command
#   lib/golet/runtime.o      the C runtime
#   lib/golet/stdlib/        the library's source, which the front end reads on each import
#   lib/golet/stdlib.a       the library's machine code
# Each folder's rules.mk says how its part is made.

BUILD := build
GOLET := $(BUILD)/bin/golet
LIB := $(BUILD)/lib/golet

CC := gcc
CPPFLAGS := -I. -I$(BUILD) -D_GNU_SOURCE
CFLAGS := -std=gnu17 -O2 -g -Wall -Wextra -Werror -Wno-missing-field-initializers -Wno-missing-braces

.DELETE_ON_ERROR:
.PHONY: all clean
all:

include $(wildcard lang/rules.mk compiler/rules.mk runtime/rules.mk stdlib/rules.mk tests/rules.mk)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
