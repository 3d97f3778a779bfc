/* Processes on described machines, for the tests of the stages up to lane selection. */
#ifndef UX_TESTS_SAMPLE_PROCESS_H
#define UX_TESTS_SAMPLE_PROCESS_H

#include "engine/lanes/endpoint.h"
#include "policies/predict.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct sample {
    const char *machine; /* a catalogue name, or the JSON of a machine file */
    const char *words;   /* UCX_NAME=VALUE settings and fact=value changes, with spaces between */
    const char *release; /* NULL for the newest */
    unsigned features;   /* 0 for tags and RMA */
    uint64_t num_eps;    /* 0 for one */
    ux_err_mode_t err_mode;
} sample_t;

/* Everything below lives here, until sample_teardown ends the group of tests. */
extern ux_arena_t sample_arena;
int sample_teardown(void **state);

/* These fail the test unless the process starts, or its start is refused with this text. */
const ux_uct_t *sample_uct(const sample_t *sample);
const ux_worker_t *sample_worker(const sample_t *sample);
void sample_expect_refusal(const sample_t *sample, const char *text);

/* Fails the test unless the two connect. */
const ux_endpoint_t *sample_endpoint(const sample_t *local, const sample_t *remote, ux_peer_t peer);

/* "transport/device" */
const char *sample_iface_name(const ux_iface_t *iface);

void sample_expect_text(const char *text, const char *part);

#endif
