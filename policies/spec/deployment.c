#include "policies/spec/deployment.h"

#include "policies/presets/preset.h"
#include "policies/spec/resolve.h"
#include "policies/spec/text.h"

#include <stdlib.h>
#include <string.h>

/* All that the files say of one process. A later file's clue replaces an earlier one's. */
typedef struct job_side {
    bool of_peer;
    const ux_job_role_t *role;
    ux_clue_t clues[UX_TOPIC_COUNT];
    const ux_job_role_t *sources[UX_TOPIC_COUNT];
} job_side_t;

typedef struct taker {
    ux_arena_t *arena;
    const ux_spec_t *stated; /* before any fact was taken */
    ux_spec_t *spec;
    job_side_t local, remote;
    bool alike; /* the peer is another copy of this process */
} taker_t;

static const ux_gathered_t *file_for(const ux_term_t *term, bool of_peer)
{
    return of_peer && term->settings->peer != NULL ? term->settings->peer : term->settings;
}

static bool describes_process(const ux_term_t *term)
{
    return term->fault == NULL && term->settings->is_process;
}

static bool describes_image(const ux_term_t *term)
{
    return term->fault == NULL && term->settings->is_image;
}

bool ux_spec_has_two_sides(const ux_spec_t *spec)
{
    bool two = spec->remote_settings.count > 0;
    for (size_t i = 0; i < spec->settings.count; i++) {
        two |= spec->settings.items[i].fault == NULL && spec->settings.items[i].settings->peer;
    }
    return two;
}

const ux_gathered_t *const *ux_spec_side_files(ux_arena_t *arena, const ux_spec_t *spec,
                                               bool of_peer, size_t *count_p)
{
    const ux_gathered_t **files = NULL;
    const ux_terms_t own = of_peer ? spec->remote_settings : (ux_terms_t){0};
    const ux_terms_t all = ux_terms_join(arena, spec->settings, own);
    bool has_own_process = false, has_own_image = false, has_container = false;
    *count_p = 0;
    for (size_t i = 0; i < all.count; i++) {
        const bool is_own = i >= spec->settings.count,
                   is_process = describes_process(&all.items[i]);
        has_own_process |= is_own && is_process;
        has_own_image |= is_own && is_process && describes_image(&all.items[i]);
        has_container |= is_process && !describes_image(&all.items[i]);
    }
    /* An image lies under the container that starts from it, in whatever order they were given. */
    for (unsigned upper = 0; upper < 2; upper++) {
        for (size_t i = 0; i < all.count; i++) {
            const ux_term_t *term = &all.items[i];
            const bool is_image = describes_image(term);
            /* One pod's variables are not another's. */
            const bool is_replaced = i < spec->settings.count && describes_process(term) &&
                                     (is_image ? has_own_image : has_own_process);
            if (term->fault == NULL && !is_replaced && upper != (is_image && has_container)) {
                *UX_APPEND(arena, files, *count_p) = file_for(term, of_peer);
            }
        }
    }
    return files;
}

static job_side_t gather_side(ux_arena_t *arena, const ux_spec_t *spec, bool of_peer)
{
    size_t count;
    const ux_gathered_t *const *files = ux_spec_side_files(arena, spec, of_peer, &count);
    job_side_t side = {.of_peer = of_peer};
    for (size_t i = 0; i < count; i++) {
        const ux_job_role_t *role = files[i]->role;
        if (role != NULL && (side.role == NULL || role->is_process || !side.role->is_process)) {
            side.role = role;
        }
        for (ux_topic_t topic = 0; role != NULL && topic < UX_TOPIC_COUNT; topic++) {
            if (role->clues[topic].value != NULL) {
                side.clues[topic] = role->clues[topic];
                side.sources[topic] = role;
            }
        }
    }
    return side;
}

const ux_job_role_t *ux_spec_side(ux_arena_t *arena, const ux_spec_t *spec, bool of_peer)
{
    return gather_side(arena, spec, of_peer).role;
}

static ux_citation_t cite(ux_arena_t *arena, const ux_job_role_t *role, bool of_peer, unsigned line)
{
    const char *text = role->text;
    for (unsigned i = 1; i < line && *text != '\0'; i++) {
        text = strchrnul(text, '\n');
        text += *text != '\0';
    }
    text += strspn(text, " \t");
    return (ux_citation_t){role->name, of_peer, role->file, line,
                           .text = ux_strndup(arena, text, strcspn(text, "\n"))};
}

