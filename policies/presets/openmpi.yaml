format: 1
description: Open MPI, with pml ucx for messages and osc ucx for one-sided calls
prefix: MPI
# The two components create a UCP context each.
contexts:
  - [tag]
  - [rma, amo32, amo64]
# MPI_Send. For MPI_Isend, pass --flags multi; for MPI_Bsend, --flags none.
flags:
  tag_send: [fast-completion]
