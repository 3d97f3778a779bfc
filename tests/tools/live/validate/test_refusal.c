/* A refusal for another reason is no agreement. Real UCX said all that is quoted here. */
#include "tests/engine/sample_process.h"
#include "tools/live/validate/refusal.h"

#define READING "UCX failed while reading its settings: Invalid parameter\n  "
#define WORKER "UCX failed while creating a worker: Invalid parameter"
#define BAD_THRESHOLD "UCX refuses UCX_RNDV_THRESH: Invalid value for RNDV_THRESH: '8kib'. "
#define BAD_OVERHEAD "UCX refuses UCX_PROTO_OVERHEAD: Invalid value for PROTO_OVERHEAD: 'sw:1ns'. "
#define NO_PID "creating the endpoint fails (\"failed to get start time for pid\")"
#define PEER_LEFT "\n  connect(fd=16, dest_addr=192.0.2.2:48085) failed: Connection refused"
#define UNPAIRED "no remote ep address for a lane"
#define NO_SYSV "uct_iface_open(sysv/memory) failed: its FIFO's size is no power of two"

static void test_ucx_must_name_the_reason_and_its_subject(void **state)
{
    static const struct {
        bool confirmed;
        const char *verdict, *said;
    } rows[] = {
        {true, BAD_THRESHOLD, READING "Invalid value for RNDV_THRESH: '8kib'. Expected:"},
        {false, BAD_OVERHEAD, READING "Invalid value for RNDV_THRESH: '8kib'. Expected:"},
        {true, BAD_OVERHEAD BAD_THRESHOLD, READING "Invalid value for RNDV_THRESH: '8kib'."},
        {false, BAD_THRESHOLD, READING "Invalid value for RNDV_THRESH: 'big'. Expected:"},
        {false, "Invalid value for RNDV_THRESH: '*'", "Invalid value for RNDV_THRESH: 'big'"},
        {false, "no usable transports/devices", "The TLs list is empty. Please specify"},
        {true, "no active messages transport to the peer", "no active messages transport to <no"},
        {false, "no auxiliary transport to the peer", "no active messages transport to <no"},
        {true, NO_SYSV, WORKER "\n  uct_iface_open(sysv/memory) failed: Invalid parameter"},
        {false, NO_SYSV, WORKER "\n  uct_iface_open(cuda_copy/cuda) failed: Invalid parameter"},
        {true, NO_SYSV, WORKER},
        {true, NO_SYSV, WORKER "\n  The other process logged:\n    connect(fd=22) failed"},
        {false, NO_SYSV, WORKER "\n  promote thresh must be smaller or equal than"},
        {false, NO_SYSV, "UCX failed while creating a context: Invalid parameter"},
        {true, NO_PID, "UCX failed while creating an endpoint: Endpoint timeout" PEER_LEFT},
        {false, NO_PID, "UCX failed while connecting: Destination is unreachable" PEER_LEFT},
        {true, UNPAIRED ". Besides, wireup's reply never reaches the other end's mlx5_0:1",
         "UCX hung while connecting"},
        {false, UNPAIRED, "UCX hung while connecting"},
        {false, "a reason that has no row", WORKER},
    };
    (void)state;
    for (size_t i = 0; i < UX_COUNT(rows); i++) {
        if (ux_refusal_is_confirmed(&sample_arena, rows[i].verdict, rows[i].said) !=
            rows[i].confirmed) {
            fail_msg("'%s' against '%s'", rows[i].verdict, rows[i].said);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_ucx_must_name_the_reason_and_its_subject),
    };
    return cmocka_run_group_tests(tests, NULL, sample_teardown);
}
