EMBEDDED += ux_overlay_files
ux_overlay_files_FILES := $(wildcard policies/overlays/*.yaml)
