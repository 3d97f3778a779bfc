#include "engine/base/nearest.h"
#include "tools/scenario/build.h"

#include <string.h>

const ux_option_t ux_scenario_options[] = {
    {"machine", "MACHINE",
     "A catalogue name, a machine file, 'ucx_info -d' text or random:SEED (default: this machine)",
     0},
    {"topology", "FILE", "Where its devices are: 'nvidia-smi topo -m' text or hwloc XML", 0},
    {"set", "FACT=VALUE", "Change a fact of the machine, as in gpudirect=false; repeatable", 0},
    {"ucx", "RELEASE", "1.22.0 or 1.22 (default: the machine's own, else the newest)", 0},
    {"peer", "PEER", "self, intra or inter (default: intra; inter with a remote machine)", 0},
    {"op", "LIST",
     "tag_send, tag_send_sync, am_send, am_send_reply, stream, put, get, amo_post, amo_fetch, "
     "amo_cswap, rndv_send, rndv_recv, or all (default: tag_send,am_send,put,get)",
     0},
    {"flags", "LIST", "fast-completion, multi; for active messages also eager or rndv", 0},
    {"datatype", "TYPE", "contig, iov, generic or sgl (default: contig)", 0},
    {"iov-count", "N", "Segments of an iov buffer (default: 2)", 0},
    {"mem", "TYPE", "host, cuda, cuda-managed, rocm, ... (default: host)", 0},
    {"remote-mem", "TYPE", "The peer's buffer (default: as --mem)", 0},
    {"remote-allocated", NULL, "UCX allocated that memory, rather than registering it", 0},
    {"reply-mem", "TYPE", "The memory of a fetching atomic's result (default: host)", 0},
    {"table", "OP:OPTION=VALUE...",
     "One more table, with its own values of the seven options above, as in "
     "get:mem=cuda:flags=multi; repeatable",
     0},
    {"features", "LETTERS",
     "t tag, m active messages, r RMA, a atomics, s stream, w wakeup (default: what the "
     "operations need)",
     0},
    {"err-mode", "MODE", "none or peer (default: none)", 0},
    {"num-eps", "N", "The caller's estimate of its endpoints (default: 1)", 0},
    {"ppn", "N", "Its estimate of the processes on a node (default: 1)", 0},
    {"node-local-id", "N", "Its rank on the node (default: 0)", 0},
    {"worker-id", "ORDER",
     "lower or higher: this worker's random id beside the peer's, where that matters", 0},
    {"env-prefix", "PREFIX", "Its prefix: with MPI, MPI_UCX_TLS overrides UCX_TLS", 0},
    {"preset", "NAME|FILE", "A caller's defaults, such as openmpi or nixl", 0},
    {"overlay", "NAME|FILE", "Changes to the protocols' rules, as a patch would make; repeatable",
     0},
    {"settings", "FILE", "Settings from a script, Dockerfile, YAML file or log; repeatable", 0},
    {"conf-line", "LINE", "A line of a ucx.conf that UCX reads last; repeatable", 0},
    {"base-setting", "NAME=VALUE", "A setting that beats only the environment; repeatable", 0},
    {"unset", "NAME", "Drop a setting of the environment or of a file; repeatable", 0},
    {"local-setting", "NAME=VALUE", "A setting that the peer does not have; repeatable", 0},
    {"gpu", "INDEX", "The GPU that holds the buffer (default: 0)", 0},
    {"visible-gpus", "WHICH", "all, or own as under CUDA_VISIBLE_DEVICES (default: all)", 0},
    {"allocation", "KIND", "Of GPU memory: plain, vmm, vmm-posix or vmm-fabric (default: plain)",
     0},
    {"remote-machine", "MACHINE", "The peer's machine (default: one like the local machine)", 0},
    {"remote-topology", "FILE", "Where the peer's devices are", 0},
    {"remote-set", "FACT=VALUE", "Change a fact of the peer's machine only; repeatable", 0},
    {"remote-ucx", "RELEASE", "The peer's release", 0},
    {"remote-setting", "NAME=VALUE", "A setting that only the peer has; repeatable", 0},
    {"remote-features", "LETTERS", "The peer's features", 0},
    {"remote-gpu", "INDEX",
     "The peer's GPU (default: the next one on the node, the same elsewhere)", 0},
    {"remote-visible-gpus", "WHICH", "The GPUs that the peer sees", 0},
    {"remote-allocation", "KIND", "How the peer allocated its GPU memory", 0},
    {0},
};

const ux_option_t *ux_scenario_option(const char *name)
{
    for (const ux_option_t *option = ux_scenario_options; option->name != NULL; option++) {
        if (strcmp(option->name, name) == 0) {
            return option;
        }
    }
    return NULL;
}

const char *ux_scenario_option_hint(ux_arena_t *arena, const char *name)
{
    ux_nearest_t nearest = {.typed = name};
    for (const ux_option_t *option = ux_scenario_options; option->name != NULL; option++) {
        ux_nearest_offer(&nearest, option->name);
    }
    return nearest.name != NULL ? ux_format(arena, "; the nearest is %s", nearest.name) : "";
}
