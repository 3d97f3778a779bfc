/*
 * All that a job can say, one row for each field. A row gives the spec its member, the commands
 * their option with its to- form, the library its setter, a sweep its axis, and the stored form its
 * key. A row that says where its value goes (IN_...) is also resolved, shown in headings, named by
 * diff as a cause, and taken as a key of a policy's `when`, with no further code.
 *
 *     FIELD(member, name, value, help, details...)             one for the whole job
 *     SIDED(member, name, value, help, peer's help, details...) and `remote_` one for the peer
 *     LIVE(member, name, value, help, details...)              names a real UCX to ask
 *     INNER(member, name, details...)                          has no option
 *
 * The details are members of ux_spec_field_t. This file is included once for each use.
 */
/* clang-format off */
SIDED(machine, "machine", "MACHINE",
      "A catalogue name, a machine file, 'ucx_info -d' text or random:SEED (default: this machine)",
      "The peer's machine (default: one like the local machine)",
      UX_TERM_MACHINE, UX_FIELD_HARDWARE | UX_FIELD_LISTS | UX_FIELD_COMMON)
SIDED(topology, "topology", "FILE",
      "Where its devices are: 'nvidia-smi topo -m' text or hwloc XML",
      "Where the peer's devices are",
      UX_TERM_TOPOLOGY, UX_FIELD_HARDWARE)
SIDED(set, "set", "FACT=VALUE",
      "Change a fact of the machine, as in gpudirect=false; repeatable",
      "Change a fact of the peer's machine only; repeatable",
      UX_TERM_TEXT, UX_FIELD_HARDWARE | UX_FIELD_ADDS | UX_FIELD_COMMON)
SIDED(ucx, "ucx", "RELEASE",
      "UCX's release, as in 1.22 (default: the machine's own, else the newest)", "The peer's release",
      UX_TERM_RELEASE, UX_FIELD_LISTS | UX_FIELD_COMMON)
FIELD(peer, "peer", "PEER",
      "Where the other process is: self, intra (this node) or inter (another node) (default: intra; "
      "inter with a remote machine)",
      UX_TERM_CHOICE, UX_FIELD_LISTS | UX_FIELD_SHOWN | UX_FIELD_COMMON, ux_peer_names,
      IN_SCENARIO(peer))
FIELD(apart, "apart", "LIST",
      "What a peer on the same node does not share: ipc, pid, net, gpus; pod is all four",
      UX_TERM_MASK, UX_FIELD_OF_NODE, ux_apart_names, .whole = "pod", .of_peer = true,
      IN_PROCESS(apart))
FIELD(peer_pid, "peer-pid", "STATE",
      "With --apart pid: missing, or found if each process's id happens to be in use in the "
      "other's namespace (default: missing)",
      UX_TERM_CHOICE, 0, ux_peer_pid_names, IN_PROCESS(finds_pid))

FIELD(op, "op", "LIST",
      "tag_send, tag_send_sync, am_send, am_send_reply, stream, put, get, amo_post, amo_fetch, "
      "amo_cswap, rndv_send, rndv_recv, or all (default: tag_send,am_send,put,get)",
      UX_TERM_OPS, UX_FIELD_ASKS | UX_FIELD_COMMON, ux_op_names)
FIELD(flags, "flags", "LIST", "fast-completion, multi; for active messages also eager or rndv",
      UX_TERM_MASK, UX_FIELD_ASKS, ux_flag_names, IN_QUERY(flags))
FIELD(datatype, "datatype", "TYPE", "contig, iov, generic or sgl (default: contig)",
      UX_TERM_CHOICE, UX_FIELD_ASKS | UX_FIELD_LISTS, ux_datatype_names, IN_QUERY(datatype))
FIELD(iov_count, "iov-count", "N", "Segments of an iov buffer (default: 2)",
      UX_TERM_NUMBER, UX_FIELD_ASKS, .min = 1, .max = 65536, .usual = UX_USUAL_IOV_COUNT,
      IN_QUERY(iov_count))
FIELD(mem, "mem", "TYPE", "The buffer: host, cuda, cuda-managed, rocm, ... (default: host)",
      UX_TERM_CHOICE, UX_FIELD_ASKS | UX_FIELD_LISTS | UX_FIELD_COMMON, ux_mem_type_names,
      IN_QUERY(mem))
