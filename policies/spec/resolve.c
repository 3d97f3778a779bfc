#include "policies/spec/resolve.h"

#include "engine/base/text.h"
#include "policies/machine/change.h"
#include "policies/machine/facts.h"
#include "policies/machine/layout.h"
#include "policies/overlays/overlay.h"
#include "policies/presets/preset.h"
#include "policies/releases/releases.h"
#include "policies/releases/version.h"
#include "policies/spec/caller.h"
#include "policies/spec/deployment.h"
#include "policies/spec/text.h"
#include "policies/transports/model.h"

#include <string.h>

typedef struct resolver {
    ux_arena_t *arena;
    const ux_spec_t *spec;
    ux_scenario_t *scenario;
    ux_remarks_t *remarks; /* NULL unless it is lenient */
    ux_warnings_t *warnings;
    ux_error_t *error;
} resolver_t;

const ux_preset_t *ux_spec_preset(const ux_spec_t *spec)
{
    static const ux_preset_t none;
    const ux_term_t *term = ux_last(spec->preset);
    return term != NULL && term->preset != NULL ? term->preset : &none;
}

/* `lead` is what stands before the field's name where it was written. */
static ux_status_t check_single(ux_arena_t *arena, const ux_spec_t *spec, const char *lead,
                                const ux_spec_field_t *field, ux_warnings_t *warnings,
                                ux_error_t *error)
{
    const ux_terms_t terms = ux_spec_get(spec, field);
    const char *last = ux_term_spelling(arena, field, ux_last(terms));
    if (ux_last(terms)->listed) {
        return ux_fail(error, UX_BAD_INPUT,
                       "%s%s takes one value here; only a policy's check "
                       "goes through a list",
                       lead, field->name);
    }
    for (size_t i = 0; i < terms.count; i++) {
        const char *other = ux_term_spelling(arena, field, &terms.items[i]);
        if (strcmp(other, last) != 0) {
            ux_warnings_add(warnings,
                            ux_format(arena, "%s%s was given again, so '%s' replaces '%s'", lead,
                                      field->name, last, other));
        }
    }
    return UX_OK;
}

/* Within one table, every part has a single value, even the flags. */
static ux_status_t check_table(ux_arena_t *arena, const ux_spec_t *own, ux_warnings_t *warnings,
                               ux_error_t *error)
{
    UX_FOR_EACH_FIELD (field) {
        if (ux_spec_get(own, field).count > 1) {
            UX_TRY(check_single(arena, own, "a table's ", field, warnings, error));
        }
    }
    return UX_OK;
}

ux_status_t ux_spec_check(ux_arena_t *arena, const ux_spec_t *spec, ux_warnings_t *warnings,
                          ux_error_t *error)
{
    UX_FOR_EACH_FIELD (field) {
        const ux_terms_t terms = ux_spec_get(spec, field);
        for (size_t i = 0; i < terms.count; i++) {
            if (terms.items[i].fault != NULL) {
                return ux_fail(error, UX_BAD_INPUT, "%s", terms.items[i].fault);
            }
        }
        if (terms.count > 1 && ux_field_is_single(field)) {
            UX_TRY(check_single(arena, spec, ux_dashes(spec), field, warnings, error));
        }
    }
    for (size_t i = 0; i < spec->table.count; i++) {
        UX_TRY(check_table(arena, spec->table.items[i].table, warnings, error));
    }
    return UX_OK;
}

static const ux_machine_t *named_machine(ux_arena_t *arena, ux_terms_t terms,
                                         const ux_machine_t *peer)
{
    const ux_named_machine_t *named = ux_last(terms)->machine;
    return named->draw != NULL && peer != NULL ? named->draw(arena, named->seed, peer)
                                               : named->machine;
}

/* With a topology or a fact, the machine becomes a changed copy. */
static ux_status_t amend(ux_arena_t *arena, ux_terms_t topology, ux_terms_t facts,
                         const ux_machine_t **machine_p, ux_error_t *error)
{
    if (topology.count + facts.count == 0) {
        return UX_OK;
    }
    ux_machine_t *machine = ux_copy(arena, *machine_p, sizeof(*machine));
    const ux_strings_t changes = ux_terms_texts(arena, facts);
    if (topology.count > 0) {
        const char *path = ux_text_of(topology);
        UX_TRY(ux_layout_apply(arena, strcmp(path, "-") == 0 ? "standard input" : path,
                               ux_last(topology)->topology, machine, error));
    }
    *machine_p = machine;
    return ux_machine_set_all(arena, machine, &changes, error);
}

