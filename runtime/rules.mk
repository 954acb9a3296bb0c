# The runtime, as one object. It is optimised as a whole, so that its small files cost no speed.
RUNTIME_OBJS := $(patsubst %,$(BUILD)/%.o,$(basename $(wildcard runtime/*/*.c runtime/*/*.S)))
# -g1 keeps lines but not variables, which every link would spend time on.
RUNTIME_CFLAGS := -g1 -flto -fno-pie -fno-plt -ftls-model=local-exec -fcf-protection=none \
	-fno-stack-protector -ffunction-sections -fdata-sections -march=x86-64-v2
$(RUNTIME_OBJS): CFLAGS += $(RUNTIME_CFLAGS)
$(BUILD)/runtime/sched/goroutine.o: CFLAGS += -g2 # for tools/golet-gdb.py

$(BUILD)/%.o: %.S
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/runtime/whole.o: $(RUNTIME_OBJS)
	$(CC) $(CFLAGS) $(RUNTIME_CFLAGS) -g2 -fno-var-tracking -flto-partition=one -r -flinker-output=nolto-rel -o $@ $^

# With all else that a C compiler would add to a link, so that using Golet needs none.
C_SUPPORT := crt1.o libbacktrace.a libgcc.a libgcc_eh.a libc_nonshared.a
$(LIB)/runtime.o: $(BUILD)/runtime/whole.o
	@mkdir -p $(@D)
	ld -r --wrap=dl_iterate_phdr -o $@ $< $(foreach file,$(C_SUPPORT),$$($(CC) -print-file-name=$(file)))

all: $(LIB)/runtime.o
