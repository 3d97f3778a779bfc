/*
 * A prediction learns three things from a pair: the facts of each GPU, whether they can map each
 * other, and where their system devices lie. A key carries a device's number, which the reader
 * looks up in its own topology, so each side's devices are placed in both. A GPU's rank only picks
 * one of several equal NICs in turn, so it counts modulo the period that the first prediction
 * reports.
 */
#include "policies/gpu_pairs.h"

#include "engine/base/sketch.h"
#include "engine/machine/machine.h"
#include "engine/resources/worker.h"
#include "policies/transports/model.h"

/* A process on one GPU. */
typedef struct seat {
    ux_process_t process;
    ux_side_t side;
    bool started;
    uint8_t *devices; /* those that may follow its GPU, once each */
    size_t device_count;
    size_t kind; /* equal for seats that are alike, taken by themselves */
} seat_t;

typedef struct class
{
    const seat_t *seats[2];
    unsigned period;
    size_t number;
} class_t;

/* The classes that differ only in ranks. */
typedef struct family {
    class_t *classes;
    size_t count;
} family_t;

struct ux_pair_classes {
    ux_arena_t *arena, *scratch;
    ux_scenario_t scenario;
    seat_t *seats[2][UX_MAX_GPUS];
    ux_index_t kinds, family_keys;
    family_t *families;
    size_t count;
};

ux_pair_classes_t *ux_pair_classes_new(ux_arena_t *arena, const ux_scenario_t *scenario)
{
    ux_pair_classes_t *classes = UX_NEW(arena, ux_pair_classes_t);
    classes->arena = arena;
    classes->scratch = ux_arena_child(arena);
    classes->scenario = *scenario;
    return classes;
}

static size_t place_in(const seat_t *seat, unsigned device)
{
    size_t place = 0;
    while (place < seat->device_count && seat->devices[place] != device) {
        place++;
    }
    return place;
}

/* Sketches a device by its place in the seat's list, which leaves its number out. */
static void note_device(ux_arena_t *arena, seat_t *seat, unsigned device, ux_sketch_t *sketch)
{
    const size_t place = device != UX_NO_DEVICE ? place_in(seat, device) : SIZE_MAX;
    if (place == seat->device_count) {
        *UX_APPEND(arena, seat->devices, seat->device_count) = (uint8_t)device;
    }
    ux_sketch_number(sketch, place);
}

static void note_devices(ux_arena_t *arena, seat_t *seat, ux_sketch_t *sketch)
{
    const ux_uct_t *uct = seat->side.uct;
    const ux_modelled_t own = {&seat->process, seat->side.settings, uct};
    for (const ux_iface_t *iface = uct->ifaces; iface < uct->ifaces + uct->iface_count; iface++) {
        if (iface->device_type == UX_DEVICE_NET) {
            ux_sketch_number(sketch, iface->sys_dev);
        } else {
            note_device(arena, seat, iface->sys_dev, sketch);
        }
    }
    for (ux_mem_type_t type = 0; type < UX_MEM_COUNT; type++) {
        ux_buffer_t buffer;
        ux_error_t lacking;
        const bool held =
            ux_model_buffer(&own, &own, UX_PEER_SELF, type, &buffer, &lacking) == UX_OK;
        note_device(arena, seat, held ? buffer.sys_dev : UX_NO_DEVICE, sketch);
        note_device(arena, seat, uct->allocations[type].sys_dev, sketch);
    }
}

static unsigned rank_in(const seat_t *viewer, unsigned device)
{
    const ux_topology_t *topology = &viewer->side.uct->topology;
    return device < topology->device_count ? topology->devices[device].rank : 0;
}

/* Where the owner's devices lie, from each of the viewer's interfaces. */
static void sketch_view(const seat_t *viewer, const seat_t *owner, ux_sketch_t *sketch)
{
    const ux_uct_t *uct = viewer->side.uct;
    const ux_topology_t *topology = &uct->topology;
    for (size_t i = 0; i < owner->device_count; i++) {
        const unsigned device = owner->devices[i];
        const bool known = device < topology->device_count;
        const bool in_maps = device < 64; /* UCX's maps of devices have no more bits */
        ux_sketch_number(sketch, place_in(viewer, device));
        ux_sketch_number(sketch, known | in_maps << 1 | (rank_in(viewer, device) != 0) << 2);
        ux_sketch_bytes(sketch, known ? &topology->devices[device].to_memory : &topology->none,
                        sizeof(ux_distance_t));
        for (size_t at = 0; at < uct->iface_count; at++) {
            const unsigned from = uct->ifaces[at].sys_dev;
            if (at == 0 || from != uct->ifaces[at - 1].sys_dev) {
                const ux_distance_t distances[] = {ux_distance(topology, from, device),
                                                   ux_distance(topology, device, from)};
                ux_sketch_bytes(sketch, distances, sizeof(distances));
                ux_sketch_number(sketch, (from == device) |
                                             ux_device_reaches(topology, from, device) << 1 |
                                             ux_devices_are_siblings(topology, from, device) << 2);
            }
        }
    }
}

static const ux_gpu_t *gpu_of(const seat_t *seat)
{
    const ux_machine_t *machine = seat->process.machine;
    return seat->process.gpu < machine->gpu_count ? &machine->gpus[seat->process.gpu] : NULL;
}

