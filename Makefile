# make          build build/ucxplain, after installing missing libraries
# make demo     build, and print a prediction
# make test     install real UCX if possible, build, and run all tests; TESTS=tests/db picks some
# make ucx      install real UCX from conda-forge into .ucx; RELEASES=1.22.0 picks some
# make lint     the linters of C, shell, Python and JavaScript; `make format` applies clang-format
# make install  install the command, the library and the manual; honours PREFIX and DESTDIR
# make bench    measure speed beside real UCX; make dist and make fuzz are in docs/
#
# BUILD=build-asan SANITIZE=address,undefined keeps a second build beside the first.
# SHARED_LIBS=1 links the command with shared libraries only, which about doubles its start-up time.
#
# A folder with special needs has a rules.mk, which may add to:
#   OWN_SOURCES        C files that stay out of the common archive
#   PROGRAMS           more targets for `make`
#   TEST_PROGRAMS      more targets for `make test`
#   LEFT_OUT_TESTS     scripts that `make test` does not run in this build
#   GENERATED_OBJECTS  more members of the common archive
#   EMBEDDED           names of file sets to build in; see engine/base/embedded.h

BUILD ?= build
CFLAGS ?= -O2 -g
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:

ifeq ($(origin CC),default)
CC := $(if $(shell command -v ccache),ccache )cc
endif

# Defines PACKAGE_CFLAGS, PACKAGE_LIBS and PACKAGE_ARCHIVES. Make builds it, and starts again.
ifneq ($(filter-out clean ucx,$(or $(MAKECMDGOALS),all)),)
include $(BUILD)/packages.mk
endif

# Code that is loaded into real UCX leaves SANITIZE_FLAGS out: UCX patches the allocator too.
SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
# No fused multiply-add: thresholds must round as UCX's do.
UX_CFLAGS := -std=gnu11 -D_GNU_SOURCE -I. -I$(BUILD)/generated -Wall -Wextra -Werror \
	-Wstrict-prototypes -Wmissing-prototypes -ffp-contract=off -fPIC -fvisibility=hidden \
	-ffunction-sections -fdata-sections -fdebug-prefix-map=$(CURDIR)=. $(PACKAGE_CFLAGS)
LIBS := $(PACKAGE_LIBS) -lm
COMPILE = $(CC) $(UX_CFLAGS) $(SANITIZE_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(SANITIZE_FLAGS) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections,--as-needed \
	-no-pie $^ $(LIBS) -o $@

# One line for each step; V=1 shows the commands.
SHOW = $(if $(V),,@echo '  $(1) $@';)

FOLDERS := $(wildcard engine policies mock db tools)
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
find = $(sort $(shell find $(1) -name '$(2)'))
include $(call find,$(FOLDERS) tests,rules.mk)

COMMANDS ?= $(basename $(notdir $(sort $(wildcard tools/cli/commands/*.c))))
SOURCES := $(filter-out $(OWN_SOURCES) tools/cli/main.c tools/cli/commands/%,$(call find,$(FOLDERS),*.c))
TEST_SOURCES := $(filter-out $(OWN_SOURCES),$(call find,tests,*.c))
UNIT_TESTS := $(filter $(call find,tests,test_*.c),$(TEST_SOURCES))
TESTS ?= tests
CHOSEN_TESTS := $(filter $(TESTS) $(addsuffix /%,$(TESTS:/=)), \
	$(filter-out $(LEFT_OUT_TESTS),$(call find,tests,test_*.sh)) $(UNIT_TESTS))
CHOSEN_UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(filter %.c,$(CHOSEN_TESTS)))

all: $(BUILD)/ucxplain $(PROGRAMS)

# With the goals' own packages, so that a user without root is given one command and not several.
$(BUILD)/packages.mk: tools/build/setup/packages.sh
	@mkdir -p $(@D)
	@$< build $(filter test lint bench dist,$(MAKECMDGOALS)) >$@

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(call SHOW,CC) $(COMPILE)

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	$(call SHOW,CC) $(COMPILE)

# A file that holds a list, and is touched only when the list changes.
define record
@mkdir -p $(@D)
@echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@
endef

define embed
$(BUILD)/generated/$(1).list: FORCE
	$$(call record,$$($(1)_FILES))
$(BUILD)/generated/$(1).c: tools/build/setup/embed.sh $(BUILD)/generated/$(1).list $$($(1)_FILES)
	$$(call SHOW,EMBED) $$< $(1) $$(sort $$($(1)_FILES)) >$$@
GENERATED_OBJECTS += $(BUILD)/generated/$(1).o
endef
$(foreach name,$(EMBEDDED),$(eval $(call embed,$(name))))

$(BUILD)/generated/commands.h: FORCE
	$(call record,#define UX_EACH_COMMAND(each) $(patsubst %,each(%),$(COMMANDS)))
$(BUILD)/tools/cli/main.o: $(BUILD)/generated/commands.h

$(BUILD)/generated/sources.list: FORCE
	$(call record,$(SOURCES) $(TEST_SOURCES))

$(BUILD)/libinternal.a: $(call objects,$(SOURCES)) $(GENERATED_OBJECTS)
$(BUILD)/libtests.a: $(call objects,$(filter-out $(UNIT_TESTS),$(TEST_SOURCES)))
$(BUILD)/libinternal.a $(BUILD)/libtests.a: $(BUILD)/generated/sources.list
	$(call SHOW,AR) rm -f $@ && $(AR) rcsT $@ $(filter %.o,$^)

$(BUILD)/ucxplain: private LIBS := $(if $(SHARED_LIBS),,$(PACKAGE_ARCHIVES)) $(LIBS)
$(BUILD)/ucxplain: $(call objects,tools/cli/main.c $(COMMANDS:%=tools/cli/commands/%.c)) \
		$(BUILD)/libinternal.a
	$(call SHOW,LINK) $(LINK)

$(UNIT_TESTS:%.c=$(BUILD)/%): %: %.o $(BUILD)/libtests.a $(BUILD)/libinternal.a
	$(call SHOW,LINK) $(LINK) -lcmocka

$(call objects,$(TEST_SOURCES)): | test-packages
test-packages:
	@tools/build/setup/packages.sh test

demo: all
	$(BUILD)/ucxplain select --op tag_send
	@echo
	$(BUILD)/ucxplain select --machine dgx-h100 --peer inter --mem cuda --op tag_send,get

ucx:
	@tools/build/setup/ucx.sh $(RELEASES)

test-programs: all $(TEST_PROGRAMS) $(CHOSEN_UNIT_TESTS)

# In two steps, since what can be built depends on the headers that the first one installs.
test: test-packages
	@tools/build/setup/ucx.sh || echo "The live checks that need it will be skipped." >&2
	@tools/build/setup/packages.sh browser || echo "The tests in a browser will be skipped." >&2
	@$(MAKE) --no-print-directory run-tests

run-tests: test-programs | test-packages
	@UX_BUILD=$(abspath $(BUILD)) tests/run.sh $(filter %.sh,$(CHOSEN_TESTS)) $(CHOSEN_UNIT_TESTS)

clean:
	rm -rf $(BUILD)

-include $(if $(wildcard $(BUILD)),$(call find,$(BUILD),*.d))
.PHONY: all clean demo run-tests test test-packages test-programs ucx FORCE
