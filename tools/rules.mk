# The parts of the golet command that look at a program's run.
TOOLS_OBJS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tools/*/*.c))
TOOLS_LIBS := -ljson-c
$(GOLET): $(TOOLS_OBJS)

# The viewer that `golet trace` copies into each page. A script comes after those that it needs.
PAGE := tools/trace/page
PAGE_SCRIPTS := $(patsubst %,$(PAGE)/%.js,data draw state lanes timeline picture source charts main)

$(LIB)/trace.html: $(PAGE)/page.html $(PAGE)/page.css $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	{ cat $<; echo '<style>'; cat $(PAGE)/page.css; echo '</style><script>"use strict";'; \
		cat $(PAGE_SCRIPTS); echo '</script>'; } >$@

all: $(LIB)/trace.html

.PHONY: lint-page
lint: lint-page
lint-page:
	tsc --allowJs --checkJs --noEmit --strict --target es2022 $(PAGE_SCRIPTS)
