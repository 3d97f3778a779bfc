#include "tools/formats/log/run.h"

#include "policies/spec/text.h"

#include <string.h>

/* A lane summary has a word for each feature of the context, used or not. */
static unsigned features_of_lanes(const char *summary)
{
    static const struct {
        const char *word;
        ux_op_t op;
    } words[] = {{" tag(", UX_OP_TAG_SEND},
                 {" rma(", UX_OP_PUT},
                 {" amo(", UX_OP_AMO_POST},
                 {" am(", UX_OP_AM_SEND},
                 {" stream(", UX_OP_STREAM}};
    unsigned features = 0;
    for (size_t i = 0; i < UX_COUNT(words); i++) {
        features |= strstr(summary, words[i].word) != NULL ? ux_op_features(words[i].op) : 0;
    }
    return features;
}

static unsigned features_of(const ux_log_t *log)
{
    unsigned features = 0;
    for (size_t i = 0; i < log->tables.table_count; i++) {
        const ux_op_t op = log->tables.tables[i].query.op;
        features |= op < UX_OP_RNDV_SEND ? ux_op_features(op) : 0;
    }
    for (size_t i = 0; i < log->note_count; i++) {
        features |= log->notes[i].kind == UX_NOTE_LANES ? features_of_lanes(log->notes[i].text) : 0;
    }
    return features;
}

ux_run_t ux_run_of_log(ux_arena_t *arena, const ux_log_t *log)
{
    ux_run_t run = {.command = "import", .tables = log->tables};
    run.settings.items = ux_log_settings(arena, log, UX_ANY_PROCESS, &run.settings.count);
    const unsigned features = features_of(log);
    if (features != 0) {
        ux_run_add_detail(arena, &run, "features", ux_feature_letters(arena, features));
    }
    return run;
}