FIELD(remote_mem, "remote-mem", "TYPE", "The peer's buffer (default: as --mem)",
      UX_TERM_CHOICE, UX_FIELD_ASKS | UX_FIELD_LISTS, ux_mem_type_names, IN_QUERY(remote_mem))
FIELD(remote_allocated, "remote-allocated", NULL,
      "UCX allocated that memory, rather than registering it",
      UX_TERM_SWITCH, UX_FIELD_ASKS, IN_QUERY(remote_allocated))
FIELD(reply_mem, "reply-mem", "TYPE", "The memory of a fetching atomic's result (default: host)",
      UX_TERM_CHOICE, UX_FIELD_ASKS | UX_FIELD_LISTS, ux_mem_type_names, IN_QUERY(reply_mem))
FIELD(table, "table", "OP:OPTION=VALUE...",
      "One more table, with its own values of the seven options above, as in "
      "get:mem=cuda:flags=multi; repeatable",
      UX_TERM_TABLE, UX_FIELD_ASKS | UX_FIELD_ADDS)

FIELD(err_mode, "err-mode", "MODE", "none, peer or failover (default: none)",
      UX_TERM_CHOICE, UX_FIELD_SHOWN, ux_err_mode_names, IN_SCENARIO(err_mode))
FIELD(connect, "connect", "HOW",
      "address, from the peer's worker address, or listener (default: address)",
      UX_TERM_CHOICE, 0, ux_connect_names, IN_SCENARIO(connect))
FIELD(end, "end", "END", "With a listener, this process is the client or server (default: client)",
      UX_TERM_CHOICE, 0, ux_end_names, IN_SCENARIO(is_server))
SIDED(socket_device, "socket-device", "NAME",
      "With a listener, the network interface that the socket uses (default: lo within a node, "
      "else the first that reaches the peer)",
      "The interface at the peer's end of the socket (default: the same)",
      UX_TERM_TEXT, 0, IN_PROCESS(socket_device))
FIELD(worker_id, "worker-id", "ORDER",
      "lower or higher: this worker's random id beside the peer's, where that matters",
      UX_TERM_CHOICE, 0, ux_id_order_names, IN_SCENARIO(worker_id))
SIDED(features, "features", "LETTERS",
      "t tag, m active messages, r RMA, a atomics, s stream, w wakeup (default: what the "
      "operations need)", "The peer's features",
      UX_TERM_FEATURES, UX_FIELD_SHOWN, IN_PROCESS(caller.features))
FIELD(num_eps, "num-eps", "N", "The caller's estimate of its endpoints (default: 1)",
      UX_TERM_NUMBER, UX_FIELD_SHOWN, .min = 1, .max = INT_MAX, .usual = 1,
      IN_PROCESS(caller.num_eps))
FIELD(ppn, "ppn", "N", "Its estimate of the processes on a node (default: 1)",
      UX_TERM_NUMBER, UX_FIELD_SHOWN, .min = 1, .max = INT_MAX, .usual = 1, IN_PROCESS(caller.ppn))
FIELD(node_local_id, "node-local-id", "N", "Its rank on the node (default: none)",
      UX_TERM_NUMBER, 0, .max = INT_MAX, .usual = UINT_MAX, IN_PROCESS(caller.node_local_id))
FIELD(env_prefix, "env-prefix", "PREFIX", "Its prefix: with MPI, MPI_UCX_TLS overrides UCX_TLS",
      UX_TERM_TEXT, 0, IN_PROCESS(caller.prefix))
FIELD(preset, "preset", "NAME|FILE", "A caller's defaults, such as openmpi or nixl; or none",
      UX_TERM_PRESET, UX_FIELD_COMMON)
FIELD(overlay, "overlay", "NAME|FILE",
      "Changes to the protocols' rules, as a patch would make; repeatable",
      UX_TERM_OVERLAY, UX_FIELD_ADDS)

INNER(conf_files, "conf-files", UX_TERM_SETTINGS, UX_FIELD_ADDS)
INNER(environment, "environment", UX_TERM_SETTINGS, UX_FIELD_ADDS)
FIELD(base_setting, "base-setting", "NAME=VALUE",
      "A setting that beats only the environment; repeatable",
      UX_TERM_SETTING, UX_FIELD_ADDS, .usual = UX_ORIGIN_SETTINGS_FILE)
