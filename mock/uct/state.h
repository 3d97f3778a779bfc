/* The machine that this process is shown, and the way to the UCX functions that the mock hides. */
#ifndef UX_MOCK_STATE_H
#define UX_MOCK_STATE_H

#include "mock/abi/uct.h"
#include "mock/uct/description.h"
#include "policies/releases/abi.h"

/* Starts the definition of a function that takes the place of UCX's own. */
#define UX_REPLACE(type, name, ...)                                \
    __attribute__((visibility("default"))) type name(__VA_ARGS__); \
    type name(__VA_ARGS__)

/* UCX's own definition of a function that is declared here. */
#define UX_REAL(name) ((__typeof__(name) *)ux_mock_real(#name))

typedef struct ux_mock_state {
    ux_mock_description_t shown;
    ux_abi_t abi;
    const char *node;
    bool busy;
} ux_mock_state_t;

/* Loaded on first use, since libucs asks about the CPU before our constructors would run. */
const ux_mock_state_t *ux_mock_state(void);

static inline const ux_uct_t *ux_mock_uct(void)
{
    return &ux_mock_state()->shown.uct;
}

void *ux_mock_real(const char *name);

/* For what UCT's interface cannot report. Exits with UX_UNAVAILABLE. */
_Noreturn void ux_mock_die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed, never NULL; release it with free. */
void *ux_mock_new(size_t size) __attribute__((returns_nonnull));

#endif