bool ux_spec_cite_setting(ux_arena_t *arena, const ux_spec_t *spec, bool of_peer,
                          const ux_assignment_t *setting, ux_citation_t *citation)
{
    size_t count;
    const ux_gathered_t *const *files = ux_spec_side_files(arena, spec, of_peer, &count);
    const char *colon = setting->place != NULL ? strrchr(setting->place, ':') : NULL;
    for (size_t i = 0; i < count && colon != NULL; i++) {
        const ux_job_role_t *role = files[i]->role;
        if (role != NULL &&
            strcmp(role->file, ux_strndup(arena, setting->place, colon - setting->place)) == 0) {
            *citation = cite(arena, role, of_peer, (unsigned)strtoul(colon + 1, NULL, 10));
            citation->why = ux_format(arena, "%s=%s", setting->name, setting->value);
            return true;
        }
    }
    return false;
}

static const char *value_of(const job_side_t *side, ux_topic_t topic)
{
    return side->clues[topic].value != NULL ? side->clues[topic].value : "";
}

static bool says(const job_side_t *side, ux_topic_t topic, const char *value)
{
    return strcmp(value_of(side, topic), value) == 0;
}

static unsigned long number_of(const job_side_t *side, ux_topic_t topic)
{
    return strtoul(value_of(side, topic), NULL, 10);
}

static ux_term_t cited(const taker_t *taker, const job_side_t *side, ux_topic_t topic,
                       ux_term_t term)
{
    const ux_clue_t *clue = &side->clues[topic];
    ux_citation_t citation = cite(taker->arena, side->sources[topic], side->of_peer, clue->line);
    citation.why = clue->why;
    term.provenance = clue->assumed ? UX_ASSUMED : UX_READ;
    term.citation = ux_copy(taker->arena, &citation, sizeof(citation));
    return term;
}

/* What is stated of this process holds for the peer too, unless the field is only the peer's. */
static void take(const taker_t *taker, const char *name, const job_side_t *side, ux_topic_t topic,
                 const char *value)
{
    ux_arena_t *arena = taker->arena;
    const ux_spec_field_t *field = ux_spec_field(name);
    const bool is_twin = ux_starts_with(name, "remote-");
    const ux_spec_field_t *twin = is_twin ? ux_spec_field(name + strlen("remote-")) : field;
    const bool is_stated =
        ux_spec_get(taker->stated, field).count + ux_spec_get(taker->stated, twin).count > 0;
    ux_terms_t terms = {0};
    if ((is_stated && !(field->flags & UX_FIELD_ADDS)) ||
        ux_terms_parse(arena, field, name, value, &terms, &(ux_error_t){0}) != UX_OK) {
        return;
    }
    terms = ux_term(arena, cited(taker, side, topic, *terms.items));
    const ux_terms_t others = ux_spec_get(taker->spec, field);
    ux_spec_put(taker->spec, field,
                field->flags & UX_FIELD_ADDS ? ux_terms_join(arena, terms, others)
                                             : ux_terms_join(arena, others, terms));
}

/* The peer is like this process by default, so it has a term only where it differs. */
static void take_sided(const taker_t *taker, const char *name, ux_topic_t topic, const char *local,
                       const char *remote, const char *usual)
{
    if (local != NULL) {
        take(taker, name, &taker->local, topic, local);
    }
    if (strcmp(local != NULL ? local : usual, remote != NULL ? remote : usual) == 0) {
        return;
    }
    job_side_t peer = taker->remote;
    if (peer.clues[topic].value == NULL) {
        peer.clues[topic] = (ux_clue_t){usual, peer.role->line, .why = "it says nothing else"};
        peer.sources[topic] = peer.role;
    }
    take(taker, ux_format(taker->arena, "remote-%s", name), &peer, topic,
         remote != NULL ? remote : usual);
}

static void take_caller(const taker_t *taker)
{
    const job_side_t *side = taker->local.sources[UX_TOPIC_CALLER] ? &taker->local : &taker->remote;
    const ux_job_role_t *role = side->sources[UX_TOPIC_CALLER];
    if (taker->spec->preset.count == 0 && role != NULL && role->preset != NULL) {
        taker->spec->preset =
            ux_term(taker->arena, cited(taker, side, UX_TOPIC_CALLER, *role->preset));
    }
    /* A job's size reaches UCX only through a caller that passes it on. */
    const unsigned withheld = ux_spec_preset(taker->spec)->withheld;
    if (taker->spec->preset.count == 0 || ux_last(taker->spec->preset)->preset == NULL) {
        return;
    }
    if (side->sources[UX_TOPIC_RANKS] != NULL && !(withheld & UX_ESTIMATE_NUM_EPS)) {
        take(taker, "num-eps", side, UX_TOPIC_RANKS, value_of(side, UX_TOPIC_RANKS));
    }
    if (side->sources[UX_TOPIC_PPN] != NULL && !(withheld & UX_ESTIMATE_PPN)) {
        take(taker, "ppn", side, UX_TOPIC_PPN, value_of(side, UX_TOPIC_PPN));
    }
}

