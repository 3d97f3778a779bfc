BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES := json-c yaml-0.1 inih hwloc sqlite3
# No fused multiply-add: thresholds must round as UCX's do.
UX_CFLAGS := -std=gnu11 -D_GNU_SOURCE -I. -I$(BUILD)/generated -Wall -Wextra -Werror \
	-Wstrict-prototypes -Wmissing-prototypes -ffp-contract=off -fPIC -fvisibility=hidden \
	$(shell pkg-config --cflags $(PACKAGES))
LIBS := $(shell pkg-config --libs $(PACKAGES)) -lm

# A folder with a rules.mk builds its own programs, and adds its sources to OWN_SOURCES.
.DEFAULT_GOAL := all
-include $(shell find engine policies mock db tools tests -name rules.mk 2>/dev/null)

SOURCES := $(filter-out $(OWN_SOURCES) tools/main.c tools/commands/%, \
	$(shell find engine policies mock db tools -name '*.c' 2>/dev/null))
TESTS := $(patsubst %.c,$(BUILD)/%,$(shell find tests -name 'test_*.c'))

all: $(BUILD)/libinternal.a $(PROGRAMS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(UX_CFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libinternal.a: $(SOURCES:%.c=$(BUILD)/%.o) $(GENERATED_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

$(TESTS): %: %.o $(BUILD)/libinternal.a
	$(CC) $(CFLAGS) $^ $(LIBS) -lcmocka -o $@

test: all $(TESTS)
	@set -e; for test in $(TESTS); do $$test; done

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
.PHONY: all test
