#include "tools/live/validate/draw.h"

#include "engine/machine/gpu.h"
#include "engine/machine/machine.h"
#include "engine/machine/nic.h"
#include "policies/releases/protocols.h"
#include "policies/spec/change.h"
#include "policies/transports/model.h"
#include "tools/live/validate/variables.h"

#include <string.h>

typedef struct settings_drawer {
    ux_dice_t *dice;
    const ux_scenario_t *base;
    bool unlike;
    bool uses_conf;
    unsigned has; /* the UX_DRAW_* conditions that hold */
    ux_spec_t *spec;
} settings_drawer_t;

static unsigned conditions(const ux_scenario_t *base, bool unlike)
{
    const ux_machine_t *machine = base->local.machine;
    unsigned has = UX_DRAW_SHARED;
    has |= base->connect == UX_CONNECT_LISTENER ? UX_DRAW_LISTENER : 0;
    has |= machine->nic_count > 0 ? UX_DRAW_RDMA : 0;
    has |= machine->kernel.knem || machine->kernel.xpmem ? UX_DRAW_KERNEL_COPY : 0;
    if (base->local.release->protocols->behaviour.refuses_no_rails &&
        base->remote.release->protocols->behaviour.refuses_no_rails) {
        has |= UX_DRAW_NO_RAILS;
    }
    if (machine->gpu_count > 0) {
        has |= UX_DRAW_GPU | (machine->gpus[0].vendor == UX_GPU_AMD ? UX_DRAW_ROCM : UX_DRAW_CUDA);
    }
    if (!unlike && machine == base->remote.machine && base->local.release == base->remote.release &&
        (machine->gpu_count < 2 || base->peer == UX_PEER_SELF)) {
        has |= UX_DRAW_ALIKE;
    }
    return has;
}

static bool assigns(const ux_process_t *process, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < process->assignment_count; i++) {
        found |= strcmp(process->assignments[i].name, name) == 0;
    }
    return found;
}

/* Some sections are for this CPU, in whole or by a glob, and some for another. */
static void add_conf_line(settings_drawer_t *drawer, const char *assignment)
{
    ux_dice_t *dice = drawer->dice;
    const ux_cpu_identity_t cpu = ux_model_cpu(&drawer->base->local);
    const bool same_cpu = drawer->base->local.machine == drawer->base->remote.machine;
    if (ux_dice_chance(dice, 60)) {
        ux_draw_state(dice->arena, drawer->spec, "conf-line",
                      ux_dice_text(dice, "[Section {int 1 999999}]"));
    }
    if (ux_dice_chance(dice, 50) && same_cpu) {
        const char *const filters[] = {
            ux_format(dice->arena, "CPU vendor=%s", cpu.vendor),
            ux_format(dice->arena, "CPU model = %s", cpu.model),
            ux_format(dice->arena, "CPU model=%.2s*", cpu.model),
            ux_dice_text(dice, "CPU vendor={one intel amd Nvidia * [!I]*}"),
            ux_dice_text(dice, "CPU model={one Grace milan *}|Product name={one * DGX*}"),
        };
        ux_draw_state(dice->arena, drawer->spec, "conf-line",
                      filters[ux_dice_below(dice, UX_COUNT(filters))]);
    }
    ux_draw_state(dice->arena, drawer->spec, "conf-line", assignment);
}

static void add_setting(settings_drawer_t *drawer, const char *variable, const char *value,
                        bool shared)
{
    ux_dice_t *dice = drawer->dice;
    const char *name = ux_format(dice->arena, "UCX_%s", variable);
    if (assigns(&drawer->base->local, name) || assigns(&drawer->base->remote, name)) {
        return;
    }
    const char *prefix = ux_text_of(drawer->spec->env_prefix);
    if (prefix && ux_dice_chance(dice, 50)) {
        name = ux_format(dice->arena, "%s_%s", prefix, name);
    }
    const char *word = ux_format(dice->arena, "%s=%s", name, value);
    if (drawer->uses_conf && ux_dice_chance(dice, 60)) {
        add_conf_line(drawer, word);
    } else if (drawer->unlike && !shared && ux_dice_chance(dice, 60)) {
        ux_draw_state(dice->arena, drawer->spec,
                      ux_dice_chance(dice, 50) ? "local-setting" : "remote-setting", word);
    } else {
        ux_spec_add_setting(dice->arena, drawer->spec, name, value);
    }
}

