/* What a log shows of one process and one kind of peer, and so what a job must reproduce. */
#ifndef UX_DIAGNOSE_SCENE_H
#define UX_DIAGNOSE_SCENE_H

#include "engine/base/strings.h"
#include "policies/log/triage.h"

/* A slow path is a symptom only if it carries this size or more, or is known to have been used. */
#define UX_BULK_SIZE UX_MIB

/* How much of a table the log gives. */
typedef enum ux_exhibit_source {
    UX_EXHIBIT_TABLE,
    UX_EXHIBIT_ERROR, /* UCX said that it found no protocol */
    UX_EXHIBIT_LANES  /* a lane summary, which names the transport and nothing else */
} ux_exhibit_source_t;

typedef struct ux_exhibit {
    ux_table_t table;
    ux_query_t query; /* with what the title leaves out filled in */
    ux_exhibit_source_t source;
    const ux_sightings_t *seen; /* NULL for a predicted table */
    const char *text;           /* the message, unless it is a table */
    ux_concern_kind_t concern;  /* UX_CONCERN_KIND_COUNT unless it is a symptom */
    const ux_range_t *row;      /* the slow one; NULL for a gap */
    bool unplaced;              /* the log does not say where the peer is */
    uint64_t from;              /* the first slow size */
} ux_exhibit_t;

typedef struct ux_scene {
    ux_peer_t peer;         /* as UCX calls it; UX_PEER_COUNT if the log does not say */
    ux_exhibit_t *exhibits; /* the symptoms first, worst first */
    size_t exhibit_count, symptom_count;
    unsigned gpu;
    const ux_log_note_t *refusal; /* UCX found no transport; there are then no tables */
    size_t process;
    ux_row_lanes_t offered; /* the transports that the process is seen to have */
} ux_scene_t;

typedef struct ux_scenes {
    ux_scene_t *items;
    size_t count;
} ux_scenes_t;

ux_scenes_t ux_scenes_of_log(ux_arena_t *arena, const ux_log_t *log, const ux_triage_t *triage);

/* Every transport and device that the log names anywhere. */
ux_row_lanes_t ux_logged_lanes(ux_arena_t *arena, const ux_log_t *log);

/* The worst slow path of a predicted table, as an exhibit. */
ux_exhibit_t ux_exhibit_of_table(const ux_table_t *table);

static inline bool ux_is_symptom(const ux_exhibit_t *exhibit)
{
    return exhibit->concern != UX_CONCERN_KIND_COUNT;
}

/* Whether one finding would cover both. */
bool ux_exhibits_are_akin(const ux_exhibit_t *a, const ux_exhibit_t *b);

#endif
