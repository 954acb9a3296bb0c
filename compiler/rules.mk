# The golet command. LLVM is looked up only inside recipes, after `make deps` has installed it.
LLVM_CONFIG := llvm-config-19
LLVM_CPPFLAGS = -isystem $(shell $(LLVM_CONFIG) --includedir)
# Linked in, at a fixed address: loading and relocating libLLVM.so would add 15 ms to each command.
LLVM_LIBS = $(shell $(LLVM_CONFIG) --link-static --ldflags --libs x86codegen x86asmparser passes irreader linker) \
	-no-pie -fuse-ld=mold -Wl,--gc-sections -static-libgcc -l:libstdc++.a -l:libz.a -l:libzstd.a -lm

COMPILER_OBJS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard compiler/*.c compiler/*/*.c))
$(COMPILER_OBJS): CPPFLAGS += $(LLVM_CPPFLAGS)

$(GOLET): $(COMPILER_OBJS) $(LANG_OBJS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -o $@ $^ $(LANG_LIBS) $(TOOLS_LIBS) $(LLVM_LIBS)

$(LIB)/start.o $(LIB)/end.o: $(LIB)/%.o: compiler/driver/bounds.S
	@mkdir -p $(@D)
	$(CC) -DBOUND=$* -c $< -o $@

$(LIB)/golet-gdb.py: tools/golet-gdb.py
	install -D -m 644 $< $@

all: $(LIB)/golet-gdb.py $(GOLET) $(LIB)/start.o $(LIB)/end.o
