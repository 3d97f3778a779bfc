/* UCX's grammars for one value, with all that they let through. */
#ifndef UX_SETTINGS_VALUE_H
#define UX_SETTINGS_VALUE_H

#include "engine/settings/variable.h"

/* Text has no parsed form. A range has its first number in the upper half. */
typedef union ux_value {
    uint64_t integer;
    double real;
} ux_value_t;

/* A clock-tick variable set to "inf" or "auto", as opposed to a time that reads the same. */
#define UX_TICKS_INF UINT64_MAX
#define UX_TICKS_AUTO (UINT64_MAX - 1)

#define UX_HEX_AUTO 0xfffe

/* Parses one value of the parameter's type, whatever its shape. False if the release refuses it. */
bool ux_value_parse(const ux_param_t *param, ux_release_set_t release, const char *text,
                    ux_value_t *value);

/* The position of a choice that the release has, in any letter case, or -1. */
int ux_choice_find(const ux_choice_t *choices, ux_release_set_t release, const char *text,
                   size_t length);

/* The seconds that a value of UX_TYPE_TICKS stands for on this CPU. */
double ux_ticks_seconds(ux_value_t value, double ticks_per_second);

#endif
