PYTHON_FILES = $(filter-out tests/fuzz/inputs/%,$(call find,tools tests examples,*.py))
RUFF_PREFIX := $(or $(UX_INSTALLS),.ucx)/ruff
RUFF := $(RUFF_PREFIX)/bin/ruff

ruff:
	@tools/build/setup/conda.sh $(RUFF_PREFIX) --no-deps ruff=0.14

lint: lint-python
lint-python: ruff | lint-packages
	@$(RUFF) check --quiet --no-cache $(PYTHON_FILES)
	@$(RUFF) format --quiet --no-cache --diff $(PYTHON_FILES)
	@/usr/bin/mypy --no-error-summary --cache-dir $(BUILD)/lint/mypy \
		$(filter tools/% examples/pytest/% tests/tools/lib/python/%,$(PYTHON_FILES))

format-python: ruff
	@$(RUFF) format --quiet --no-cache $(PYTHON_FILES)

.PHONY: format-python lint-python ruff
