format: 1
description: Every size has a protocol
rules:
  - name: no-gaps
    forbid: gap
