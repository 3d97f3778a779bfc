#include "tools/formats/settings/clues.h"

#include <stdlib.h>

#define DASK_UCX "DASK_DISTRIBUTED__COMM__UCX__"

ux_clue_t *ux_clue(ux_source_t *source, ux_topic_t topic, const char *value, unsigned line,
                   const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *why = ux_vformat(source->arena, format, args);
    va_end(args);
    ux_source_spend(source, line, strlen(why));
    source->role.clues[topic] =
        (ux_clue_t){value, line, ux_source_shown(source, why), source->doubt != 0};
    return &source->role.clues[topic];
}

const char *ux_new_id(ux_source_t *source)
{
    return ux_format(source->arena, "%s %u", source->name, ++source->ids);
}

unsigned ux_count_in(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    const unsigned long count = digits <= 7 && text[digits] == '\0' ? strtoul(text, NULL, 10) : 0;
    return count <= 1000000 ? (unsigned)count : 0;
}

bool ux_counts_gpus(const ux_job_role_t *role)
{
    const char *count = role->clues[UX_TOPIC_GPU_COUNT].value;
    return count != NULL && *count != '\0' && strcmp(count, UX_SOME_GPUS) != 0;
}

static const char *const clue_variables[] = {
    "PYTORCH_CUDA_ALLOC_CONF",     "PYTORCH_ALLOC_CONF", "CUDA_VISIBLE_DEVICES",
    "NVIDIA_VISIBLE_DEVICES",      "NVIDIA_MOFED",       "VLLM_NIXL_SIDE_CHANNEL_HOST",
    "VLLM_NIXL_SIDE_CHANNEL_PORT", "NCCL_PLUGIN_P2P",    NULL};

bool ux_is_clue_variable(const char *name)
{
    return ux_is_one_of(name, clue_variables);
}

bool ux_names_clue_variable(const char *text)
{
    bool found = false;
    for (size_t i = 0; clue_variables[i] != NULL; i++) {
        found |= strstr(text, clue_variables[i]) != NULL;
    }
    return found;
}

/* PyTorch's options decide which CUDA call makes its memory, and so what UCX can do with it. */
static const char *allocation_under(ux_source_t *source, const char *options)
{
    char *packed = ux_strdup(source->arena, options), *kept = packed;
    for (const char *at = options; *at != '\0'; at++) {
        *kept = *at;
        kept += *at != ' ';
    }
    *kept = '\0';
    return strstr(packed, "backend:cudaMallocAsync")    ? "torch-async"
           : strstr(packed, "expandable_segments:True") ? "torch-expandable"
                                                        : NULL;
}

static void read_visible_gpus(ux_source_t *source, const char *name, const char *value,
                              unsigned line)
{
    const bool is_unknown = value != NULL && strstr(value, UX_UNKNOWN_START) != NULL;
    const bool is_rank = is_unknown && strchr(value, ',') == NULL &&
                         (strstr(value, "LOCAL_RANK") || strstr(value, "LOCALID"));
    const bool is_none = value != NULL && (*value == '\0' || *value == '-');
    if (is_none || (is_unknown && !is_rank)) {
        ux_source_note(source, NULL, line, "%s is left out: %s", name,
                       is_none ? "it hides every GPU; give --set gpus=0 for that"
                               : "its value cannot be resolved; give --visible-gpus own if it "
                                 "names one GPU")
            ->awaits = is_none ? "--set" : "--visible-gpus";
    }
    ux_clue(source, UX_TOPIC_VISIBLE,
            is_rank                 ? UX_ONE_GPU
            : is_unknown || is_none ? NULL
                                    : value,
            line, "%s=%s", name, value != NULL ? value : "");
}

static void suggest_caller(ux_source_t *source, const char *caller, const char *sign, unsigned line)
{
    if (source->role.clues[UX_TOPIC_CALLER].value == NULL) {
        ux_clue(source, UX_TOPIC_CALLER, caller, line, "%.80s", sign)->assumed = true;
    }
}

