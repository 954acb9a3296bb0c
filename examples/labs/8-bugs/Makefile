# Builds a golet of your own, in build/bin, from a copy of the runtime's source that you can edit.
# The compiler and the library are those of the golet on your PATH.
#
#   make          copies the source to runtime/ the first time, and builds it
#   make patch    prints your changes

BUILD := build
LIB := $(BUILD)/lib/golet
CC := gcc
CPPFLAGS := -I. -D_GNU_SOURCE
OPTIMISE := -O0 # the quickest to build, and the counts are the same; use -O2 before you time it
CFLAGS = -std=gnu17 -Wall

.DELETE_ON_ERROR:
.PHONY: all patch
all:

# An installed golet has the source beside its docs; one in a clone is in build/bin.
runtime/rules.mk:
	@home=$$(dirname "$$(realpath "$$(command -v golet)")")/.. && \
	source=$$home/share/doc/golet/runtime && { [ -d "$$source" ] || source=$$home/../runtime; } && \
	mkdir -p $(BUILD)/bin $(LIB) && cp "$$home/bin/golet" $(BUILD)/bin && \
	ln -sf "$$home"/lib/golet/* $(LIB) && rm $(LIB)/runtime.o && \
	cp -R "$$source" original && cp -R "$$source" runtime

include runtime/rules.mk
RUNTIME_CFLAGS += -fno-lto
$(RUNTIME_OBJS): CFLAGS += -fno-lto $(OPTIMISE)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

patch:
	@diff -ruN -x '*.orig' -x '*.rej' original runtime; [ $$? -le 1 ]

-include $(RUNTIME_OBJS:.o=.d)