static bool has_own(const job_side_t *side, ux_topic_t topic)
{
    return side->clues[topic].value != NULL && !says(side, topic, UX_OF_HOST);
}

static bool share_a_gpu(ux_arena_t *arena, const job_side_t *a, const job_side_t *b)
{
    const ux_strings_t own = ux_strings_split(arena, value_of(a, UX_TOPIC_VISIBLE), ',');
    const ux_strings_t other = ux_strings_split(arena, value_of(b, UX_TOPIC_VISIBLE), ',');
    bool shared = false;
    for (size_t i = 0; i < own.count; i++) {
        shared |= ux_strings_have(&other, own.items[i]);
    }
    return shared;
}

/* One that sees several GPUs, and none of its peer's, is taken to use the first. */
static const char *visibility_of(const taker_t *taker, const job_side_t *side)
{
    const char *list = side->clues[UX_TOPIC_VISIBLE].value;
    return list != NULL && (strchr(list, ',') == NULL ||
                            !share_a_gpu(taker->arena, &taker->local, &taker->remote))
               ? "own"
               : NULL;
}

/* Within a container that has only some GPUs, CUDA's numbers are not the machine's. */
static void take_gpu(const taker_t *taker, const char *name, const job_side_t *side)
{
    const char *list = value_of(side, UX_TOPIC_VISIBLE);
    if (side->sources[UX_TOPIC_GPU_INDEX] != NULL) {
        take(taker, name, side, UX_TOPIC_GPU_INDEX, value_of(side, UX_TOPIC_GPU_INDEX));
    } else if (visibility_of(taker, side) != NULL &&
               (side->sources[UX_TOPIC_CONTAINER] == NULL
                    ? !has_own(side, UX_TOPIC_GPUS)
                    : says(side, UX_TOPIC_GPUS, UX_OF_HOST))) {
        job_side_t first = *side;
        first.clues[UX_TOPIC_VISIBLE].assumed |= strchr(list, ',') != NULL;
        take(taker, name, &first, UX_TOPIC_VISIBLE,
             ux_strndup(taker->arena, list, strcspn(list, ",")));
    }
}

static void take_gpus(const taker_t *taker)
{
    const job_side_t *local = &taker->local, *remote = &taker->remote;
    take_sided(taker, "allocation", UX_TOPIC_ALLOCATION, local->clues[UX_TOPIC_ALLOCATION].value,
               remote->clues[UX_TOPIC_ALLOCATION].value, "plain");
    take_sided(taker, "visible-gpus", UX_TOPIC_VISIBLE, visibility_of(taker, local),
               visibility_of(taker, remote), "all");
    take_gpu(taker, "gpu", local);
    if (local->sources[UX_TOPIC_VISIBLE] != remote->sources[UX_TOPIC_VISIBLE] ||
        local->sources[UX_TOPIC_GPU_INDEX] != remote->sources[UX_TOPIC_GPU_INDEX]) {
        take_gpu(taker, "remote-gpu", remote);
    }
}

/* With one container described, whether the nearest peer is in it too, or in another like it. */
static bool peer_is_inside(const job_side_t *side)
{
    const unsigned long gpus = number_of(side, UX_TOPIC_GPU_COUNT);
    if (side->role->one_each || says(side, UX_TOPIC_CALLER, "nixl")) {
        return false;
    }
    if (side->sources[UX_TOPIC_PPN] != NULL) {
        return number_of(side, UX_TOPIC_PPN) > 1;
    }
    return gpus > 1 || number_of(side, UX_TOPIC_RANKS) > 1 ||
           (gpus == 0 && side->role->dialect != UX_DIALECT_KUBERNETES);
}

static void take_apart(const taker_t *taker)
{
    job_side_t local = taker->local;
    const job_side_t *remote = &taker->remote;
    const bool is_contained = local.sources[UX_TOPIC_CONTAINER] != NULL;
    if (is_contained && taker->alike && peer_is_inside(&local)) {
        local.clues[UX_TOPIC_CONTAINER].assumed = true;
        local.clues[UX_TOPIC_CONTAINER].why = "a peer on this node is in the same container";
        take(taker, "apart", &local, UX_TOPIC_CONTAINER, "none");
        return;
    }
    for (ux_topic_t topic = UX_TOPIC_IPC; topic <= UX_TOPIC_GPUS; topic++) {
        const bool shared = !taker->alike && says(remote, topic, value_of(&local, topic));
        if ((has_own(&local, topic) || has_own(remote, topic)) && !shared) {
            take(taker, "apart", has_own(&local, topic) ? &local : remote, topic,
                 ux_apart_names[topic]);
        }
    }
}

