/* UCX's errors and warnings besides those about protocols and transports. */
#ifndef UX_DIAGNOSE_COMPLAINTS_H
#define UX_DIAGNOSE_COMPLAINTS_H

#include "engine/base/strings.h"
#include "policies/log/log.h"

/* A message in the log that speaks for the culprit of this key, or NULL. */
const ux_complaint_t *ux_complaint_for(const ux_log_t *log, const char *key);

/* UCX's warning that it lacks a device in UCX_NET_DEVICES, or NULL. */
const ux_complaint_t *ux_missing_device_complaint(const ux_log_t *log);

/* The devices in UCX_NET_DEVICES of which UCX says that it does not have them. Takes NULL. */
ux_strings_t ux_missing_devices(ux_arena_t *arena, const ux_log_t *log);

#endif
