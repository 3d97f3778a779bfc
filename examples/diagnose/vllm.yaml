# vLLM with prefill and decode in two pods. Decode reads the KV cache from prefill's GPU with NIXL.
apiVersion: v1
kind: Pod
metadata:
  name: prefill
spec:
  containers:
    - name: vllm
      image: vllm/vllm-openai
      args:
        - --model=Qwen/Qwen3-8B
        - '--kv-transfer-config={"kv_connector":"NixlConnector","kv_role":"kv_both"}'
      resources:
        limits:
          nvidia.com/gpu: 1
---
apiVersion: v1
kind: Pod
metadata:
  name: decode
spec:
  containers:
    - name: vllm
      image: vllm/vllm-openai
      args:
        - --model=Qwen/Qwen3-8B
        - '--kv-transfer-config={"kv_connector":"NixlConnector","kv_role":"kv_both"}'
      resources:
        limits:
          nvidia.com/gpu: 1
