format: 1
description: Large transfers of GPU memory are zero-copy, between every pair of GPUs
rules:
  # Small sizes are copied on healthy machines too: an RDMA get is emulated from 1 to 64 bytes.
  - name: gpu-zero-copy
    when: {any-mem: gpu, size: 1M..inf, gpu: all, remote-gpu: all}
    require: {trait: zero-copy}
    except:
      - when: {flags: eager}
        reason: the caller rules out rendezvous
