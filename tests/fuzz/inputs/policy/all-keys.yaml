format: 1
name: seed
when: &common {peer: [intra, inter], ucx: all, machine: laptop, gpu: all, remote-gpu: [0, 1]}
rules:
  - name: a
    severity: warning
    when: {op: all, mem: [host, gpu], size: 1..8k, facts: ucx >= 1.18, datatype: contig}
    require: {protocol: rndv/*, description: eager, rails: 1..2, trait: zero-copy, device: lo}
    forbid: {transport: tcp, gap: true}
    except:
      - {when: {size: 10..100}, reason: one}
      - {when: {<<: *common, size: 50.., flags: multi}, reason: two}
  - {name: b, forbid: gap}
