apiVersion: v1
kind: Node
metadata:
  name: cpu-0
  labels:
    kubernetes.io/hostname: cpu-0
status:
  allocatable:
    cpu: "4"
    memory: 16Gi
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-0
  labels:
    kubernetes.io/hostname: gpu-0
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
status:
  allocatable:
    cpu: "8"
    memory: 32Gi
    nvidia.com/gpu: "1"
