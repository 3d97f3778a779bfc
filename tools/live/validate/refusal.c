#include "tools/live/validate/refusal.h"

#include "engine/base/numbers.h"
#include "engine/base/strings.h"
#include "engine/base/text.h"

#include <fnmatch.h>
#include <regex.h>
#include <string.h>

typedef struct reason {
    /* A regular expression for the verdict. Its group is the subject, which UCX must name too. */
    const char *verdict;
    const char *said; /* a glob for UCX's words, with %s for the subject; NULL for the same words */
    const char *quiet; /* the step that fails, where UCX may log no reason at all */
} reason_t;

/* Both sides then fail, each in its own way, and a race decides which is heard. */
#define LANES_DIFFER                                                                          \
    "lane exists|no remote ep address|could not find a lane|endpoint reconfiguration|wireup " \
    "fails when"

static const reason_t reasons[] = {
    {"Invalid value for ([^:]*: '[^']{0,80})", "Invalid value for %s", NULL},
    {"UCX_([A-Z_]*) value must be greater than 0", "UCX_%s * must be greater than 0", NULL},
    {"UCX_MIN_RNDV_CHUNK_SIZE value must", "minimum chunk size for rendezvous", NULL},
    {"UCX_MIN_RMA_CHUNK_SIZE value must", "minimum chunk size for RMA", NULL},
    {"UCX_(DYNAMIC_[A-Z_]*) value must", "UCX_%s must be > 0", NULL},
    {"UCX_MAX_PRIORITY_EPS must", "promote thresh must be smaller", NULL},
    {"invalid memory type specifier: ('[^']*')", "invalid memory type specifier: %s", NULL},
    {"failed to parse size configuration", NULL, NULL},
    {"No allocation methods specified", NULL, NULL},
    {"Invalid allocation method: ([^ ]*)", "Invalid allocation method: %s", NULL},
    {"The device lists are empty", NULL, NULL},
    {"The TLs list is empty", NULL, NULL},
    {"no usable transports/devices", NULL, NULL},
    {"exceeded transports/devices limit", NULL, NULL},
    {"could not create UCP registration cache", NULL, NULL},
    /* Before 1.18, UCX does not name the interface. */
    {"uct_iface_open\\(([^)]*)\\) failed", "uct_iface_open(%s) failed", "creating a worker"},
    {"paths are supported by address pack", NULL, NULL},
    {"does not fit in a version 1 worker address", "UCX_ADDRESS_VERSION", NULL},
    {"failed to unpack address", NULL, NULL},
    {"no ([-a-z_ ]*) transport to ", "no %s transport to ", NULL},
    {"No transports selected", NULL, NULL},
    {LANES_DIFFER, "lane * exists", NULL},
    {LANES_DIFFER, "no remote ep address", NULL},
    {LANES_DIFFER, "could not find a lane to send", NULL},
    {LANES_DIFFER, "remote lane * is used more than once", NULL},
    {LANES_DIFFER, "endpoint reconfiguration not supported", NULL},
    /* It lists the lanes before it says that, and an older recording has no more than the list. */
    {LANES_DIFFER, "Aborted* old: am_lane", NULL},
    /* UCX says so only at its level "diag". */
    {"failed to get start time for pid", NULL, "Endpoint timeout"},
    /* The peer may meet that first, and leave with its segment or its socket. */
    {"failed to get start time for pid", "Connection reset by remote peer", NULL},
    {"failed to get start time for pid", "mm ep failed to connect to remote FIFO", NULL},
    {"failed to get start time for pid", "Endpoint timeout*failed: Connection refused", NULL},
    {"cuts short the name", "open(file_name=*ucx_shm_posix", NULL},
    {"never reaches the other end", NULL, "UCX hung while connecting"},
    {"never reaches the other end", NULL, "while connecting: Endpoint timeout"},
    {"wireup message size ([0-9]*) exceeds", "wireup message size %s exceeds", NULL},
    {"overruns a datagram", NULL, "Aborted) while connecting"},
    /* An end whose buffer cannot take the greeting waits for ever, or misreads a part of it. */
    {"private data buffer is too small", NULL, "Segmentation fault) while connecting"},
    {"private data buffer is too small", NULL, "UCX hung while"},
    {"device is not enabled|on the socket's device: no", "device is not enabled",
     "connecting: Destination is unreachable"},
    {"connection reset by remote peer", "Connection reset by remote peer", NULL},
    {"cannot reach the listener", "connect(*) failed", "connecting: Destination is unreachable"},
    {"cannot reach the listener|device is not enabled", "on a device * which was not present",
     NULL},
    {"server has no connection manager", "cannot create listener: none of the available", NULL},
    {"client has no connection manager", "crashed *while creating an endpoint", NULL},
    {"cannot allocate ([^ ]*) memory", "while allocating %s memory", NULL},
    {"cannot register [^ ]* memory", "while registering", NULL},
};

static const char *as_glob(ux_arena_t *arena, const char *text, regmatch_t part)
{
    const size_t length = (size_t)(part.rm_eo - part.rm_so);
    char *glob = ux_alloc(arena, 2 * length + 1, 1);
    for (size_t i = 0; i < length; i++) {
        glob[2 * i] = '\\';
        glob[2 * i + 1] = text[(size_t)part.rm_so + i];
    }
    return glob;
}

/* One for each time that the verdict gives the reason. */
static ux_strings_t subjects_of(ux_arena_t *arena, const reason_t *reason, const char *verdict)
{
    ux_strings_t subjects = {0};
    regex_t pattern;
    regmatch_t parts[2];
    if (regcomp(&pattern, reason->verdict, REG_EXTENDED) == 0) {
        while (regexec(&pattern, verdict, UX_COUNT(parts), parts, 0) == 0) {
            ux_strings_add(arena, &subjects, as_glob(arena, verdict, parts[1]));
            verdict += parts[0].rm_eo;
        }
        regfree(&pattern);
    }
    return subjects;
}

static bool is_said(ux_arena_t *arena, const reason_t *reason, const char *subject,
                    const char *said)
{
    const char *words = reason->said != NULL ? reason->said : reason->verdict;
    const char *place = strstr(words, "%s");
    const char *glob = place != NULL ? ux_format(arena, "*%.*s%s%s*", (int)(place - words), words,
                                                 subject, place + strlen("%s"))
                                     : ux_format(arena, "*%s*", words);
    return fnmatch(glob, said, 0) == 0;
}

bool ux_refusal_is_confirmed(ux_arena_t *arena, const char *verdict, const char *said)
{
    /* What the other process says of a step that failed in silence is only its consequence. */
    const char *others = strstr(said, "The other process logged");
    const char *own = others != NULL ? ux_strndup(arena, said, (size_t)(others - said)) : said;
    bool quiet_step = false, other_reason = false;
    for (const reason_t *reason = reasons; reason < reasons + UX_COUNT(reasons); reason++) {
        const ux_strings_t subjects = subjects_of(arena, reason, verdict);
        for (size_t i = 0; i < subjects.count; i++) {
            if (is_said(arena, reason, subjects.items[i], said)) {
                return true;
            }
            quiet_step |= reason->quiet != NULL && strstr(said, reason->quiet) != NULL;
        }
        other_reason |= is_said(arena, reason, "*", own);
    }
    return quiet_step && !other_reason;
}
