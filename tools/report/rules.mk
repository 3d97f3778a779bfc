UPLOT := $(BUILD)/uplot

EMBEDDED += ux_page_styles ux_page_scripts ux_uplot_files
ux_page_styles_FILES := $(wildcard tools/report/page/*.css)
ux_page_scripts_FILES := $(wildcard tools/report/page/*.js)
ux_uplot_files_FILES := $(UPLOT)/licence.txt $(UPLOT)/script.js $(UPLOT)/style.css

# Installing npm later is a reason to try again.
$(UPLOT)/npm.list: FORCE
	$(call record,$(shell command -v npm))
$(UPLOT)/script.js: tools/report/uplot.sh tools/report/package-lock.json $(UPLOT)/npm.list
	$(call SHOW,NPM) $< $(@D)
$(UPLOT)/licence.txt $(UPLOT)/style.css: $(UPLOT)/script.js ;

uplot:
	@tools/report/uplot.sh $(UPLOT)
	@$(MAKE) --no-print-directory all

.PHONY: uplot

lint: lint-page
lint-page:
	@tools/setup/packages.sh browser
	@tools/report/lint/run.sh $(BUILD)/lint/page

.PHONY: lint-page
