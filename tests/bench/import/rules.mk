bench: bench-import
bench-import: all
	@UX_BUILD=$(abspath $(BUILD)) bash tests/bench/import/logs.sh

.PHONY: bench bench-import
