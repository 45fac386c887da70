# The operator ignores tolerations and affinity until its feature gates TolerationRules and AffinityRules are on,
# which the resource does not show.
- group: crdb.cockroachlabs.com
  kind: CrdbCluster
  versions: [v1alpha1]
  source: cockroachdb/cockroach-operator, the CRD, pkg/features, pkg/resource/statefulset.go and job.go
  components:
  - name: cockroachdb
    podFields: spec
    opaque: true
  # This job does not get the selector.
  - name: versionChecker
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    opaque: true
    remedy: Use node affinity, which this job follows.
