/*
 * A job is a choice of at most one guess for each unknown. Two faults often show only together, so
 * the search tries each suspect against each backdrop. It then improves the best job one unknown at
 * a time, and tries the suspects again among the details that it has learnt.
 */
#include "policies/diagnose/search.h"

#include "engine/base/index.h"
#include "engine/resources/worker.h"
#include "policies/spec/change.h"
#include "policies/spec/resolve.h"
#include "policies/words/title.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 3,
    MOST_HYPOTHESES = 64,
    RIVALS_REFINED = 10,
    /* A prediction's cost grows with the transports of its worker. This is about a second's worth.
     */
    MOST_WORK = 200000,
    WORK_OF_A_JOB = 20
};

#define NOTABLY_BETTER 0.3

typedef struct choice {
    uint8_t guess[UX_MOST_UNKNOWNS]; /* its position plus one, or 0 for the usual value */
} choice_t;

typedef struct tried_job {
    choice_t choice;
    ux_closeness_t fit;
    double surprise;
} tried_job_t;

typedef struct search {
    ux_arena_t *arena, *scratch;
    const ux_scene_t *scene;
    ux_spec_t base;
    ux_terms_t tables[2]; /* by `pooled` */
    ux_guesses_t guesses;
    ux_index_t index;
    tried_job_t *attempts;
    size_t attempt_count;
    tried_job_t best;
    size_t work;
} search_t;

static const ux_guess_t *guess_of(const search_t *search, const choice_t *choice, size_t unknown)
{
    return choice->guess[unknown] != 0 ? &search->guesses.items[choice->guess[unknown] - 1] : NULL;
}

static choice_t with(const search_t *search, choice_t choice, size_t guess)
{
    choice.guess[search->guesses.items[guess].unknown] = (uint8_t)(guess + 1);
    return choice;
}

static ux_hypothesis_t build(ux_arena_t *arena, const search_t *search, const choice_t *choice)
{
    ux_hypothesis_t job = {.spec = search->base};
    for (size_t unknown = 0; unknown < UX_MOST_UNKNOWNS; unknown++) {
        const ux_guess_t *guess = guess_of(search, choice, unknown);
        for (size_t i = 0; guess != NULL && i < UX_MOST_EDITS && guess->edits[i].field; i++) {
            ux_spec_state(arena, &job.spec, guess->edits[i].field, guess->edits[i].terms);
        }
        job.surprise += guess != NULL ? guess->surprise : 0;
        job.pooled |= guess != NULL && guess->pooled;
    }
    job.spec.table = search->tables[job.pooled];
    return job;
}

static tried_job_t try(search_t *search, choice_t choice)
{
    if (search->work > MOST_WORK) {
        return (tried_job_t){choice, UX_NO_FIT, UX_NO_FIT.misfit};
    }
    const size_t number =
        ux_index_add(search->arena, &search->index, (const char *)&choice, sizeof(choice));
    if (number < search->attempt_count) {
        return search->attempts[number];
    }
    ux_arena_t *scratch = search->scratch;
    ux_arena_reset(scratch);
    const ux_hypothesis_t job = build(scratch, search, &choice);
    tried_job_t attempt = {choice, .fit = UX_NO_FIT};
    ux_scenario_t scenario;
    ux_prediction_t prediction = {0};
    ux_error_t error;
    if (ux_spec_resolve(scratch, &job.spec, &scenario, NULL, &error) == UX_OK) {
        const ux_status_t status = ux_predict(scratch, &scenario, &prediction, &error);
        if (status == UX_OK || status == UX_FINDING) {
            attempt.fit = ux_fit_scene(scratch, search->scene, &prediction,
                                       status == UX_OK ? NULL : error.message);
        }
    }
    search->work +=
        WORK_OF_A_JOB + (prediction.local.worker ? prediction.local.worker->resource_count : 0);
    attempt.surprise = job.surprise + attempt.fit.misfit;
    *UX_APPEND(search->arena, search->attempts, search->attempt_count) = attempt;
    if (number == 0 || attempt.surprise < search->best.surprise) {
        search->best = attempt;
    }
    return attempt;
}

