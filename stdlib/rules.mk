# The library: its source, which each build reads, and its machine code, one object a package.
-include stdlib/generated.mk

STDLIB_SOURCES := $(shell find stdlib -name '*.gl')
STDLIB_INSTALLED := $(STDLIB_SOURCES:%=$(LIB)/%) $(STDLIB_GENERATED)
STDLIB_PACKAGES := $(patsubst stdlib/%/,%,$(sort $(dir $(STDLIB_SOURCES))))
STDLIB_OBJS := $(STDLIB_PACKAGES:%=$(LIB)/stdlib/%/plain.o)

# A file whose source is gone would still be read as part of its package.
STDLIB_STALE := $(filter-out $(STDLIB_INSTALLED),$(shell find $(LIB)/stdlib -name '*.gl' 2>/dev/null))

$(LIB)/stdlib/%.gl: stdlib/%.gl
	install -D -m 644 $< $@

# golet writes the files that it read to a .d file, since a package inlines from its imports.
$(STDLIB_OBJS): $(LIB)/stdlib/%/plain.o: $(GOLET) | $(STDLIB_INSTALLED)
	@mkdir -p $(BUILD)/stdlib/$*
	@rm -f $(STDLIB_STALE)
	$(GOLET) compile-library $* $@ > $(BUILD)/stdlib/$*/sources.d

# The same again, instrumented for `golet check`.
CHECKED_OBJS := $(STDLIB_OBJS:plain.o=checked.o)
$(CHECKED_OBJS): $(LIB)/stdlib/%/checked.o: $(LIB)/stdlib/%/plain.o
	$(GOLET) compile-library $* $@ checked > /dev/null

all: $(STDLIB_OBJS) $(CHECKED_OBJS)
