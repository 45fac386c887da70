# Infra nodes keep their worker label, so taints keep ordinary pods off them.
apiVersion: v1
kind: Node
metadata:
  name: master-0
  labels:
    kubernetes.io/os: linux
    node-role.kubernetes.io/control-plane: ""
    node-role.kubernetes.io/master: ""
spec:
  taints:
  - key: node-role.kubernetes.io/master
    effect: NoSchedule
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels:
    kubernetes.io/os: linux
    node-role.kubernetes.io/worker: ""
---
apiVersion: v1
kind: Node
metadata:
  name: infra-0
  labels:
    kubernetes.io/os: linux
    node-role.kubernetes.io/worker: ""
    node-role.kubernetes.io/infra: ""
spec:
  taints:
  - key: node-role.kubernetes.io/infra
    value: reserved
    effect: NoSchedule
  - key: node-role.kubernetes.io/infra
    value: reserved
    effect: NoExecute
---
apiVersion: v1
kind: Node
metadata:
  name: infra-1
  labels:
    kubernetes.io/os: linux
    node-role.kubernetes.io/worker: ""
    node-role.kubernetes.io/infra: ""
spec:
  taints:
  - key: node-role.kubernetes.io/infra
    value: reserved
    effect: NoSchedule
  - key: node-role.kubernetes.io/infra
    value: reserved
    effect: NoExecute
---
apiVersion: v1
kind: Node
metadata:
  name: infra-2
  labels:
    kubernetes.io/os: linux
    node-role.kubernetes.io/worker: ""
    node-role.kubernetes.io/infra: ""
spec:
  taints:
  - key: node-role.kubernetes.io/infra
    value: reserved
    effect: NoSchedule
  - key: node-role.kubernetes.io/infra
    value: reserved
    effect: NoExecute