/* UCX's addresses and keys are longer in a namespace, even one that both processes share. */
static void take_containers(const taker_t *taker)
{
    const job_side_t *local = &taker->local, *remote = &taker->remote;
    take_apart(taker);
    take_sided(taker, "visible-nics", UX_TOPIC_NICS, local->clues[UX_TOPIC_NICS].value,
               remote->clues[UX_TOPIC_NICS].value, "all");
    for (ux_topic_t topic = UX_TOPIC_PID + 1; topic-- > UX_TOPIC_IPC;) {
        if (has_own(local, topic) && has_own(remote, topic)) {
            take(taker, "set", local, topic,
                 ux_format(taker->arena, "kernel.%s_namespace=true", ux_apart_names[topic]));
        }
    }
}

ux_terms_t ux_terms_uncited(ux_arena_t *arena, ux_terms_t terms)
{
    for (size_t i = terms.count; i-- > 0;) {
        terms = terms.items[i].citation != NULL ? ux_terms_without(arena, terms, i, 1) : terms;
    }
    return terms;
}

/* A stored run has a file's terms and not its text, so they stay for as long as the file does. */
static bool has_stored_file(ux_terms_t files)
{
    bool stored = false;
    for (size_t i = 0; i < files.count; i++) {
        stored |= files.items[i].fault == NULL && files.items[i].settings->role == NULL;
    }
    return stored;
}

void ux_spec_take_facts(ux_arena_t *arena, ux_spec_t *spec)
{
    if (!has_stored_file(spec->settings) && !has_stored_file(spec->remote_settings)) {
        UX_FOR_EACH_FIELD (field) {
            ux_spec_put(spec, field, ux_terms_uncited(arena, ux_spec_get(spec, field)));
        }
    }
    const ux_spec_t stated = *spec;
    taker_t taker = {arena, &stated, spec, gather_side(arena, spec, false),
                     .remote = gather_side(arena, spec, true)};
    const ux_job_role_t *local = taker.local.role, *remote = taker.remote.role;
    if (remote == NULL) {
        return;
    }
    const bool read_twice = local != NULL && local->text != remote->text &&
                            local->line == remote->line && strcmp(local->file, remote->file) == 0;
    taker.alike = local == remote || read_twice;
    take_caller(&taker);
    take_gpus(&taker);
    /* A real UCX on this host runs in no container of the file's. */
    if (spec->ucx_prefix.count == 0 ||
        (spec->machine.count > 0 && ux_last(spec->machine)->provenance != UX_CAPTURED)) {
        take_containers(&taker);
    }
}

const ux_read_fact_t *ux_spec_read_facts(ux_arena_t *arena, const ux_spec_t *spec, size_t *count_p)
{
    ux_read_fact_t *facts = NULL;
    *count_p = 0;
    const ux_term_t *apart = ux_last(spec->apart);
    if (apart != NULL && apart->citation != NULL && apart->number != 0 &&
        spec->peer.count + spec->remote_machine.count == 0) {
        ux_read_fact_t *node = UX_APPEND(arena, facts, *count_p);
        *node = (ux_read_fact_t){ux_spec_field("peer"), "intra", true, *apart->citation};
        node->from.why = ux_spec_has_two_sides(spec)
                             ? "no file says whether the two share a node"
                             : "its peer is another like it, which may share its node";
        const job_side_t own = gather_side(arena, spec, false),
                         peer = gather_side(arena, spec, true);
        if (says(&own, UX_TOPIC_NODES, "1") && says(&peer, UX_TOPIC_NODES, "1")) {
            node->assumed = own.clues[UX_TOPIC_NODES].assumed;
            node->from =
                cite(arena, own.sources[UX_TOPIC_NODES], false, own.clues[UX_TOPIC_NODES].line);
            node->from.why = own.clues[UX_TOPIC_NODES].why;
        }
    }
    UX_FOR_EACH_FIELD (field) {
        const ux_terms_t terms = ux_spec_get(spec, field);
        for (size_t i = 0; i < terms.count; i++) {
            const ux_term_t *term = &terms.items[i];
            if (term->citation != NULL) {
                *UX_APPEND(arena, facts, *count_p) =
                    (ux_read_fact_t){field, ux_term_spelling(arena, field, term),
                                     term->provenance == UX_ASSUMED, *term->citation};
            }
        }
    }
    return facts;
}