/* Open MPI sends through UCX only if its list of PMLs admits "ucx". */
static void read_pml(ux_source_t *source, const char *list, unsigned line)
{
    const bool excludes = *list == '^';
    const ux_strings_t names = ux_strings_split(source->arena, list + excludes, ',');
    const bool is_unknown = strstr(list, UX_UNKNOWN_START) != NULL;
    if (is_unknown || (*list != '\0' && ux_strings_have(&names, "ucx") == excludes)) {
        ux_source_note(source, NULL, line,
                       "the pml '%.80s' %s Open MPI's messages off UCX, and then these tables do "
                       "not apply",
                       ux_source_shown(source, list), is_unknown ? "may keep" : "keeps");
    }
}

void ux_note_dask_transports(ux_source_t *source, const char *choice, unsigned line)
{
    ux_source_note(source, NULL, line,
                   "%.80s is not understood: Dask makes a UCX_TLS of it; give that as an argument",
                   ux_source_shown(source, choice))
        ->name = "UCX_TLS";
}

/* Options by which a caller keeps off UCX, or chooses its transports. */
static void read_detours(ux_source_t *source, const char *option, const char *value,
                         const ux_word_t *word)
{
    const char *text = word->text, *caller = source->role.clues[UX_TOPIC_CALLER].value;
    const char *pml = strstr(text, "OMPI_MCA_pml=");
    const char *switched = ux_starts_with(text, "--enable-") || ux_starts_with(text, "--disable-")
                               ? strchr(text + strlen("--"), '-') + 1
                               : "";
    if (strcmp(option, "pml") == 0 || pml != NULL) {
        const char *list = pml != NULL ? strchr(pml, '=') + 1 : text;
        read_pml(source, ux_strndup(source->arena, list, strcspn(list, " ")), word->line);
    } else if (ux_is_one_of(switched, UX_WORDS("nvlink", "infiniband", "tcp-over-ucx"))) {
        ux_note_dask_transports(source, text, word->line);
    } else if (caller != NULL && strcmp(caller, "ucxx") == 0 &&
               (ux_starts_with(text, "tcp://") || ux_starts_with(text, "tls://") ||
                (ux_starts_with(option, "--protocol") && !ux_starts_with(value, "ucx")))) {
        ux_clue(source, UX_TOPIC_CALLER, NULL, word->line, "dask over TCP");
        ux_source_note(source, NULL, word->line,
                       "'%.80s' keeps Dask off UCX, and then these tables do not apply",
                       ux_source_shown(source, value));
    }
}

void ux_clues_of_variable(ux_source_t *source, const char *name, const char *value, unsigned line)
{
    const char *text = value != NULL ? value : "";
    const bool is_unknown = strstr(text, UX_UNKNOWN_START) != NULL;
    /* The runtime's variables mean nothing to a command within the container. */
    const ux_site_t *site = source->role.site;
    const bool is_contained = source->role.clues[UX_TOPIC_CONTAINER].value != NULL &&
                              site != NULL &&
                              (site->start.text == NULL || site->engine.text != NULL);
    if (ux_is_one_of(name, UX_WORDS("PYTORCH_CUDA_ALLOC_CONF", "PYTORCH_ALLOC_CONF"))) {
        ux_clue(source, UX_TOPIC_ALLOCATION, allocation_under(source, text), line, "%s=%s", name,
                text);
        if (is_unknown) {
            ux_source_note(source, NULL, line,
                           "the value of %s cannot be resolved; give --allocation if it changes "
                           "how GPU memory is made",
                           name)
                ->awaits = "--allocation";
        }
    } else if (strcmp(name, "CUDA_VISIBLE_DEVICES") == 0) {
        read_visible_gpus(source, name, value, line);
    } else if (strcmp(name, "NVIDIA_VISIBLE_DEVICES") == 0 && is_contained && *text &&
               !is_unknown && !ux_is_one_of(text, UX_WORDS("none", "void"))) {
        /* Whether it beats a limit is up to the node's container runtime. */
        const bool beats = ux_counts_gpus(&source->role);
        ux_clues_of_gpus(source, name,
                         strcmp(text, "all") ? ux_format(source->arena, "device=%s", text) : text,
                         line);
        source->role.clues[UX_TOPIC_GPUS].assumed |= beats;
    } else if (strcmp(name, "NVIDIA_MOFED") == 0 && is_contained && strcmp(text, "enabled") == 0) {
        ux_clue(source, UX_TOPIC_NICS, "all", line, "NVIDIA_MOFED=enabled");
    } else if (value != NULL && ux_starts_with(name, "VLLM_NIXL_")) {
        suggest_caller(source, "nixl", name, line);
    } else if (value != NULL && ux_starts_with(name, "OMPI_MCA_")) {
        suggest_caller(source, "openmpi", name, line);
        read_pml(source, strcmp(name, "OMPI_MCA_pml") == 0 ? value : "", line);
    } else if (value != NULL && ux_starts_with(name, DASK_UCX) &&
               ux_is_one_of(name + strlen(DASK_UCX), UX_WORDS("NVLINK", "INFINIBAND", "TCP"))) {
        ux_note_dask_transports(source, name, line);
    } else if (strcmp(name, "NCCL_PLUGIN_P2P") == 0 && strcasecmp(text, "ucx") == 0) {
        suggest_caller(source, "nccl-ucx", "NCCL_PLUGIN_P2P=ucx", line);
    }
}

