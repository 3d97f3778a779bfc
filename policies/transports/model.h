/* From hardware facts, a release and settings to what UCT would report. */
#ifndef UX_TRANSPORTS_MODEL_H
#define UX_TRANSPORTS_MODEL_H

#include "engine/settings/settings.h"
#include "engine/uct/uct.h"

/* The machine's CPU as this process's release names it, for ux_settings_resolve. */
ux_cpu_identity_t ux_model_cpu(const ux_process_t *process);

/*
 * What the process would find. A capture's attributes replace the model's, and the basis is then
 * "captured", only under the release and transport settings that they were observed with.
 * A memory domain whose settings UCX refuses is absent; an interface gets a `refusal`.
 * UX_BAD_INPUT if the answer would need a transport that has no model.
 */
ux_status_t ux_model_uct(ux_arena_t *arena, const ux_process_t *process,
                         const ux_settings_t *settings, const ux_uct_t **uct_p, ux_basis_t *basis_p,
                         ux_error_t *error);

/* The model alone, whatever a capture observed and whatever transports have no model. */
ux_status_t ux_model_from_facts(ux_arena_t *arena, const ux_process_t *process,
                                const ux_settings_t *settings, ux_uct_t *uct, ux_error_t *error);

bool ux_transport_has_model(const char *transport);

/* A process after ux_model_uct. */
typedef struct ux_modelled {
    const ux_process_t *process;
    const ux_settings_t *settings;
    const ux_uct_t *uct;
} ux_modelled_t;

/*
 * The application's own buffer of a memory type in `owner`, whose keys `other` would open (the same
 * process when the peer is self). UX_BAD_INPUT names a type or GPU that the machine lacks.
 */
ux_status_t ux_model_buffer(const ux_modelled_t *owner, const ux_modelled_t *other, ux_peer_t peer,
                            ux_mem_type_t type, ux_buffer_t *buffer, ux_error_t *error);

/* The same for a buffer that UCX allocates in `owner`. */
ux_buffer_t ux_model_allocation(const ux_modelled_t *owner, const ux_modelled_t *other,
                                ux_peer_t peer, ux_mem_type_t type);

#endif