static ux_status_t hide_nics(ux_arena_t *arena, ux_terms_t visible, const ux_machine_t **machine_p,
                             ux_error_t *error)
{
    const bool hides = ux_number_or(visible, 0) != 0 && (*machine_p)->nic_count > 0;
    return amend(arena, (ux_terms_t){0}, ux_term_text(arena, UX_READ, hides ? "nics=0" : NULL),
                 machine_p, error);
}

ux_status_t ux_spec_machines(ux_arena_t *arena, const ux_spec_t *spec, ux_scenario_t *scenario,
                             ux_error_t *error)
{
    if (spec->machine.count == 0) {
        return ux_fail(error, UX_BAD_INPUT, "no machine is known; give %smachine", ux_dashes(spec));
    }
    const ux_machine_t *first = named_machine(arena, spec->machine, NULL);
    scenario->local.machine = first;
    UX_TRY(amend(arena, spec->topology, spec->set, &scenario->local.machine, error));
    scenario->remote.machine = spec->remote_machine.count > 0
                                   ? named_machine(arena, spec->remote_machine, first)
                                   : scenario->local.machine;
    UX_TRY(amend(arena, spec->remote_topology, spec->remote_set, &scenario->remote.machine, error));
    const ux_terms_t remote_nics = ux_terms_or(spec->remote_visible_nics, spec->visible_nics);
    const bool alike = scenario->remote.machine == scenario->local.machine &&
                       ux_number_or(remote_nics, 0) == ux_number_or(spec->visible_nics, 0);
    UX_TRY(hide_nics(arena, spec->visible_nics, &scenario->local.machine, error));
    scenario->remote.machine = alike ? scenario->local.machine : scenario->remote.machine;
    return hide_nics(arena, remote_nics, &scenario->remote.machine, error);
}

static ux_status_t refuse_release(const resolver_t *resolver, const char *version)
{
    const char *oldest = ux_releases[0].version;
    if (ux_version_is_valid(version) && ux_version_compare(version, oldest) < 0) {
        return ux_fail(resolver->error, UX_BAD_INPUT,
                       "UCX '%s' is not modelled: by default it selects by an older algorithm, "
                       "which has no protocol tables. Choose %s or later with %sucx to see what an "
                       "upgrade gives. 'ucxplain config' still checks its settings, and 'ucxplain "
                       "import' reads what it prints under UCX_PROTO_ENABLE=y UCX_PROTO_INFO=y",
                       version, oldest, ux_dashes(resolver->spec));
    }
    ux_strings_t known = {0};
    for (size_t i = 0; i < UX_RELEASE_COUNT; i++) {
        ux_strings_add(resolver->arena, &known, ux_releases[i].version);
    }
    return ux_fail(
        resolver->error, UX_BAD_INPUT,
        "UCX '%s' is not modelled. Choose with %sucx from %s (the nearest is %s)%s", version,
        ux_dashes(resolver->spec), ux_strings_join(resolver->arena, &known, ", "),
        ux_release_nearest(version)->version,
        resolver->spec->plain_names ? ""
                                    : ", or take the tables from a real install with --ucx-prefix");
}

/* The stated release, else the machine's own, else the fallback. */
static ux_status_t choose_release(const resolver_t *resolver, ux_terms_t stated,
                                  const ux_release_t *fallback, ux_process_t *process)
{
    const char *version = stated.count > 0 ? ux_text_of(stated) : process->machine->ucx;
    process->release = stated.count > 0   ? ux_last(stated)->release
                       : *version != '\0' ? ux_release_find(version)
                                          : fallback;
    if (process->release == NULL && resolver->remarks != NULL && ux_version_is_valid(version)) {
        process->release = ux_release_nearest(version);
        if (process == &resolver->scenario->local) {
            resolver->remarks->version = version;
        }
    }
    return process->release != NULL ? UX_OK : refuse_release(resolver, version);
}

