apiVersion: v1
kind: Node
metadata:
  name: steady-0
  labels:
    kubernetes.io/hostname: steady-0
    topology.kubernetes.io/zone: a
---
apiVersion: v1
kind: Node
metadata:
  name: spot-0
  labels:
    kubernetes.io/hostname: spot-0
    topology.kubernetes.io/zone: a
spec:
  taints:
  - key: spot
    effect: NoSchedule
---
apiVersion: v1
kind: Node
metadata:
  name: spot-1
  labels:
    kubernetes.io/hostname: spot-1
    topology.kubernetes.io/zone: b
spec:
  taints:
  - key: spot
    effect: NoSchedule
