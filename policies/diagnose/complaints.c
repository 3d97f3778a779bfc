/* UCX's errors and warnings that no table accounts for. These causes are known, not predicted. */
#include "engine/base/each.h"
#include "policies/diagnose/examination.h"

#include <string.h>

enum {
    MOST_UNKNOWN = 3
};

typedef struct signature {
    const char *phrases[2]; /* a message has both */
    ux_severity_t severity;
    const char *summary;
    const char *key, *cause, *advice;
} signature_t;

#define USE_PLAIN_MEMORY \
    "Allocate the buffers that UCX moves with plain cudaMalloc, as PyTorch does by default."

static const signature_t signatures[] = {
    {{"failed to get start time for pid", ""},
     UX_SEVERITY_ERROR,
     "UCX could not find its peer's process",
     "apart",
     "The two processes share the IPC namespace but not the PID namespace, as under --ipc=host "
     "alone.",
     "Let the two containers share both the IPC and the PID namespace, or neither."},
    {{"dest_addr=172.17.", "failed"},
     UX_SEVERITY_ERROR,
     "UCX could not make a TCP connection",
     "UCX_NET_DEVICES",
     "UCX most likely chose Docker's bridge, whose address leads to another place on every node.",
     "Set UCX_NET_DEVICES to the devices that join the nodes."},
    {{"connect(", "Connection refused"},
     UX_SEVERITY_ERROR,
     "UCX could not make a TCP connection",
     "apart",
     "Either UCX chose an interface whose address does not lead to the peer, or the peer had "
     "already failed. "
     "Between containers, a failure that UCX does not report is a shared IPC namespace with "
     "separate PID namespaces.",
     "If the address is not the peer's, set UCX_NET_DEVICES to the devices that join the two. "
     "Otherwise "
     "read the peer's log, under UCX_LOG_LEVEL=diag."},
    {{"net.core.somaxconn", ""}, .key = ""}, /* it follows the line above */
    {{"cuMemcpyDtoDAsync", "invalid argument"},
     UX_SEVERITY_ERROR,
     "A transfer through cuda_ipc failed",
     "allocation",
     "The buffer is most likely VMM memory that spans several allocations, as a large tensor does "
     "under PyTorch's expandable_segments. The peer maps only the first.",
     USE_PLAIN_MEMORY},
    {{"cuIpcGetMemHandle", "invalid argument"},
     UX_SEVERITY_ERROR,
     "cuda_ipc could not export a buffer",
     "allocation",
     "The buffer is VMM or pool memory, as under PyTorch's expandable_segments or JAX, which this "
     "build of UCX takes for plain memory.",
     USE_PLAIN_MEMORY},
    {{"cuIpcOpenMemHandle", "invalid"},
     UX_SEVERITY_ERROR,
     "cuda_ipc could not map the peer's buffer",
     "apart",
     "The peer's GPU is not in this process's container, or the two GPUs have no peer access.",
     "Let both containers have both GPUs, or set UCX_TLS=^cuda_ipc."},
    {{"ibv_reg_", "Bad address"},
     UX_SEVERITY_ERROR,
     "The adapter could not register a buffer",
     "gpudirect",
     "If the buffer is GPU memory, GPUDirect RDMA is missing, or UCX took it for host memory "
     "because UCX_TLS or the build has no CUDA.",
     "Load nvidia_peermem, and keep cuda_copy in UCX_TLS."},
    {{"no usable transports/devices", ""},
     UX_SEVERITY_ERROR,
     "UCX could not start",
     "UCX_TLS",
     "UCX_TLS and UCX_NET_DEVICES leave it nothing that the process has.",
     "Remove both settings, or name what `ucx_info -d` lists where the process runs."},
    {{"sync_memops on CUDA VMM", ""},
     UX_SEVERITY_NOTE,
     "The CUDA driver refused to mark a buffer",
     "allocation",
     "The buffer is VMM memory (cuMemCreate), which has no such mark. This alone does no harm.",
     "Nothing, unless a transfer is slow."},
    {{"SYNC_MEMOPS", "not supported"},
     UX_SEVERITY_NOTE,
     "The CUDA driver refused to mark a buffer",
     "allocation",
     "The buffer is VMM memory (cuMemCreate), which has no such mark. This alone does no harm.",
     "Nothing, unless a transfer is slow."},
    {{"max locked memory", ""},
     UX_SEVERITY_ERROR,
     "The adapter could not lock memory",
     "memlock",
     "The limit on locked memory is too low.",
     "Raise it with `ulimit -l unlimited`; a container also needs the capability IPC_LOCK."},
    {{"Not enough memory to write", ""},
     UX_SEVERITY_ERROR,
     "/dev/shm is full",
     "shm_free",
     "A container's /dev/shm has only 64 MiB by default.",
     "Give the container a larger /dev/shm, or the host's."},
    {{"process_vm_", "not permitted"},
     UX_SEVERITY_ERROR,
     "A copy between two processes was forbidden",
     "cma",
     "The kernel or the container's profile forbids one process to read another's memory (CMA).",
     "Give the container the capability SYS_PTRACE, or set UCX_TLS=^cma."},
    {{"network device", "not available"},
     UX_SEVERITY_WARNING,
     "UCX_NET_DEVICES names a device that the process does not have",
     "UCX_NET_DEVICES",
     "The device has another name here, its port is down, or the container does not get it.",
     "Name one of the devices that the message lists, or give the process the missing one."},
    {{"transport", "not available"},
     UX_SEVERITY_NOTE,
     "UCX_TLS names a transport that the process does not have",
     "",
     "This UCX was built without it, or the process has no such device.",
     "If the job needs that transport, check `ucx_info -d` where the process runs."},
    {{"unused env", ""},
     UX_SEVERITY_NOTE,
     "UCX did not read a variable",
     "",
     "It is misspelt, or belongs to another release or to a transport that is not in use.",
     "`ucxplain config` says which."},
};