static ux_status_t choose_releases(const resolver_t *resolver)
{
    const ux_spec_t *spec = resolver->spec;
    ux_scenario_t *scenario = resolver->scenario;
    UX_TRY(choose_release(resolver, spec->ucx, ux_release_newest(), &scenario->local));
    return choose_release(resolver, ux_terms_or(spec->remote_ucx, spec->ucx),
                          scenario->local.release, &scenario->remote);
}

static ux_status_t assign_settings(const resolver_t *resolver, const ux_gathered_t *common,
                                   ux_terms_t own, ux_process_t *process)
{
    ux_remarks_t *remarks = resolver->remarks;
    ux_spec_assign(resolver->arena, resolver->spec, common, own, process);
    if (resolver->spec->preset.count == 0) {
        return UX_OK;
    }
    const ux_status_t status = ux_preset_apply(resolver->arena, ux_spec_preset(resolver->spec),
                                               remarks != NULL ? remarks->version : NULL, process,
                                               resolver->warnings, resolver->error);
    if (status != UX_FINDING || remarks == NULL) {
        return status;
    }
    remarks->refusal = ux_strdup(resolver->arena, resolver->error->message);
    resolver->error->message[0] = '\0';
    return UX_OK;
}

static ux_status_t choose_settings(const resolver_t *resolver)
{
    const ux_spec_t *spec = resolver->spec;
    ux_scenario_t *scenario = resolver->scenario;
    const ux_cpu_identity_t cpu = ux_model_cpu(&scenario->local);
    const ux_gathered_t common = ux_spec_settings(resolver->arena, spec, &cpu);
    const ux_gathered_t remote = ux_spec_has_two_sides(spec)
                                     ? ux_spec_side_settings(resolver->arena, spec, true, &cpu)
                                     : common;
    ux_gathered_t noted = common;
    for (size_t i = 0; i < spec->remote_settings.count; i++) {
        const ux_gathered_t *file = spec->remote_settings.items[i].settings;
        for (size_t at = 0; at < file->note_count; at++) {
            *UX_APPEND(resolver->arena, noted.notes, noted.note_count) = file->notes[at];
        }
    }
    if (resolver->remarks != NULL) {
        resolver->remarks->settings = noted;
    }
    for (size_t i = 0; i < noted.note_count && resolver->remarks == NULL; i++) {
        ux_warnings_add(resolver->warnings, noted.notes[i].message);
    }
    UX_TRY(assign_settings(resolver, &remote, spec->remote_setting, &scenario->remote));
    return assign_settings(resolver, &common, spec->local_setting, &scenario->local);
}

/* What the operations need is the default of the features, unless a preset has its own. */
static ux_status_t choose_operations(const resolver_t *resolver)
{
    const ux_spec_t *spec = resolver->spec;
    const ux_preset_t *preset = ux_spec_preset(spec);
    ux_scenario_t *scenario = resolver->scenario;
    UX_TRY(ux_spec_queries(resolver->arena, spec, scenario, resolver->warnings, resolver->error));
    unsigned needed = 0;
    for (size_t i = 0; i < scenario->query_count; i++) {
        needed |= ux_op_features(scenario->queries[i].op);
    }
    scenario->local.caller.features = ux_preset_features(preset, needed);
    return UX_OK;
}

/* Each value goes over the default that is there already. The peer starts as the local process. */
static void place_values(const ux_spec_t *spec, ux_scenario_t *scenario)
{
    UX_FOR_EACH_FIELD (field) {
        const ux_terms_t terms = ux_spec_get(spec, field);
        const ux_term_t usual = {.number = field->usual};
        if (field->home == UX_IN_SCENARIO) {
            ux_field_resolve(field, terms, scenario);
        } else if (field->home == UX_IN_PROCESS && field->of_peer) {
            ux_field_resolve(field, terms, &scenario->remote);
        } else if (field->home == UX_IN_PROCESS) {
            ux_field_resolve(field, ux_terms_or(terms, (ux_terms_t){&usual, field->usual != 0}),
                             &scenario->local);
            const ux_term_t own = ux_field_term(field, &scenario->local);
            ux_field_resolve(field, (ux_terms_t){&own, 1}, &scenario->remote);
        }
    }
    /* Jobs usually give each process on a node a GPU of its own. */
    const unsigned next = scenario->local.gpu + (scenario->peer == UX_PEER_INTRA);
    if (spec->remote_gpu.count == 0) {
        scenario->remote.gpu = next < scenario->remote.machine->gpu_count ? next : 0;
    }
}

