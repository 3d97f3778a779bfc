bench: bench-scale
bench-scale:
	@tools/build/setup/packages.sh bench
	@$(MAKE) --no-print-directory all
	@UX_BUILD=$(abspath $(BUILD)) bash tests/bench/scale/scale.sh

.PHONY: bench bench-scale
