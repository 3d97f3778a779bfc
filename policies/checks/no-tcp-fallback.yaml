format: 1
description: Nothing travels over TCP
rules:
  - name: no-tcp-fallback
    forbid: {transport: tcp}
