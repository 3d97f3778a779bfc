$(BUILD)/tests/tools/sweep/test_memory: private LDFLAGS += -Wl,--wrap=malloc
