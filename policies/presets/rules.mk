EMBEDDED += ux_preset_files
ux_preset_files_FILES := $(wildcard policies/presets/*.yaml)
