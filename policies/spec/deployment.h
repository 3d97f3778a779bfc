/* What the files of --settings say of the job besides its settings: its facts, and its two sides.
 */
#ifndef UX_SPEC_DEPLOYMENT_H
#define UX_SPEC_DEPLOYMENT_H

#include "policies/settings/role.h"
#include "policies/spec/fields.h"

/* Where a term was read. */
typedef struct ux_citation {
    const char *side; /* the name of the role whose lines these are; may be NULL */
    bool of_peer;
    const char *file;
    unsigned line;
    const char *text; /* of that line, less its indent; NULL in a stored run */
    const char *why;
} ux_citation_t;

/*
 * Gives each open field what the files say of it, in place of what they gave before. The terms are
 * UX_READ, or UX_ASSUMED where a file only makes them likely, and each has a citation.
 */
void ux_spec_take_facts(ux_arena_t *arena, ux_spec_t *spec);

/* The terms that no such file gave. */
ux_terms_t ux_terms_uncited(ux_arena_t *arena, ux_terms_t terms);

typedef struct ux_read_fact {
    const ux_spec_field_t *field;
    const char *value; /* as the field's option spells it */
    bool assumed;
    ux_citation_t from;
} ux_read_fact_t;

/*
 * Those that are in force, and so not those that an option has replaced. Where containers are apart
 * and the peer is open, the first is the default of `peer`, as assumed.
 */
const ux_read_fact_t *ux_spec_read_facts(ux_arena_t *arena, const ux_spec_t *spec, size_t *count_p);

/* Whether a file's note is a doubt that no option, argument or other file settles. */
bool ux_note_is_doubt(ux_arena_t *arena, const ux_spec_t *spec, const ux_gathered_t *file,
                      const ux_settings_note_t *note);

typedef struct ux_doubts {
    ux_strings_t places, messages;
} ux_doubts_t;

/* All such notes: where the files could not be read for certain. */
ux_doubts_t ux_spec_doubts(ux_arena_t *arena, const ux_spec_t *spec);

/* Whether the files give the peer anything of its own. */
bool ux_spec_has_two_sides(const ux_spec_t *spec);

/* The files that one process reads, weakest first. Each has its `role`, unless it was stored. */
const ux_gathered_t *const *ux_spec_side_files(ux_arena_t *arena, const ux_spec_t *spec,
                                               bool of_peer, size_t *count_p);

/*
 * The last of those that describes a whole process, else the last of all; NULL if there is none.
 * Where the peer is another copy of this process, both sides give the same role.
 */
const ux_job_role_t *ux_spec_side(ux_arena_t *arena, const ux_spec_t *spec, bool of_peer);

/* The line that gave one side a setting, from its `place`. False if no such file has it. */
bool ux_spec_cite_setting(ux_arena_t *arena, const ux_spec_t *spec, bool of_peer,
                          const ux_assignment_t *setting, ux_citation_t *citation);

#endif
