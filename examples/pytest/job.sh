#!/bin/bash
# The launch script of a deployment. test_deployment.py reads its settings, and never runs it.
export UCX_TLS=rc,cuda_copy,cuda_ipc,sm
export UCX_MAX_RMA_RAILS=2
exec vllm serve "$@"
