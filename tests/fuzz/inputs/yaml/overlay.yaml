format: 1
description: Drops atomics whose argument, target or result is not in host memory
rules:
  - protocols: "amo*"
    when:
      any-mem: non-host
    disable: true
    reason: atomics are for host memory only