/* `side` is "" or "remote-". */
static ux_status_t check_process(const resolver_t *resolver, const char *side, ux_terms_t gpu,
                                 const ux_process_t *process)
{
    const char *dashes = ux_dashes(resolver->spec);
    const ux_machine_t *machine = process->machine;
    if (gpu.count > 0 && process->gpu >= machine->gpu_count) {
        return ux_fail(resolver->error, UX_BAD_INPUT,
                       "%s%sgpu: machine '%s' has no GPU %u; it has %zu", dashes, side,
                       machine->name, process->gpu, machine->gpu_count);
    }
    for (size_t i = 0; i < resolver->scenario->query_count; i++) {
        const ux_op_t op = resolver->scenario->queries[i].op;
        if (!ux_has_all(process->caller.features, ux_op_features(op))) {
            return ux_fail(resolver->error, UX_BAD_INPUT,
                           "%s needs feature '%s', and %s%sfeatures has only '%s'", ux_op_names[op],
                           ux_feature_letters(resolver->arena, ux_op_features(op)), dashes, side,
                           ux_feature_letters(resolver->arena, process->caller.features));
        }
    }
    return UX_OK;
}

/*
 * Warns of an allocation that makes none of the GPU buffers that were asked for by name. Tables
 * that come from a policy or a log may well have other memory.
 */
static void check_allocation(const resolver_t *resolver, bool of_peer)
{
    const ux_spec_t *spec = resolver->spec;
    const ux_terms_t stated = of_peer ? spec->remote_allocation : spec->allocation;
    const ux_allocation_t allocation = (ux_allocation_t)ux_number_or(stated, UX_ALLOCATION_PLAIN);
    if (allocation == UX_ALLOCATION_PLAIN || !ux_is_given(stated) || spec->table.count > 0 ||
        !(ux_is_given(spec->mem) || ux_is_given(spec->remote_mem))) {
        return;
    }
    uint64_t types = 0;
    for (size_t i = 0; i < resolver->scenario->query_count; i++) {
        const ux_query_t *query = &resolver->scenario->queries[i];
        types |= UX_BIT(ux_query_peer_mem(query));
        types |= of_peer ? 0 : UX_BIT(query->mem) | UX_BIT(query->reply_mem);
    }
    types &= ~UX_BIT(UX_MEM_HOST);
    const ux_mem_type_t made = ux_allocation_type(allocation);
    if (types == 0 || (types & UX_BIT(made))) {
        return;
    }
    const char *dashes = ux_dashes(spec), *side = of_peer ? "remote-" : "";
    ux_warnings_add(
        resolver->warnings,
        ux_format(
            resolver->arena,
            "%s%sallocation %s cannot make %s memory, and is ignored. It goes with %s%smem %s, "
            "and what UCX takes that for is worked out",
            dashes, side, ux_allocation_names[allocation],
            ux_names_text(resolver->arena, ux_mem_type_names, types, " or "), dashes, side,
            ux_mem_type_names[made]));
}

/* A container that has a GPU of its own has no other. */
static ux_status_t separate_gpus(const resolver_t *resolver, ux_terms_t visible, const char *side,
                                 ux_process_t *process)
{
    const char *dashes = ux_dashes(resolver->spec);
    if (ux_is_given(visible) && !process->own_gpu_only) {
        return ux_fail(resolver->error, UX_BAD_INPUT,
                       "%sapart gpus leaves each process only its own GPU, and %s%svisible-gpus "
                       "is all",
                       dashes, dashes, side);
    }
    process->own_gpu_only = process->sole_gpu = true;
    return UX_OK;
}

