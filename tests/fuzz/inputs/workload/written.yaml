preset: openmpi
settings: {UCX_TLS: "rc,sm"}
layout: {ranks: 64, ranks_per_node: 8, group_size: 16}
operations:
  - {op: tag_send, size: 8k, count: 1000, peers: world}
  - {op: get, size: 1k..4M, count: 20, peers: group, mem: cuda, flags: [multi]}
