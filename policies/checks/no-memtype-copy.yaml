format: 1
description: Nothing copies GPU memory under ucp_worker_progress, on either side
rules:
  - name: no-memtype-copy
    forbid: {trait: [local-progress-copy, remote-progress-copy]}
  # Few applications do this, so it fails the policy only when --op and --reply-mem ask for it.
  - name: atomic-result-copy
    description: A fetching atomic copies its result to a GPU, even under UCX_MEMTYPE_COPY_ENABLE=n
    severity: warning
    when: {op: amo_fetch, mem: host, reply-mem: gpu}
    forbid: {trait: local-progress-copy}
