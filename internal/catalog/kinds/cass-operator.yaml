# The operator discards the pod template's tolerations. It ORs the required affinity of the template, of a rack and of
# nodeAffinityLabels, so a requirement written to one of them could let the pods onto more nodes.
- group: cassandra.datastax.com
  kind: CassandraDatacenter
  source: k8ssandra/cass-operator, the CRD, construct_podtemplatespec.go and construct_statefulset.go
  components:
  - name: cassandra
    when: ["!spec.podTemplateSpec.spec.nodeSelector"]
    tolerations: spec.tolerations
    nodeSelector: spec.nodeSelector
    opaque: true
    remedy: Use a node selector, or edit nodeAffinityLabels by hand.
  # The template's selector counts only while spec.nodeSelector is empty.
  - name: cassandra
    when: [spec.podTemplateSpec.spec.nodeSelector, "!spec.nodeSelector"]
    tolerations: spec.tolerations
    nodeSelector: spec.podTemplateSpec.spec.nodeSelector
    opaque: true
    remedy: Use a node selector, or edit nodeAffinityLabels by hand.
  - name: cassandra
    when: [spec.podTemplateSpec.spec.nodeSelector, spec.nodeSelector]
    tolerations: spec.tolerations
    nodeSelector: spec.nodeSelector
    inherits: {nodeSelector: spec.podTemplateSpec.spec.nodeSelector}
    opaque: true
    remedy: Use a node selector, or edit nodeAffinityLabels by hand.
