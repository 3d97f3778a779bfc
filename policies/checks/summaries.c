#include "policies/checks/summaries.h"

#include "policies/checks/pattern.h"
#include "policies/words/tables.h"

#include <inttypes.h>
#include <string.h>

static bool admits(unsigned peers, ux_peer_t peer)
{
    return peers == 0 || peer == UX_PEER_COUNT || (peers & UX_BIT(peer)) != 0;
}

/* A summary can speak only to a rule's transports and devices. */
static const char *lane_problem(ux_arena_t *arena, const ux_policy_rule_t *rule, char *lane)
{
    const ux_policy_rule_t of_lanes = {
        .required = {.transports = rule->required.transports, .devices = rule->required.devices},
        .forbidden = {.transports = rule->forbidden.transports,
                      .devices = rule->forbidden.devices}};
    const char *transport = strsep(&lane, "/");
    if (lane == NULL) {
        return NULL;
    }
    const ux_row_lane_t only = {transport, lane, UX_NO_PATH, UX_WHOLE_SHARE};
    const ux_range_t row = {
        .max = UX_SIZE_INF, .description = "", .config = "", .lanes = {&only, .count = 1}};
    return ux_row_offence(arena, &of_lanes, &(ux_table_t){0}, UX_BASIS_IMPORTED, &row).problem;
}

static const char *summary_problem(ux_arena_t *arena, const ux_policy_rule_t *rule,
                                   const char *summary)
{
    const char *problem = NULL;
    for (char *rest = ux_strdup(arena, summary); rest != NULL && problem == NULL;) {
        char *lanes = strsep(&rest, ")");
        const char *before = strsep(&lanes, "("), *space = strrchr(before, ' ');
        /* The lane of keepalives carries no payload. */
        while (lanes != NULL && problem == NULL && strcmp(space ? space + 1 : before, "ka") != 0) {
            problem = lane_problem(arena, rule, strsep(&lanes, " "));
        }
    }
    return problem;
}

const char *ux_doubt_of_summaries(ux_arena_t *arena, const ux_log_t *log,
                                  const ux_policy_rule_t *rule, unsigned peers)
{
    for (size_t i = 0; i < log->note_count; i++) {
        const ux_log_note_t *note = &log->notes[i];
        const ux_peer_t peer = ux_summary_peer(note->text);
        const char *problem =
            note->kind == UX_NOTE_LANES && admits(peers, peer) && admits(rule->scope.peers, peer)
                ? summary_problem(arena, rule, note->text)
                : NULL;
        if (problem != NULL && !ux_summary_has_tables(log, note)) {
            return ux_format(arena, "but no table shows the endpoint of %s:%" PRIu64 ", which %s",
                             note->seen.first.file, note->seen.first.line, problem);
        }
    }
    return NULL;
}
