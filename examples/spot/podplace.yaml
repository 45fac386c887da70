apiVersion: podplace.dev/v1alpha1
kind: PodPlacement
metadata:
  name: spot
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: podplace
spec:
  rules:
  - targets:
    - minReplicas: 2
    tolerations:
      add: ["spot:NoSchedule"]
    topologySpread:
      add: [topology.kubernetes.io/zone]
