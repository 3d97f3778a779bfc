format: 1
description: What our MPI job expects of the network
rules:
  - name: large-messages
    when: {op: tag_send, peer: inter, mem: host, size: 1M..inf}
    require: {trait: zero-copy, transport: rc_mlx5}
