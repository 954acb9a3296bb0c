# The library: its source, which each build reads, and its machine code, one object a package.
-include stdlib/generated.mk

STDLIB_SOURCES := $(shell find stdlib -name '*.gl')
STDLIB_INSTALLED := $(STDLIB_SOURCES:%=$(LIB)/%) $(STDLIB_GENERATED)
STDLIB_PACKAGES := $(patsubst stdlib/%/,%,$(sort $(dir $(STDLIB_SOURCES))))
STDLIB_OBJS := $(STDLIB_PACKAGES:%=$(BUILD)/stdlib/%.o)

# A file whose source is gone would still be read as part of its package.
STDLIB_STALE := $(filter-out $(STDLIB_INSTALLED),$(shell find $(LIB)/stdlib -name '*.gl' 2>/dev/null))

$(LIB)/stdlib/%.gl: stdlib/%.gl
	install -D -m 644 $< $@

# golet writes the files that it read to a .d file, since a package inlines from its imports.
$(STDLIB_OBJS): $(BUILD)/stdlib/%.o: $(GOLET) | $(STDLIB_INSTALLED)
	@mkdir -p $(@D)
	@rm -f $(STDLIB_STALE)
	$(GOLET) compile-library $* $@ > $(@:.o=.d)

# The same again, instrumented for `golet check`.
CHECKED_OBJS := $(STDLIB_PACKAGES:%=$(BUILD)/stdlib-checked/%.o)
$(CHECKED_OBJS): $(BUILD)/stdlib-checked/%.o: $(BUILD)/stdlib/%.o
	@mkdir -p $(@D)
	$(GOLET) compile-library $* $@ checked > /dev/null

$(LIB)/stdlib.a: $(STDLIB_OBJS)
$(LIB)/stdlib-checked.a: $(CHECKED_OBJS)
$(LIB)/stdlib.a $(LIB)/stdlib-checked.a:
	rm -f $@
	ar qcs $@ $^

all: $(LIB)/stdlib.a $(LIB)/stdlib-checked.a
