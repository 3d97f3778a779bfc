EMBEDDED += ux_policy_files
ux_policy_files_FILES := $(wildcard policies/checks/*.yaml)
