/* Finding the name that a mistyped one was meant to be. */
#ifndef UX_BASE_NEAREST_H
#define UX_BASE_NEAREST_H

#include <stddef.h>

/* Set `typed`, offer every valid name, then read `name`: NULL if none is near. Case is ignored. */
typedef struct ux_nearest {
    const char *typed;
    const char *name;
    size_t distance;
} ux_nearest_t;

/* Of equally near names, the first is kept. */
void ux_nearest_offer(ux_nearest_t *nearest, const char *name);

/* The same over a list that ends with NULL. */
const char *ux_nearest_name(const char *typed, const char *const *names);

#endif