void ux_clues_of_name(ux_source_t *source, const char *name, unsigned line)
{
    const bool prefills = strcasestr(name, "prefill"), decodes = strcasestr(name, "decode");
    if (prefills != decodes) {
        ux_clue(source, UX_TOPIC_STAGE, prefills ? "prefill" : "decode", line, "%.80s", name);
    }
}

void ux_clues_of_word(ux_source_t *source, const char *before, const ux_word_t *word)
{
    static const char *const marks[] = {"NixlConnector", "nixlbench", "nixl_test"};
    const char *text = word->text, *sign = *text == '-' ? strchr(text, '=') : NULL;
    const char *option = sign != NULL ? text : before, *value = sign != NULL ? sign + 1 : text;
    for (size_t i = 0; i < UX_COUNT(marks); i++) {
        if (strstr(text, marks[i]) != NULL) {
            ux_clue(source, UX_TOPIC_CALLER, "nixl", word->line, "%s", marks[i]);
        }
    }
    if (strcasecmp(value, "nixl") == 0 &&
        (strstr(option, "backend") || strstr(option, "connector"))) {
        ux_clue(source, UX_TOPIC_CALLER, "nixl", word->line, "%.*s %s",
                (int)UX_MIN(strcspn(option, "="), 80), option, value);
    } else if (strcmp(text, "dynamo.vllm") == 0) {
        suggest_caller(source, "nixl", "dynamo.vllm moves its cache with NIXL by default",
                       word->line);
    } else if (strstr(text, "dask-cuda-worker") || strstr(text, "dask_cuda.cli") ||
               (strcmp(text, "cuda") == 0 && strcmp(basename(before), "dask") == 0)) {
        suggest_caller(source, "ucxx", "dask-cuda, whose older releases use ucx-py", word->line);
    }
    read_detours(source, option, value, word);
    if (strstr(text, "kv_producer") || strstr(text, "kv_consumer")) {
        ux_clues_of_name(source, strstr(text, "kv_producer") ? "prefill" : "decode", word->line);
    } else if (ux_is_one_of(text, UX_WORDS("--is-prefill-worker", "--is-decode-worker")) ||
               strstr(option, "disaggregation-mode") != NULL) {
        ux_clues_of_name(source, value, word->line);
    }
}

static const char *const launchers[] = {
    "srun",   "mpirun", "mpiexec", "mpiexec.hydra", "mpirun.openmpi", "mpirun.mpich", "orterun",
    "oshrun", "jsrun",  "aprun",   "prun",          "torchrun",       "vllm",         NULL};

bool ux_is_launcher(const char *word)
{
    return ux_is_one_of(basename(word), launchers);
}

bool ux_names_launcher(const char *text)
{
    bool found = false;
    for (size_t i = 0; launchers[i] != NULL && !found; i++) {
        found = strstr(text, launchers[i]) != NULL;
    }
    return found;
}

