OWN_SOURCES += tests/tools/live/faults.c
TEST_PROGRAMS += $(BUILD)/tests/tools/live/faults.so

$(BUILD)/tests/tools/live/faults.so: tests/tools/live/faults.c
	@mkdir -p $(@D)
	$(call SHOW,CC) $(CC) $(UX_CFLAGS) $(CFLAGS) -fvisibility=default -shared $< -o $@
