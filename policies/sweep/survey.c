/* A look at each axis before the sweep starts: for mistyped values, assumed facts and warnings. */
#include "policies/spec/resolve.h"
#include "policies/sweep/space.h"
#include "policies/warnings/caveats.h"

enum {
    MOST_CHECKED = 64,  /* values of one axis */
    MOST_PARTICULAR = 8 /* warnings that only some values bring */
};

static ux_status_t count_combinations(ux_space_t *space, ux_error_t *error)
{
    double count = 1;
    for (size_t i = 0; i < space->axis_count; i++) {
        count *= (double)space->axes[i].values.count;
    }
    if (count > UX_MAX_COMBINATIONS) {
        return ux_fail(error, UX_BAD_INPUT,
                       "that is %.0f scenarios, and the limit is %d; vary less", count,
                       UX_MAX_COMBINATIONS);
    }
    space->count = (uint64_t)count;
    return UX_OK;
}

/* Resolves the base with one value, if an axis is given, on each machine until one takes it. */
static ux_status_t try_value(ux_arena_t *arena, const ux_space_t *space, const ux_axis_t *axis,
                             uint32_t at, ux_scenario_t *scenario, ux_error_t *error)
{
    const ux_axis_t *machines = ux_space_axis(space, "machine");
    ux_status_t status = UX_BAD_INPUT;
    for (uint32_t i = 0; status != UX_OK && i < (machines != NULL ? machines->values.count : 1);
         i++) {
        ux_spec_t spec = space->base;
        if (machines != NULL) {
            ux_axis_apply(arena, machines, i, &spec);
        }
        if (axis != NULL) {
            ux_axis_apply(arena, axis, at, &spec);
        }
        status = axis != NULL && axis == machines
                     ? ux_spec_check(arena, &spec, NULL, error)
                     : ux_spec_resolve(arena, &spec, scenario, NULL, error);
        /* A preset that refuses to start is an outcome. */
        status = status == UX_FINDING && axis != NULL ? UX_OK : status;
    }
    return status;
}

static ux_status_t try_values(ux_arena_t *scratch, const ux_space_t *space, ux_error_t *error)
{
    for (const ux_axis_t *axis = space->axes; axis < space->axes + space->axis_count; axis++) {
        for (uint32_t at = 0; axis->field != NULL && at < UX_MIN(axis->values.count, MOST_CHECKED);
             at++) {
            ux_arena_reset(scratch);
            UX_TRY(try_value(scratch, space, axis, at, &(ux_scenario_t){0}, error));
        }
    }
    return UX_OK;
}

typedef struct axis_survey {
    ux_arena_t *arena, *scratch;
    ux_space_t *space;
    ux_warnings_t *warnings;
    ux_warnings_t caveats; /* of the predictions */
    struct sighting {
        size_t count;
        const char *first; /* the combination */
    } * sightings;
    size_t predicted;
} axis_survey_t;

static void note_caveats(axis_survey_t *survey, const ux_point_t *point,
                         const ux_scenario_t *scenario)
{
    ux_prediction_t prediction;
    ux_error_t refusal;
    if (ux_predict(survey->scratch, scenario, &prediction, &refusal) != UX_OK) {
        return;
    }
    ux_warnings_t own = {.arena = survey->scratch};
    ux_warnings_add_all(&own, ux_caveats(survey->scratch, scenario, &prediction));
    survey->predicted++;
    for (size_t i = 0; i < own.texts.count; i++) {
        size_t count = survey->caveats.texts.count;
        const size_t number = ux_warnings_add(&survey->caveats, own.texts.items[i]);
        if (number == count) {
            UX_APPEND(survey->arena, survey->sightings, count)->first =
                ux_point_words(survey->arena, survey->space, point);
        }
        survey->sightings[number].count++;
    }
}

/* A combination that cannot be made has an outcome that says so. */
static void look_at(axis_survey_t *survey, const ux_point_t *point, bool for_machines,
                    bool for_caveats)
{
    ux_arena_reset(survey->scratch);
    const ux_spec_t spec = ux_space_spec(survey->scratch, survey->space, point);
    ux_assumptions_t *assumptions = &survey->space->assumptions;
    ux_scenario_t scenario;
    ux_error_t impossible;
    if (for_machines && ux_spec_check(survey->scratch, &spec, NULL, &impossible) == UX_OK &&
        ux_spec_machines(survey->scratch, &spec, &scenario, &impossible) == UX_OK) {
        const ux_machine_t *local = scenario.local.machine, *remote = scenario.remote.machine;
        ux_assumptions_add(survey->arena, assumptions, "set", local->name, local);
        if (remote != local) {
            ux_assumptions_add(survey->arena, assumptions, "remote-set", remote->name, remote);
        }
    }
    if (ux_spec_resolve(survey->scratch, &spec, &scenario, survey->warnings, &impossible) ==
            UX_OK &&
        for_caveats) {
        note_caveats(survey, point, &scenario);
    }
}

static void pass_on_caveats(const axis_survey_t *survey)
{
    size_t particular = 0;
    for (size_t i = 0; i < survey->caveats.texts.count; i++) {
        const char *text = survey->caveats.texts.items[i], *where = survey->sightings[i].first;
        if (survey->sightings[i].count == survey->predicted) {
            ux_warnings_add(survey->warnings, text);
        } else if (++particular <= MOST_PARTICULAR) {
            ux_warnings_add(survey->warnings, ux_format(survey->arena, "with %s: %s",
                                                        *where ? where : "nothing set", text));
        }
    }
    if (particular > MOST_PARTICULAR) {
        ux_warnings_add(
            survey->warnings,
            ux_format(survey->arena,
                      "%zu more warnings hold for some combinations; select gives those of each",
                      particular - MOST_PARTICULAR));
    }
}

/* Each axis goes through its values while the others stay at their first. */
static void run_survey(axis_survey_t *survey)
{
    look_at(survey, &(ux_point_t){0}, true, true);
    for (size_t i = 0; i < survey->space->axis_count; i++) {
        const ux_axis_t *axis = &survey->space->axes[i];
        const bool hardware = axis->loaded != NULL && (axis->field->flags & UX_FIELD_HARDWARE);
        const size_t count =
            axis->loaded != NULL ? axis->values.count : UX_MIN(axis->values.count, MOST_CHECKED);
        ux_point_t point = {0};
        for (point.at[i] = 1; point.at[i] < count; point.at[i]++) {
            look_at(survey, &point, hardware, point.at[i] < MOST_CHECKED);
        }
    }
    pass_on_caveats(survey);
}

ux_status_t ux_space_finish(ux_arena_t *arena, ux_space_t *space, ux_warnings_t *warnings,
                            ux_error_t *error)
{
    axis_survey_t survey = {arena, ux_arena_child(arena), space, warnings, .caveats.arena = arena};
    UX_TRY(count_combinations(space, error));
    UX_TRY(try_values(survey.scratch, space, error));
    UX_TRY(try_value(arena, space, NULL, 0, &space->first, error));
    run_survey(&survey);
    ux_arena_free(survey.scratch);
    error->message[0] = '\0';
    return UX_OK;
}