/* Its place on the bus shows in the views, and whom it can map belongs to a pair. */
static void sketch_gpu(ux_gpu_t gpu, ux_sketch_t *sketch)
{
    gpu.pci.path = "";
    gpu.pci.numa = 0;
    gpu.island = 0;
    gpu.cut_off.count = 0;
    ux_sketch_object(sketch, &ux_gpu_schema, &gpu, true);
}

static seat_t *start_seat(ux_pair_classes_t *classes, const ux_process_t *process)
{
    seat_t *seat = UX_NEW(classes->arena, seat_t);
    ux_sketch_t sketch = {.arena = classes->scratch};
    ux_error_t failure;
    seat->process = *process;
    seat->started = ux_side_start(classes->arena, &seat->process, &seat->side, &failure) == UX_OK;
    ux_sketch_text(&sketch, seat->started ? NULL : failure.message);
    /* A capture was made on the first GPU, and UCX takes some host memory for that one's. */
    ux_sketch_number(&sketch, process->gpu == 0);
    if (gpu_of(seat) != NULL) {
        sketch_gpu(*gpu_of(seat), &sketch);
    }
    if (seat->started) {
        note_devices(classes->arena, seat, &sketch);
        sketch_view(seat, seat, &sketch);
    }
    seat->kind = ux_sketch_index(classes->arena, &classes->kinds, &sketch);
    return seat;
}

static const seat_t *seat_of(ux_pair_classes_t *classes, bool remote, unsigned gpu)
{
    if (classes->seats[remote][gpu] == NULL) {
        ux_process_t processes[] = {classes->scenario.local, classes->scenario.remote};
        processes[0].gpu = processes[1].gpu = gpu;
        seat_t *seat = start_seat(classes, &processes[remote]);
        classes->seats[remote][gpu] = seat;
        if (ux_processes_start_alike(&processes[0], &processes[1])) {
            classes->seats[!remote][gpu] = seat;
        }
    }
    return classes->seats[remote][gpu];
}

/* False unless both processes start. */
static bool take_seats(ux_pair_classes_t *classes, const ux_scenario_t *scenario,
                       const seat_t *seats[2])
{
    ux_arena_reset(classes->scratch);
    seats[0] = seat_of(classes, false, scenario->local.gpu);
    seats[1] =
        scenario->peer == UX_PEER_SELF ? seats[0] : seat_of(classes, true, scenario->remote.gpu);
    return seats[0]->started && seats[1]->started;
}

ux_status_t ux_pair_predict(ux_pair_classes_t *classes, ux_arena_t *arena,
                            const ux_scenario_t *scenario, ux_prediction_t *prediction,
                            ux_error_t *error)
{
    const seat_t *seats[2];
    return classes != NULL && take_seats(classes, scenario, seats)
               ? ux_predict_started(arena, scenario, &seats[0]->side, &seats[1]->side, prediction,
                                    error)
               : ux_predict(arena, scenario, prediction, error);
}

static family_t *family_of(ux_pair_classes_t *classes, const seat_t *const seats[2], bool started)
{
    ux_sketch_t sketch = {.arena = classes->scratch};
    ux_sketch_number(&sketch, seats[0]->process.gpu == seats[1]->process.gpu);
    for (size_t side = 0; side < 2; side++) {
        const seat_t *own = seats[side], *other = seats[!side];
        ux_sketch_number(&sketch, own->kind);
        ux_sketch_number(&sketch, gpu_of(own) != NULL && gpu_of(other) != NULL &&
                                      ux_gpu_has_peer_access(gpu_of(own), own->process.gpu,
                                                             gpu_of(other), other->process.gpu));
        if (started) {
            sketch_view(own, other, &sketch);
        }
    }
    size_t count = classes->family_keys.count;
    const size_t number = ux_sketch_index(classes->arena, &classes->family_keys, &sketch);
    if (number == count) {
        *UX_APPEND(classes->arena, classes->families, count) = (family_t){0};
    }
    return &classes->families[number];
}

static bool take_same_turns(const class_t *class, const seat_t *const seats[2])
{
    for (size_t viewer = 0; viewer < 2; viewer++) {
        for (size_t owner = 0; owner < 2; owner++) {
            for (size_t i = 0; i < seats[owner]->device_count; i++) {
                if (rank_in(seats[viewer], seats[owner]->devices[i]) % class->period !=
                    rank_in(class->seats[viewer], class->seats[owner]->devices[i]) %
                        class->period) {
                    return false;
                }
            }
        }
    }
    return true;
}

size_t ux_pair_class(ux_pair_classes_t *classes, const ux_scenario_t *scenario,
                     const ux_prediction_t *prediction)
{
    const seat_t *seats[2];
    const bool started = take_seats(classes, scenario, seats);
    family_t *family = family_of(classes, seats, started);
    for (size_t i = 0; i < family->count; i++) {
        if (!started || take_same_turns(&family->classes[i], seats)) {
            return family->classes[i].number;
        }
    }
    if (prediction == NULL) {
        return UX_NO_CLASS;
    }
    *UX_APPEND(classes->arena, family->classes, family->count) =
        (class_t){{seats[0], seats[1]}, UX_MAX(prediction->turn_period, 1), classes->count};
    return classes->count++;
}