static ux_status_t check_apart(const resolver_t *resolver)
{
    const ux_spec_t *spec = resolver->spec;
    ux_scenario_t *scenario = resolver->scenario;
    ux_process_t *local = &scenario->local, *remote = &scenario->remote;
    if (scenario->peer != UX_PEER_INTRA && remote->apart != 0) {
        remote->apart = 0;
        /* A policy or a workload goes through every kind of peer, and none of them was named. */
        return !ux_is_given(spec->apart) || (spec->peer.count > 0 && !ux_is_given(spec->peer))
                   ? UX_OK
                   : ux_fail(resolver->error, UX_BAD_INPUT,
                             "%sapart is for another process of the same node, and the peer is %s",
                             ux_dashes(spec), ux_peer_names[scenario->peer]);
    }
    if (!(remote->apart & UX_APART_GPUS) || local->machine->gpu_count == 0) {
        return UX_OK;
    }
    const bool one_machine = local->machine->gpus == remote->machine->gpus;
    const bool one_gpu = one_machine && local->gpu == remote->gpu;
    const bool sees_all = (ux_is_given(spec->visible_gpus) && !local->own_gpu_only) ||
                          (ux_is_given(spec->remote_visible_gpus) && !remote->own_gpu_only);
    /* What a file says gives way to an option, and to a machine with one GPU. */
    if (ux_last(spec->apart)->citation != NULL && (one_gpu || sees_all)) {
        remote->apart &= ~(unsigned)UX_APART_GPUS;
        return UX_OK;
    }
    if (one_gpu) {
        return ux_fail(resolver->error, UX_BAD_INPUT,
                       "%sapart gpus gives each process a GPU of its own, and both have GPU %u of "
                       "the %zu in machine '%s'. Pods that share a GPU are %sapart ipc,pid,net",
                       ux_dashes(spec), local->gpu, local->machine->gpu_count, local->machine->name,
                       ux_dashes(spec));
    }
    UX_TRY(separate_gpus(resolver, spec->visible_gpus, "", local));
    return separate_gpus(resolver, spec->remote_visible_gpus, "remote-", remote);
}

/* The peer takes the local allocation too, so that one is idle only if neither side has a GPU. */
static void warn_of_absent_gpus(const resolver_t *resolver)
{
    const ux_spec_t *spec = resolver->spec;
    const ux_process_t *local = &resolver->scenario->local, *remote = &resolver->scenario->remote;
    const bool far = remote->machine->gpu_count == 0, both = far && local->machine->gpu_count == 0;
    const struct {
        bool idle;
        ux_terms_t terms;
        const char *name;
        const ux_machine_t *machine;
    } options[] = {
        {both && local->allocation != UX_ALLOCATION_PLAIN, spec->allocation, "allocation",
         local->machine},
        {far && remote->allocation != UX_ALLOCATION_PLAIN, spec->remote_allocation,
         "remote-allocation", remote->machine},
        /* The short word for a pod names its GPUs whether or not it has any. */
        {both && (remote->apart & UX_APART_GPUS) && remote->apart != UX_APART_POD, spec->apart,
         "apart gpus", local->machine},
    };
    for (size_t i = 0; i < UX_COUNT(options); i++) {
        if (options[i].idle && ux_is_given(options[i].terms) &&
            ux_last(options[i].terms)->citation == NULL) {
            ux_warnings_add(resolver->warnings,
                            ux_format(resolver->arena,
                                      "%s%s changes nothing, since machine '%s' has no GPU",
                                      ux_dashes(spec), options[i].name, options[i].machine->name));
        }
    }
}

static void warn_of_overridden(const resolver_t *resolver)
{
    const ux_spec_t *spec = resolver->spec;
    if (resolver->warnings == NULL || spec->op.count > 0 || !ux_is_given(spec->table)) {
        return;
    }
    UX_FOR_EACH_FIELD (field) {
        bool idle = field->home == UX_IN_QUERY && ux_is_given(ux_spec_get(spec, field));
        for (size_t i = 0; i < spec->table.count; i++) {
            idle &= ux_spec_get(spec->table.items[i].table, field).count > 0;
        }
        if (idle) {
            ux_warnings_add(resolver->warnings,
                            ux_format(resolver->arena,
                                      "%s%s is ignored, since every %stable has its own",
                                      ux_dashes(spec), field->name, ux_dashes(spec)));
        }
    }
}