static const signature_t *signature_of(const ux_complaint_t *complaint)
{
    UX_FOR_EACH (known, signatures, UX_COUNT(signatures)) {
        if (strstr(complaint->text, known->phrases[0]) &&
            strstr(complaint->text, known->phrases[1])) {
            return known;
        }
    }
    return NULL;
}

const ux_complaint_t *ux_complaint_for(const ux_log_t *log, const char *key)
{
    for (size_t i = 0; i < log->complaint_count; i++) {
        const signature_t *signature = signature_of(&log->complaints[i]);
        if (signature != NULL && strcmp(signature->key, key) == 0) {
            return &log->complaints[i];
        }
    }
    return NULL;
}

const ux_complaint_t *ux_missing_device_complaint(const ux_log_t *log)
{
    for (size_t i = 0; i < log->complaint_count; i++) {
        const char *text = log->complaints[i].text;
        if (strstr(text, "network device") != NULL && strstr(text, "not available") != NULL) {
            return &log->complaints[i];
        }
    }
    return NULL;
}

/* As in "network devices 'mlx5_0:1','mlx5_1:1' are not available, please use ...". */
ux_strings_t ux_missing_devices(ux_arena_t *arena, const ux_log_t *log)
{
    const ux_complaint_t *complaint = log != NULL ? ux_missing_device_complaint(log) : NULL;
    ux_strings_t names = {0};
    if (complaint != NULL) {
        const char *text = complaint->text, *end = strstr(text, "not available");
        const ux_strings_t pieces =
            ux_strings_split(arena, ux_strndup(arena, text, (size_t)(end - text)), '\'');
        for (size_t i = 1; i + 1 < pieces.count; i += 2) {
            ux_strings_add(arena, &names, pieces.items[i]);
        }
    }
    return names;
}

void ux_examine_complaints(const ux_examination_t *examination)
{
    ux_arena_t *arena = examination->arena;
    const ux_log_t *log = examination->dossier->log;
    ux_diagnosis_finding_t unknown = {
        UX_SEVERITY_WARNING, "UCX logged errors that ucxplain cannot explain",
        "They are not about the choice of protocols, as far as ucxplain knows.",
        .advice = "Start from the first of them: later errors often follow from it."};
    uint64_t reported = 0;
    for (size_t i = 0; i < log->complaint_count; i++) {
        const ux_complaint_t *complaint = &log->complaints[i];
        const ux_evidence_t line = {complaint->place.file, complaint->place.line, complaint->text};
        const signature_t *known = signature_of(complaint);
        if (known == NULL && complaint->is_error && unknown.evidence_count < MOST_UNKNOWN) {
            ux_add_evidence(arena, &unknown, line);
        }
        if (known == NULL || known->summary == NULL || (reported & UX_BIT(known - signatures))) {
            continue;
        }
        ux_suspect_t suspect = {.culprit = {known->key, known->cause, .advice = known->advice}};
        ux_diagnosis_finding_t finding = {known->severity,
                                          known->summary,
                                          known->cause,
                                          .suspects = ux_copy(arena, &suspect, sizeof(suspect)),
                                          .suspect_count = *known->key != '\0',
                                          .advice = known->advice};
        reported |= UX_BIT(known - signatures);
        ux_add_evidence(arena, &finding, line);
        ux_report_finding(examination, &finding);
    }
    /* After an error that has a cause, the others most often follow from it. */
    for (size_t i = 0; i < examination->diagnosis->finding_count; i++) {
        unknown.severity = examination->diagnosis->findings[i].severity == UX_SEVERITY_ERROR
                               ? UX_SEVERITY_NOTE
                               : unknown.severity;
    }
    if (unknown.evidence_count > 0) {
        ux_report_finding(examination, &unknown);
    }
}
