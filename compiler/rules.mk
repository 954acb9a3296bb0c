# The golet command. LLVM is looked up only inside recipes, after `make deps` has installed it.
LLVM_CONFIG := llvm-config-19
LLVM_CPPFLAGS = -isystem $(shell $(LLVM_CONFIG) --includedir)
LLVM_LIBS = $(shell $(LLVM_CONFIG) --ldflags --libs)

COMPILER_OBJS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard compiler/*.c compiler/*/*.c))
$(COMPILER_OBJS): CPPFLAGS += $(LLVM_CPPFLAGS)

$(GOLET): $(COMPILER_OBJS) $(LANG_OBJS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -o $@ $^ $(LANG_LIBS) $(TOOLS_LIBS) $(LLVM_LIBS)

$(LIB)/roots.ld: compiler/driver/roots.ld
	install -D -m 644 $< $@

$(LIB)/golet-gdb.py: tools/golet-gdb.py
	install -D -m 644 $< $@

all: $(LIB)/golet-gdb.py $(GOLET) $(LIB)/roots.ld
