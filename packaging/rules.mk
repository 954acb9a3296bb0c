# Installing and packaging. golet finds its files by its own place, so an installed tree can be moved.
.PHONY: install dist

PREFIX := /usr/local
VERSION := $(shell sed -n 's/^\#define VERSION "\(.*\)"/\1/p' compiler/driver/main.c)

install: built
	packaging/install $(BUILD) "$(DESTDIR)$(PREFIX)"

dist: built
	packaging/dist $(BUILD) $(VERSION) $(BUILD)/dist