/* Most lists keep a transport for active messages, or most scenarios would end unreachable. */
static const char *draw_transports(settings_drawer_t *drawer)
{
    ux_dice_t *dice = drawer->dice;
    const unsigned has = drawer->has;
    const char *network = has & UX_DRAW_RDMA ? "tcp ib rc rc_x rc_v dc dc_x ud ud_x ud_v rc_mlx5,"
                                               "ud_mlx5 rc_verbs,ud_verbs srd"
                                             : "tcp";
    const char *node = has & UX_DRAW_KERNEL_COPY ? "self sm shm mm posix sysv cma knem xpmem"
                                                 : "self sm shm mm posix sysv cma";
    const char *gpu = has & UX_DRAW_ROCM   ? "|,rocm|,rocm|,rocm|,rocm_copy|,rocm_copy,rocm_ipc"
                      : has & UX_DRAW_CUDA ? "|,cuda|,cuda|,cuda|,cuda_copy|,cuda_copy|"
                                             ",cuda_copy,cuda_ipc|,cuda_copy,gdr_copy"
                                           : "";
    if (ux_dice_chance(dice, 6)) {
        return ux_dice_text(dice,
                            "all|{one tcp sm self posix},{one tcp sysv sm}:aux|^{one tcp sm}:aux|"
                            "\\{one tcp posix sm},{one tcp sysv}|{one tcp sm},nosuch|^nosuch");
    }
    if (ux_dice_chance(dice, 25)) {
        return ux_dice_text(dice,
                            ux_format(dice->arena, "^{one %s}|^{some %s %s%s}", node, node, network,
                                      has & UX_DRAW_CUDA ? " cuda_ipc gdr_copy" : ""));
    }
    const char *pattern =
        drawer->base->peer == UX_PEER_INTER
            ? ux_format(dice->arena, "{one %1$s}|{some %1$s}|{one %1$s},{some %2$s}", network, node)
            : ux_format(dice->arena, "{one %1$s}|{some %2$s}|{some %2$s}|{one %1$s},{some %2$s}",
                        network, node);
    const char *list = ux_dice_text(dice, pattern);
    const bool needs_tcp =
        (has & UX_DRAW_LISTENER) && !strstr(list, "tcp") && ux_dice_chance(dice, 90);
    return ux_format(dice->arena, "%s%s%s", list, needs_tcp ? ",tcp" : "", ux_dice_text(dice, gpu));
}

static void draw_net_devices(settings_drawer_t *drawer)
{
    const ux_machine_t *machine = drawer->base->local.machine;
    ux_arena_t *arena = drawer->dice->arena;
    ux_strings_t names = {0};
    for (size_t i = 0; i < machine->netdev_count; i++) {
        ux_strings_add(arena, &names, machine->netdevs[i].name);
    }
    for (size_t i = 0; i < machine->nic_count; i++) {
        ux_strings_addf(arena, &names, "%s:%u", machine->nics[i].name, machine->nics[i].port);
    }
    if (names.count > 1) {
        const char *list = ux_dice_some(drawer->dice, &names, names.count);
        const char *mode = ux_dice_chance(drawer->dice, 15) ? "^" : "";
        add_setting(drawer, "NET_DEVICES", ux_format(arena, "%s%s", mode, list), false);
    }
}

static unsigned weight_of(const settings_drawer_t *drawer, const ux_drawn_variable_t *variable)
{
    return ux_has_all(drawer->has, variable->needs) ? variable->weight : 0;
}

static void draw_variable(settings_drawer_t *drawer)
{
    const ux_drawn_variable_t *variable;
    uint64_t total = 0;
    for (variable = ux_drawn_variables; variable->name; variable++) {
        total += weight_of(drawer, variable);
    }
    uint64_t ticket = ux_dice_below(drawer->dice, total);
    for (variable = ux_drawn_variables; ticket >= weight_of(drawer, variable); variable++) {
        ticket -= weight_of(drawer, variable);
    }
    const char *name = ux_dice_text(drawer->dice, variable->name);
    const char *value = ux_dice_text(drawer->dice, variable->values);
    add_setting(drawer, name, value, variable->needs & UX_DRAW_SHARED);
}

void ux_draw_settings(ux_dice_t *dice, const ux_scenario_t *base, bool unlike, ux_spec_t *drawn)
{
    settings_drawer_t drawer = {
        dice, base, unlike, ux_dice_chance(dice, 12), conditions(base, unlike), drawn};
    if (ux_dice_chance(dice, 60)) {
        add_setting(&drawer, "TLS", draw_transports(&drawer), false);
    }
    if (ux_dice_chance(dice, 15)) {
        draw_net_devices(&drawer);
    }
    /* With RDMA devices, UCX would first try a connection manager that is not modelled. */
    if (ux_has_all(drawer.has, UX_DRAW_LISTENER | UX_DRAW_RDMA)) {
        drawer.uses_conf = false;
        add_setting(&drawer, "SOCKADDR_TLS_PRIORITY", "tcp", true);
    }
    /* A few settings show each one's own effect; many show how they act together. */
    for (uint64_t left = ux_dice_below(dice, ux_dice_chance(dice, 70) ? 8 : 20); left > 0; left--) {
        draw_variable(&drawer);
    }
}
