# make test: build the example against an installed ucxplain, and run it.
# For a prefix of your own, set PKG_CONFIG_PATH=PREFIX/lib/pkgconfig.
CFLAGS += -Wall -Wextra $(shell pkg-config --cflags ucxplain cmocka)
LDLIBS += $(shell pkg-config --libs ucxplain cmocka)
LDFLAGS += -Wl,-rpath,$(shell pkg-config --variable=libdir ucxplain)

test: test_protocols
	./test_protocols

clean:
	rm -f test_protocols

.PHONY: test clean
