apiVersion: v1
kind: Node
metadata:
  name: laptop
  labels:
    kubernetes.io/hostname: laptop
    topology.kubernetes.io/zone: local