/* A count that cannot be resolved also hides the one that the job's directives gave. */
static void read_count(const ux_option_walk_t *walk, ux_topic_t topic, const char *text)
{
    ux_clue(walk->source, topic, ux_count_in(text) > 0 ? text : NULL, walk->line, "%s %.80s",
            walk->name, walk->value);
}

static void read_mpi_size(const ux_option_walk_t *walk)
{
    ux_arena_t *arena = walk->source->arena;
    const char *name = walk->name + strspn(walk->name, "-");
    if (ux_is_one_of(name, UX_WORDS("n", "np", "c"))) {
        read_count(walk, UX_TOPIC_RANKS, walk->value);
    } else if (ux_is_one_of(name, UX_WORDS("N", "npernode", "ppn", "perhost"))) {
        read_count(walk, UX_TOPIC_PPN, walk->value);
    } else if (strcmp(name, "map-by") == 0 && ux_starts_with(walk->value, "ppr:")) {
        const ux_strings_t parts = ux_strings_split(arena, walk->value, ':');
        const bool by_node = parts.count > 2 && strcmp(parts.items[2], "node") == 0;
        read_count(walk, UX_TOPIC_PPN, by_node ? parts.items[1] : "");
    } else if (ux_is_one_of(name, UX_WORDS("H", "host", "hosts"))) {
        const ux_strings_t hosts = ux_strings_split(arena, walk->value, ',');
        ux_index_t seen = {0};
        for (size_t i = 0; i < hosts.count; i++) {
            ux_index_add(arena, &seen, hosts.items[i], strcspn(hosts.items[i], ":"));
        }
        read_count(walk, UX_TOPIC_NODES,
                   strstr(walk->value, UX_UNKNOWN_START) ? ""
                                                         : ux_format(arena, "%zu", seen.count));
    }
}

static void read_mpirun(ux_option_walk_t *walk, const ux_word_t *program)
{
    ux_source_t *source = walk->source;
    const char *name = basename(program->text), *own = NULL, *hydra = NULL;
    walk->switches = " --oversubscribe -oversubscribe --allow-run-as-root --tag-output -tag-output "
                     "--report-bindings --display-map --display-allocation --use-hwthread-cpus "
                     "--timestamp-output --pernode -v -q -l -prepend-rank -genvall -envall ";
    while (ux_next_option(walk)) {
        const char *option = walk->name + strspn(walk->name, "-");
        read_mpi_size(walk);
        own = ux_is_one_of(option, UX_WORDS("x", "mca", "allow-run-as-root", "npernode",
                                            "oversubscribe", "tag-output", "report-bindings"))
                  ? walk->name
                  : own;
        hydra = ux_is_one_of(option, UX_WORDS("genv", "env", "ppn", "hosts")) ? walk->name : hydra;
    }
    /* Each part of "-n 1 a : -n 3 b" has a count of its own. */
    for (size_t i = walk->at; i < walk->count; i++) {
        if (strcmp(walk->words[i].text, ":") == 0) {
            ux_clue(source, UX_TOPIC_RANKS, NULL, program->line, "several programs");
            ux_source_note(source, NULL, walk->words[i].line,
                           "this launch has several programs; their settings are taken together");
        }
    }
    const char *known = source->role.clues[UX_TOPIC_CALLER].value;
    const bool is_hydra =
        own == NULL && (hydra != NULL || strstr(name, "hydra") || strstr(name, "mpich") ||
                        (known && !strcmp(known, "mpich")));
    ux_site_t *site = ux_source_site(source);
    site->mpirun = *program;
    site->is_hydra = is_hydra;
    if (strcmp(name, "oshrun") == 0) {
        ux_clue(source, UX_TOPIC_CALLER, "openshmem", program->line, "oshrun");
    } else if (own != NULL) {
        ux_clue(source, UX_TOPIC_CALLER, "openmpi", program->line, "%s %s", name, own);
    } else {
        suggest_caller(source, is_hydra ? "mpich" : "openmpi",
                       ux_format(source->arena, "%s does not say which MPI it is", name),
                       program->line);
    }
}

