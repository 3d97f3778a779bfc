# make bench-diagnose plants COUNT faults from SEED in the folder PLANTED, and scores `diagnose` on
# them. Jobs that the folder has already are kept, since real UCX takes a second for each.
SEED ?= 1
COUNT ?= 100
PLANTED ?= $(BUILD)/planted/$(SEED)

WRITE_LOG := $(BUILD)/tests/diagnosis/write_log
OWN_SOURCES += tests/diagnosis/write_log.c
TEST_PROGRAMS += $(WRITE_LOG)

$(WRITE_LOG): $(WRITE_LOG).o $(BUILD)/libinternal.a
	$(call SHOW,LINK) $(LINK)

bench-diagnose:
	@tools/build/setup/packages.sh bench
	@tools/build/setup/ucx.sh
	@$(MAKE) --no-print-directory all $(WRITE_LOG)
	@UX_BUILD=$(abspath $(BUILD)) tests/diagnosis/campaign.sh plant $(SEED) $(COUNT) '$(PLANTED)'
	@UX_BUILD=$(abspath $(BUILD)) tests/diagnosis/campaign.sh score '$(PLANTED)'

bench: bench-usual-log
bench-usual-log:
	@tools/build/setup/packages.sh bench
	@tools/build/setup/ucx.sh 1.22.0
	@$(MAKE) --no-print-directory all $(WRITE_LOG)
	@UX_BUILD=$(abspath $(BUILD)) bash tests/diagnosis/usual_log.sh

.PHONY: bench bench-diagnose bench-usual-log
