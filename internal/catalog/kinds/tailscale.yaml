- group: tailscale.com
  kind: ProxyClass
  clusterScoped: true
  source: tailscale/tailscale, the CRD, cmd/k8s-operator/sts.go and the proxy manifests
  components:
  - {name: proxy, podFields: spec.statefulSet.pod}