/* "--gres=gpu:a100:4,tmp:1G", "--gpus=a100:4" and their like. */
static void read_gpu_request(const ux_option_walk_t *walk)
{
    const bool is_generic =
        strcmp(walk->name, "--gres") == 0 || ux_starts_with(walk->name, "--tres-per-");
    const char *request = is_generic ? strstr(walk->value, "gpu") : walk->value;
    if (request == NULL || ux_counts_gpus(&walk->source->role) ||
        !(is_generic || ux_starts_with(walk->name, "--gpus-per-") ||
          ux_is_one_of(walk->name, UX_WORDS("--gpus", "-G")))) {
        return;
    }
    const char *end = strchrnul(request, ',');
    const bool is_none =
        end > request && end[-1] == '0' && (end - 1 == request || strchr(":=", end[-2]));
    ux_clue(walk->source, UX_TOPIC_GPU_COUNT, is_none ? NULL : UX_SOME_GPUS, walk->line, "%s %.80s",
            walk->name, walk->value);
}

static void read_slurm(ux_option_walk_t *walk, bool is_directive, ux_launch_t *launch)
{
    ux_source_t *source = walk->source;
    walk->switches = " --exclusive --overlap --exact --pty --label -l --unbuffered -u -K -v -Q "
                     "--kill-on-bad-exit --no-kill -k --overcommit -O --requeue --no-requeue "
                     "--no-container-mount-home --container-writable --container-remap-root ";
    while (ux_next_option(walk)) {
        const char *value = walk->value;
        read_gpu_request(walk);
        if (ux_is_one_of(walk->name, UX_WORDS("-n", "--ntasks"))) {
            read_count(walk, UX_TOPIC_RANKS, value);
        } else if (ux_is_one_of(walk->name, UX_WORDS("-N", "--nodes"))) {
            read_count(walk, UX_TOPIC_NODES, value);
        } else if (ux_is_one_of(walk->name, UX_WORDS("--ntasks-per-node", "--tasks-per-node"))) {
            read_count(walk, UX_TOPIC_PPN, value);
        } else if (strcmp(walk->name, "--gpu-bind") == 0 && strstr(value, "none") != NULL) {
            ux_clue(source, UX_TOPIC_GPUS, UX_OF_HOST, walk->line, "--gpu-bind=none");
        } else if (strcmp(walk->name, "--gpus-per-task") == 0 &&
                   source->role.clues[UX_TOPIC_GPUS].value == NULL) {
            ux_clue(source, UX_TOPIC_GPUS, ux_new_id(source), walk->line,
                    "--gpus-per-task, if Slurm confines each task to its devices")
                ->assumed = true;
        } else if (strcmp(walk->name, "--export") == 0 && !is_directive &&
                   strncasecmp(value, "ALL", 3) != 0 && strstr(value, ",ALL") == NULL) {
            launch->fresh_from = 1;
            launch->fresh_by = "srun --export without ALL";
        }
    }
}

static void read_modules(ux_source_t *source, const ux_word_t *words, size_t count)
{
    for (size_t i = 2; i < count && ux_is_one_of(words[1].text, UX_WORDS("load", "add")); i++) {
        const char *name = words[i].text;
        const bool is_open = strcasestr(name, "openmpi") || strcasestr(name, "hpcx");
        if (is_open || strncasecmp(name, "mpich", strlen("mpich")) == 0) {
            ux_clue(source, UX_TOPIC_CALLER, is_open ? "openmpi" : "mpich", words[i].line,
                    "module load %.80s", name)
                ->assumed = true;
        }
    }
}

