# make test: build the examples against an installed ucxplain, and run them.
# For a prefix of your own, set PKG_CONFIG_PATH=PREFIX/lib/pkgconfig.
CFLAGS += -Wall -Wextra $(shell pkg-config --cflags ucxplain cmocka)
LDLIBS += $(shell pkg-config --libs ucxplain cmocka)
LDFLAGS += -Wl,-rpath,$(shell pkg-config --variable=libdir ucxplain)

test: test_protocols test_copies
	./test_protocols
	./test_copies

clean:
	rm -f test_protocols test_copies

.PHONY: test clean
