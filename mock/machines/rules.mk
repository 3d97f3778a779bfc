EMBEDDED += ux_catalogue
ux_catalogue_FILES := $(wildcard mock/machines/*.json)