static const ux_overlay_t *join_overlays(ux_arena_t *arena, ux_terms_t terms)
{
    ux_overlay_t *all = UX_NEW(arena, ux_overlay_t);
    const ux_strings_t names = ux_terms_texts(arena, terms);
    all->name = ux_strings_join(arena, &names, ", ");
    for (size_t i = 0; i < terms.count; i++) {
        const ux_overlay_t *one = terms.items[i].overlay;
        for (size_t change = 0; change < one->change_count; change++) {
            *UX_APPEND(arena, all->changes, all->change_count) = one->changes[change];
        }
    }
    return all;
}

static void warn_of_machines(const resolver_t *resolver)
{
    const ux_machine_t *local = resolver->scenario->local.machine;
    const ux_machine_t *remote = resolver->scenario->remote.machine;
    if (resolver->warnings != NULL) {
        ux_warnings_add_all(resolver->warnings, ux_machine_caveats(resolver->arena, local));
        ux_warnings_add_all(resolver->warnings, ux_machine_caveats(resolver->arena, remote));
    }
}

/* A file may number its GPUs for a larger machine than the one that is asked about. */
static void drop_absent_gpu(const resolver_t *resolver, const ux_machine_t *machine,
                            ux_terms_t *gpu)
{
    const ux_term_t *term = ux_last(*gpu);
    if (term == NULL || term->citation == NULL || term->number < machine->gpu_count) {
        return;
    }
    if (machine->gpu_count > 0) {
        ux_warnings_add(resolver->warnings,
                        ux_format(resolver->arena, "%s:%u: machine '%s' has no GPU %s",
                                  term->citation->file, term->citation->line, machine->name,
                                  term->text));
    }
    *gpu = (ux_terms_t){0};
}

ux_status_t ux_spec_resolve_leniently(ux_arena_t *arena, const ux_spec_t *spec,
                                      ux_scenario_t *scenario, ux_remarks_t *remarks,
                                      ux_warnings_t *warnings, ux_error_t *error)
{
    ux_scenario_t built = {.peer = spec->remote_machine.count > 0 ? UX_PEER_INTER : UX_PEER_INTRA};
    ux_spec_t fitted = *spec;
    spec = &fitted;
    const resolver_t resolver = {arena, spec, &built, remarks, warnings, error};
    UX_TRY(ux_spec_check(arena, spec, warnings, error));
    UX_TRY(ux_spec_machines(arena, spec, &built, error));
    warn_of_machines(&resolver);
    drop_absent_gpu(&resolver, built.local.machine, &fitted.gpu);
    drop_absent_gpu(&resolver, built.remote.machine, &fitted.remote_gpu);
    UX_TRY(choose_releases(&resolver));
    UX_TRY(choose_settings(&resolver));
    UX_TRY(choose_operations(&resolver));
    built.err_mode = ux_spec_preset(spec)->err_mode;
    built.overlay = spec->overlay.count > 0 ? join_overlays(arena, spec->overlay) : NULL;
    place_values(spec, &built);
    ux_caller_apply(arena, spec, &built, warnings);
    UX_TRY(check_process(&resolver, "", spec->gpu, &built.local));
    UX_TRY(check_process(&resolver, "remote-", spec->remote_gpu, &built.remote));
    UX_TRY(check_apart(&resolver));
    check_allocation(&resolver, false);
    check_allocation(&resolver, true);
    warn_of_absent_gpus(&resolver);
    warn_of_overridden(&resolver);
    if (built.peer == UX_PEER_SELF) {
        const ux_spec_field_t *misplaced = ux_spec_first_of_peer(spec);
        if (misplaced != NULL) {
            return ux_fail(error, UX_BAD_INPUT,
                           "%s%s describes another process, and the peer is self", ux_dashes(spec),
                           misplaced->name);
        }
        built.remote = built.local;
    }
    *scenario = built;
    return UX_OK;
}

ux_status_t ux_spec_resolve(ux_arena_t *arena, const ux_spec_t *spec, ux_scenario_t *scenario,
                            ux_warnings_t *warnings, ux_error_t *error)
{
    return ux_spec_resolve_leniently(arena, spec, scenario, NULL, warnings, error);
}
