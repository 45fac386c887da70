- group: operator.karmada.io
  kind: Karmada
  source: karmada-io/karmada, the CRD, operator/pkg/controlplane and defaults.go
  components:
  # spec.components cannot be created, because the schema wants etcd in it.
  # Creating a mapping inside it brings in the schema's default priority class.
  - name: controlPlane
    when: ["!spec.components"]
    opaque: true
    remedy: Add spec.components, with etcd in it.
  - name: etcd
    root: spec.components.etcd
    when: ["!spec.components.etcd.external"]
    tolerations: spec.components.etcd.local.tolerations
    nodeAffinity: spec.components.etcd.local.affinity.nodeAffinity
  - name: karmadaAPIServer
    root: spec.components
    tolerations: spec.components.karmadaAPIServer.tolerations
    nodeAffinity: spec.components.karmadaAPIServer.affinity.nodeAffinity
    replaces:
    - path: spec.components.karmadaAPIServer.affinity
      what: the anti-affinity that keeps the replicas on separate nodes
  - name: kubeControllerManager
    root: spec.components
    tolerations: spec.components.kubeControllerManager.tolerations
    nodeAffinity: spec.components.kubeControllerManager.affinity.nodeAffinity
    replaces:
    - path: spec.components.kubeControllerManager.affinity
      what: the anti-affinity that keeps the replicas on separate nodes
  - name: karmadaAggregatedAPIServer
    root: spec.components
    tolerations: spec.components.karmadaAggregatedAPIServer.tolerations
    nodeAffinity: spec.components.karmadaAggregatedAPIServer.affinity.nodeAffinity
  - name: karmadaControllerManager
    root: spec.components
    tolerations: spec.components.karmadaControllerManager.tolerations
    nodeAffinity: spec.components.karmadaControllerManager.affinity.nodeAffinity
    defaults: {tolerations: [node-role.kubernetes.io/master]}
  - name: karmadaScheduler
    root: spec.components
    tolerations: spec.components.karmadaScheduler.tolerations
    nodeAffinity: spec.components.karmadaScheduler.affinity.nodeAffinity
    defaults: {tolerations: [node-role.kubernetes.io/master]}
  - name: karmadaWebhook
    root: spec.components
    tolerations: spec.components.karmadaWebhook.tolerations
    nodeAffinity: spec.components.karmadaWebhook.affinity.nodeAffinity
    defaults: {tolerations: [node-role.kubernetes.io/master]}
  - name: karmadaMetricsAdapter
    root: spec.components
    tolerations: spec.components.karmadaMetricsAdapter.tolerations
    nodeAffinity: spec.components.karmadaMetricsAdapter.affinity.nodeAffinity
    defaults: {tolerations: [node-role.kubernetes.io/master]}
  # The last two run only if their mapping is there.
  - name: karmadaDescheduler
    root: spec.components.karmadaDescheduler
    tolerations: spec.components.karmadaDescheduler.tolerations
    nodeAffinity: spec.components.karmadaDescheduler.affinity.nodeAffinity
    defaults: {tolerations: [node-role.kubernetes.io/master]}
  - name: karmadaSearch
    root: spec.components.karmadaSearch
    tolerations: spec.components.karmadaSearch.tolerations
    nodeAffinity: spec.components.karmadaSearch.affinity.nodeAffinity

# These choose member clusters, not nodes.
- {group: policy.karmada.io, kind: PropagationPolicy, source: "karmada-io/karmada, the CRD"}
- {group: policy.karmada.io, kind: ClusterPropagationPolicy, source: "karmada-io/karmada, the CRD"}
# These hold a copy of a workload's placement, for choosing its clusters.
- {group: work.karmada.io, kind: ResourceBinding, source: "karmada-io/karmada, the CRD"}
- {group: work.karmada.io, kind: ClusterResourceBinding, source: "karmada-io/karmada, the CRD"}
