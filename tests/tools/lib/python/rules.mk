# Python cannot load a sanitized library, and the C tests beside this folder run the same functions.
LEFT_OUT_TESTS += $(if $(SANITIZE),tests/tools/lib/python/test_python.sh)
