# The library's tables. Each is a string constant, which costs the front end one token.
UNICODE_DATA := /usr/share/unicode
UNICODE_FILES := $(addprefix $(UNICODE_DATA)/,UnicodeData.txt Scripts.txt CaseFolding.txt)
UNICODE_TABLES := $(LIB)/stdlib/unicode/tables.gl $(LIB)/stdlib/internal/ucd/tables.gl
POWERS_TABLE := $(LIB)/stdlib/strconv/tables.gl
STDLIB_GENERATED := $(UNICODE_TABLES) $(POWERS_TABLE)

$(UNICODE_TABLES): stdlib/unicode/tables.awk $(UNICODE_FILES)
	@mkdir -p $(@D)
	awk -v package=$(notdir $(@D)) -f $^ > $@

$(POWERS_TABLE): stdlib/strconv/tables.awk
	@mkdir -p $(@D)
	awk -f $< > $@