/* `launch` is left with what this one program does. */
static void read_wrapper(ux_option_walk_t *walk, size_t at, ux_launch_t *launch)
{
    const ux_word_t *word = &walk->words[at];
    const char *name = basename(word->text), *next = at + 1 < walk->count ? word[1].text : "";
    const bool is_docker = ux_is_one_of(name, UX_WORDS("docker", "podman", "nerdctl"));
    const bool is_apptainer = ux_is_one_of(name, UX_WORDS("apptainer", "singularity"));
    if ((is_docker || is_apptainer) &&
        (strcmp(next, "run") == 0 || (is_apptainer && strcmp(next, "exec") == 0))) {
        ux_site_t *site = ux_source_site(walk->source);
        site->engine = word[1];
        site->is_apptainer = is_apptainer;
        walk->at++;
        (is_docker ? ux_clues_of_docker : ux_clues_of_apptainer)(walk, launch);
        launch->program = ux_format(walk->source->arena, "%s %s", name, next);
    } else if (strcmp(name, "env") == 0 && ux_is_one_of(next, UX_WORDS("-i", "-"))) {
        *launch = (ux_launch_t){.fresh_from = 1, .fresh_by = "env -i"};
    } else if (at == 0 &&
               (strcmp(name, "ssh") == 0 || (strcmp(name, "sudo") == 0 && *next != '-'))) {
        *launch = (ux_launch_t){.fresh_from = 1, .fresh_by = name};
    } else if (strcmp(name, "srun") == 0 || (at == 0 && strcmp(name, "SBATCH") == 0)) {
        read_slurm(walk, *name == 'S', launch);
        launch->program = *name == 's' ? name : NULL;
    } else if (ux_is_launcher(name)) {
        launch->program = name;
        if (ux_starts_with(name, "mpi") || *name == 'o') {
            read_mpirun(walk, word);
        }
    }
}

ux_launch_t ux_clues_of_launch(ux_source_t *source, const ux_word_t *words, size_t count)
{
    ux_launch_t all = {0};
    if (count > 2 && strcmp(words->text, "module") == 0) {
        read_modules(source, words, count);
        return all;
    }
    for (size_t at = 0; at < count && source->status == UX_OK;) {
        ux_option_walk_t walk = {source, words, count, .at = at + 1};
        ux_launch_t one = {0};
        read_wrapper(&walk, at, &one);
        /* The engine that a launcher starts makes a container for each rank. */
        source->role.one_each |=
            one.program != NULL && all.program != NULL && strchr(one.program, ' ') != NULL;
        all.program = one.program != NULL ? one.program : all.program;
        all.name = one.name != NULL ? one.name : all.name;
        all.detaches |= one.detaches;
        if (one.program != NULL) {
            const bool has_options =
                strchr(one.program, ' ') == NULL && strcmp(one.program, "vllm") != 0;
            all.starts = has_options && walk.at < count ? words[walk.at].text : NULL;
        }
        if (one.fresh_from != 0) {
            all.fresh_from = at + 1;
            all.fresh_by = one.fresh_by;
        }
        ux_source_spend(source, words[at].line, one.program != NULL ? count : 0);
        at = UX_MAX(walk.at, at + 1);
    }
    for (size_t i = 0; i < count; i++) {
        ux_clues_of_word(source, i > 0 ? words[i - 1].text : "", &words[i]);
    }
    return all;
}

void ux_complete_ranks(ux_source_t *source)
{
    const ux_clue_t *clues = source->role.clues, *by_node = &clues[UX_TOPIC_PPN];
    const ux_clue_t all = clues[UX_TOPIC_RANKS], nodes = clues[UX_TOPIC_NODES];
    const unsigned ranks = all.value != NULL ? ux_count_in(all.value) : 0;
    const unsigned hosts = nodes.value != NULL ? ux_count_in(nodes.value) : 0;
    const unsigned each = by_node->value != NULL ? ux_count_in(by_node->value) : 0;
    /* A count that was given, but could not be resolved, stays open. */
    if (ranks > 0 && each > ranks) {
        source->role.clues[UX_TOPIC_PPN] = all;
    } else if (ranks > 0 && hosts > 0 && by_node->why == NULL) {
        ux_clue(source, UX_TOPIC_PPN, ux_format(source->arena, "%u", (ranks + hosts - 1) / hosts),
                all.line, "%s, spread evenly over %s", all.why, nodes.why)
            ->assumed |= hosts > 1;
    } else if (each > 0 && hosts > 0 && all.why == NULL) {
        ux_clue(source, UX_TOPIC_RANKS,
                ux_format(source->arena, "%llu", (unsigned long long)each * hosts), by_node->line,
                "%s with %s", by_node->why, nodes.why);
    }
}
