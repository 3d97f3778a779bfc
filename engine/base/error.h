/* How every layer reports failure: a status to act on and a message that names the cause. */
#ifndef UX_BASE_ERROR_H
#define UX_BASE_ERROR_H

/* The values are the command's exit statuses. */
typedef enum ux_status {
    UX_OK = 0,
    UX_FINDING = 1,    /* UCX would refuse it, or a comparison or policy failed */
    UX_BAD_INPUT = 2,  /* bad usage, unreadable input, or something outside the model */
    UX_UNAVAILABLE = 3 /* could not check: no UCX, no GPU, no memory */
} ux_status_t;

typedef struct ux_error {
    ux_status_t status;
    char message[4096]; /* may span lines; no final newline */
} ux_error_t;

/* Fills the error and returns the status, for `return ux_fail(...)`. */
ux_status_t ux_fail(ux_error_t *error, ux_status_t status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#ifdef __clang_analyzer__
/* The analyser sees one file at a time, and would follow a failure on as if it were a success. */
#define ux_fail(error, status, ...)              \
    __extension__({                              \
        const ux_status_t failure_ = (status);   \
        (ux_fail)(error, failure_, __VA_ARGS__); \
        failure_;                                \
    })
#endif

/* Returns from the calling function unless the call succeeds. */
#define UX_TRY(call)                        \
    do {                                    \
        const ux_status_t status_ = (call); \
        if (status_ != UX_OK) {             \
            return status_;                 \
        }                                   \
    } while (0)

#endif
