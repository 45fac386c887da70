- group: acid.zalan.do
  kind: postgresql
  source: zalando/postgres-operator, the CRD, pkg/cluster/k8sres.go and connection_pooler.go
  components:
  # The connection poolers use these fields too. Any toleration here replaces the one in the operator's configuration.
  - name: postgresql
    tolerations: spec.tolerations
    nodeAffinity: spec.nodeAffinity
    hides: [tolerations]
  # The backup job gets the tolerations, but not the affinity.
  - name: logicalBackup
    when: [spec.enableLogicalBackup]
    inherits: {tolerations: spec.tolerations}
