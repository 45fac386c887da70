apiVersion: podplace.dev/v1alpha1
kind: PodPlacement
metadata:
  name: dcm-toleration-cleanup
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: podplace
spec:
  rules:
  - revert: true