static choice_t only(const search_t *search, choice_t choice, bool details)
{
    for (size_t unknown = 0; unknown < UX_MOST_UNKNOWNS; unknown++) {
        const ux_guess_t *guess = guess_of(search, &choice, unknown);
        if (guess != NULL && (guess->role == UX_GUESS_DETAIL) != details) {
            choice.guess[unknown] = 0;
        }
    }
    return choice;
}

static void try_suspects(search_t *search, choice_t choice)
{
    try(search, choice);
    for (size_t i = 0; i < search->guesses.count; i++) {
        if (search->guesses.items[i].role != UX_GUESS_DETAIL) {
            try(search, with(search, choice, i));
        }
    }
}

/* Each fault of the best job in turn gives way to every other suspect. */
static void try_rivals(search_t *search)
{
    const choice_t best = search->best.choice, details = only(search, best, true);
    try_suspects(search, details);
    for (size_t i = 0; i < search->guesses.count; i++) {
        const ux_guess_t *guess = &search->guesses.items[i];
        if (guess->role == UX_GUESS_BACKDROP) {
            try_suspects(search, with(search, details, i));
        }
        if (guess->role != UX_GUESS_DETAIL && guess_of(search, &best, guess->unknown) == guess) {
            choice_t without = best;
            without.guess[guess->unknown] = 0;
            try_suspects(search, without);
        }
    }
}

typedef enum reach {
    RELEASE,
    DETAILS,
    EVERYTHING
} reach_t;

/* Gives each unknown in turn its best value. */
static void refine(search_t *search, tried_job_t attempt, reach_t reach)
{
    for (size_t i = 0; i < search->guesses.count; i++) {
        const ux_guess_t *guess = &search->guesses.items[i];
        const reach_t needed = guess->unknown == search->guesses.release ? RELEASE
                               : guess->role == UX_GUESS_DETAIL          ? DETAILS
                                                                         : EVERYTHING;
        choice_t choices[] = {attempt.choice, with(search, attempt.choice, i)};
        choices[0].guess[guess->unknown] = 0;
        for (size_t at = 0; at < 2 && needed <= reach; at++) {
            const tried_job_t other = try(search, choices[at]);
            attempt = other.surprise < attempt.surprise ? other : attempt;
        }
    }
}

/* An old release is slow by itself only on some hardware, or for some caller. */
static void try_releases(search_t *search)
{
    const ux_guess_t *guesses = search->guesses.items;
    for (size_t i = 0; i < search->guesses.count && guesses[i].unknown == search->guesses.release;
         i++) {
        const choice_t choice = with(search, only(search, search->best.choice, true), i);
        for (size_t j = i; j < search->guesses.count; j++) {
            if (guesses[j].role != UX_GUESS_SUSPECT) {
                try(search, with(search, with(search, choice, j), i));
            }
        }
    }
}

static int by_surprise(const void *left, const void *right)
{
    const tried_job_t *a = left, *b = right;
    return a->surprise != b->surprise ? (a->surprise > b->surprise) - (a->surprise < b->surprise)
                                      : memcmp(&a->choice, &b->choice, sizeof(a->choice));
}

/* Whether it has all the faults of another that has a suspect, and fits no better for its own. */
static bool only_adds(const search_t *search, const tried_job_t *attempt,
                      const tried_job_t *simpler, bool by_release)
{
    const choice_t faults = only(search, simpler->choice, false);
    const unsigned release = search->guesses.release;
    bool adds = true, same = true, suspected = false;
    for (size_t unknown = 0; unknown < UX_MOST_UNKNOWNS; unknown++) {
        const ux_guess_t *own = guess_of(search, &attempt->choice, unknown);
        adds &=
            faults.guess[unknown] == 0 || faults.guess[unknown] == attempt->choice.guess[unknown];
        adds &= own == NULL || !own->pooled || faults.guess[unknown] != 0;
        suspected |= faults.guess[unknown] != 0 &&
                     guess_of(search, &faults, unknown)->role == UX_GUESS_SUSPECT;
        same &= own == NULL || own->role == UX_GUESS_DETAIL || faults.guess[unknown] != 0;
    }
    /* A job that the newest release does not give may need its added fault on that one. */
    const bool newer = by_release && release < UX_MOST_UNKNOWNS &&
                       attempt->choice.guess[release] == 0 && simpler->choice.guess[release] != 0;
    return adds && !newer &&
           (same || (suspected && attempt->fit.misfit > simpler->fit.misfit - NOTABLY_BETTER));
}

