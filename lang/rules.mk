# The front end.
LANG_GENERATED := $(BUILD)/lang/syntax/parser.c $(BUILD)/lang/syntax/lexer.c
LANG_OBJS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard lang/*.c lang/*/*.c)) $(LANG_GENERATED:.c=.o)
LANG_LIBS := -lgmp -lunistring -lm

$(BUILD)/lang/syntax/parser.c $(BUILD)/lang/syntax/parser.h &: lang/syntax/parser.y
	@mkdir -p $(@D)
	bison -Wall -Werror --header=$(@D)/parser.h -o $(@D)/parser.c $<

$(BUILD)/lang/syntax/lexer.c: lang/syntax/lexer.l
	@mkdir -p $(@D)
	flex -o $@ $<

$(LANG_GENERATED:.c=.o): %.o: %.c
	$(CC) $(CPPFLAGS) $(CFLAGS) -Wno-unused-parameter -MMD -MP -c $< -o $@

$(LANG_OBJS): | $(BUILD)/lang/syntax/parser.h