FIELD(settings, "settings", "FILE",
      "Settings and facts from a manifest, script, Dockerfile or log; repeatable",
      UX_TERM_SETTINGS, UX_FIELD_ADDS | UX_FIELD_COMMON)
FIELD(remote_settings, "remote-settings", "FILE", "Such a file for the peer only; repeatable",
      UX_TERM_SETTINGS, UX_FIELD_ADDS, .of_peer = true)
INNER(arguments, "arguments", UX_TERM_SETTING, UX_FIELD_ADDS, .usual = UX_ORIGIN_ARGUMENT)
FIELD(conf_line, "conf-line", "LINE", "A line of a ucx.conf that UCX reads last; repeatable",
      UX_TERM_TEXT, UX_FIELD_ADDS)
FIELD(unset, "unset", "NAME", "Drop a setting of the environment or of a file; repeatable",
      UX_TERM_TEXT, UX_FIELD_ADDS | UX_FIELD_LISTS)
FIELD(local_setting, "local-setting", "NAME=VALUE",
      "A setting that the peer does not have; repeatable",
      UX_TERM_SETTING, UX_FIELD_ADDS, .usual = UX_ORIGIN_ARGUMENT)
FIELD(remote_setting, "remote-setting", "NAME=VALUE",
      "A setting that only the peer has; repeatable",
      UX_TERM_SETTING, UX_FIELD_ADDS, .usual = UX_ORIGIN_ARGUMENT, .of_peer = true)

SIDED(gpu, "gpu", "INDEX", "The GPU that holds the buffer (default: 0)",
      "The peer's GPU (default: the next one on the node, the same elsewhere)",
      UX_TERM_NUMBER, UX_FIELD_OF_GPU, .max = INT_MAX, IN_PROCESS(gpu))
SIDED(visible_gpus, "visible-gpus", "WHICH",
      "all, or own as under CUDA_VISIBLE_DEVICES (default: all)", "The GPUs that the peer sees",
      UX_TERM_CHOICE, UX_FIELD_OF_GPU, ux_visibility_names, IN_PROCESS(own_gpu_only))
SIDED(visible_nics, "visible-nics", "WHICH",
      "all, or none as in a container with no RDMA device (default: all)",
      "The RDMA adapters that the peer sees",
      UX_TERM_CHOICE, 0, ux_nic_visibility_names)
SIDED(allocation, "allocation", "KIND",
      "How CUDA memory was made: plain, vmm, vmm-posix, vmm-fabric, vmm-host, async, pool-posix, "
      "pool-fabric, torch, torch-expandable, torch-async, cupy or jax; for managed memory, "
      "managed-on-gpu (default: plain)",
      "How the peer allocated its GPU memory",
      UX_TERM_CHOICE, UX_FIELD_OF_GPU, ux_allocation_names, IN_PROCESS(allocation))
SIDED(cuda_hooks, "cuda-hooks", "STATE",
      "kept, or lost as in a few starts of UCX up to 1.18.0 (default: kept)",
      "Whether the peer's UCX could hook the CUDA driver",
      UX_TERM_CHOICE, 0, ux_hooks_names, IN_PROCESS(lost_hooks))

LIVE(ucx_prefix, "ucx-prefix", "DIR", "A real UCX install, with lib/libucp.so.0 under it",
     UX_TERM_TEXT, UX_FIELD_COMMON)
LIVE(remote_ucx_prefix, "remote-ucx-prefix", "DIR", "The peer's install (default: the same)",
     UX_TERM_TEXT, 0, .of_peer = true)
LIVE(oracle, "oracle", "NAME", "What that UCX runs on: host, mock-uct, cuda-double or verbs-double",
     UX_TERM_CHOICE, 0, ux_oracle_names)
LIVE(launcher, "launcher", "COMMAND",
     "Starts the peer on another node, as in ssh or 'srun -N1 -n1'", UX_TERM_TEXT, 0)
LIVE(patience, "patience", "SECONDS",
     "How long UCX may stall before it counts as hung (default: 2)",
     UX_TERM_NUMBER, 0, .min = 1, .max = 3600)

#undef FIELD
#undef SIDED
#undef LIVE
#undef INNER