/* The best attempt of each set of faults that is an answer of its own. */
static size_t leaders(const search_t *search, bool by_release, size_t most, tried_job_t *leading)
{
    tried_job_t *sorted =
        ux_copy(search->arena, search->attempts, search->attempt_count * sizeof(*sorted));
    qsort(sorted, search->attempt_count, sizeof(*sorted), by_surprise);
    size_t count = 0;
    for (size_t i = 0; i < search->attempt_count && count < most; i++) {
        bool known = false;
        for (size_t at = 0; at < count && !known; at++) {
            known = only_adds(search, &sorted[i], &leading[at], by_release);
        }
        leading[count] = sorted[i];
        count += !known;
    }
    return count;
}

static void start(search_t *search, const ux_premises_t *premises)
{
    ux_arena_t *arena = search->arena;
    const ux_scene_t *scene = search->scene;
    ux_spec_t *base = &search->base;
    *base = premises->spec;
    ux_spec_forget(base, UX_FIELD_ASKS);
    ux_spec_fit_peer(arena, base,
                     scene->peer != UX_PEER_COUNT ? scene->peer
                                                  : ux_number_or(base->peer, UX_PEER_INTRA));
    /* A caller's listener is left to a guess, since one through rdmacm is not modelled. */
    base->connect =
        ux_terms_or(base->connect, ux_term_number(arena, UX_ASSUMED, UX_CONNECT_ADDRESS));
    if (scene->refusal != NULL && strstr(scene->refusal->text, "no peer failure handler") != NULL) {
        base->err_mode =
            ux_terms_or(base->err_mode, ux_term_number(arena, UX_READ, UX_ERR_MODE_PEER));
    }
    if (base->gpu.count == 0 && scene->gpu < ux_last(base->machine)->machine->machine->gpu_count) {
        base->gpu = ux_term_number(arena, UX_READ, scene->gpu);
    }
    for (size_t i = 0; i < scene->exhibit_count; i++) {
        const ux_query_t *query = &scene->exhibits[i].query, pooled = ux_query_unmanaged(*query);
        ux_terms_add(arena, &search->tables[false], ux_term_query(arena, UX_READ, query));
        ux_terms_add(arena, &search->tables[true], ux_term_query(arena, UX_READ, &pooled));
    }
    if (ux_allocation_facts(ux_number_or(base->allocation, 0), UX_MEM_CUDA).call == UX_CALL_POOL) {
        search->tables[false] = search->tables[true];
    }
}

ux_hypotheses_t ux_search_jobs(ux_arena_t *arena, const ux_premises_t *premises,
                               const ux_scene_t *scene)
{
    search_t search = {arena, ux_arena_child(arena), scene,
                       .guesses = ux_guesses_for(arena, premises, scene)};
    tried_job_t leading[MOST_HYPOTHESES];
    start(&search, premises);
    refine(&search, try(&search, (choice_t){0}), RELEASE);
    for (unsigned round = 0; round < ROUNDS; round++) {
        try_rivals(&search);
        refine(&search, search.best, EVERYTHING);
        const size_t count = leaders(&search, false, RIVALS_REFINED, leading);
        for (size_t i = 0; i < count; i++) {
            refine(&search, leading[i], round == 0 ? RELEASE : DETAILS);
        }
        if (round == 0) {
            try_releases(&search);
        }
        refine(&search, search.best, EVERYTHING);
    }
    ux_hypotheses_t jobs = {.count = leaders(&search, true, MOST_HYPOTHESES, leading),
                            .tried = search.attempt_count};
    jobs.items = UX_NEW_ARRAY(arena, ux_hypothesis_t, jobs.count);
    for (size_t i = 0; i < jobs.count; i++) {
        jobs.items[i] = build(arena, &search, &leading[i].choice);
        jobs.items[i].fit = leading[i].fit;
        jobs.items[i].surprise = leading[i].surprise;
    }
    return jobs;
}
