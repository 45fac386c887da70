# The override is patched over the pod, so a field that it has is edited there. Only the override has a selector, and
# it cannot be created, because the schema wants containers in it.
- group: rabbitmq.com
  kind: RabbitmqCluster
  source: rabbitmq/cluster-operator, the CRD, internal/resource/statefulset.go and the webhook
  components:
  - name: rabbitmq
    when: ["!spec.override.statefulSet.spec.template.spec"]
    tolerations: spec.tolerations
    nodeAffinity: spec.affinity.nodeAffinity
  - name: rabbitmq
    root: spec.override.statefulSet.spec.template.spec
    when:
    - "!spec.override.statefulSet.spec.template.spec.tolerations"
    - "!spec.override.statefulSet.spec.template.spec.affinity.nodeAffinity"
    tolerations: spec.tolerations
    nodeSelector: spec.override.statefulSet.spec.template.spec.nodeSelector
    nodeAffinity: spec.affinity.nodeAffinity
  - name: rabbitmq
    root: spec.override.statefulSet.spec.template.spec
    when:
    - "!spec.override.statefulSet.spec.template.spec.tolerations"
    - spec.override.statefulSet.spec.template.spec.affinity.nodeAffinity
    - "!spec.affinity.nodeAffinity"
    tolerations: spec.tolerations
    nodeSelector: spec.override.statefulSet.spec.template.spec.nodeSelector
    nodeAffinity: spec.override.statefulSet.spec.template.spec.affinity.nodeAffinity
  # Two node affinities are merged key by key, so neither is the whole of it.
  - name: rabbitmq
    root: spec.override.statefulSet.spec.template.spec
    when:
    - "!spec.override.statefulSet.spec.template.spec.tolerations"
    - spec.override.statefulSet.spec.template.spec.affinity.nodeAffinity
    - spec.affinity.nodeAffinity
    tolerations: spec.tolerations
    nodeSelector: spec.override.statefulSet.spec.template.spec.nodeSelector
    opaque: true
    remedy: Keep the node affinity in spec.affinity or in the override, not in both.
  # The override's tolerations replace spec.tolerations.
  - name: rabbitmq
    root: spec.override.statefulSet.spec.template.spec
    when:
    - spec.override.statefulSet.spec.template.spec.tolerations
    - "!spec.override.statefulSet.spec.template.spec.affinity.nodeAffinity"
    tolerations: spec.override.statefulSet.spec.template.spec.tolerations
    nodeSelector: spec.override.statefulSet.spec.template.spec.nodeSelector
    nodeAffinity: spec.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations}
  - name: rabbitmq
    root: spec.override.statefulSet.spec.template.spec
    when:
    - spec.override.statefulSet.spec.template.spec.tolerations
    - spec.override.statefulSet.spec.template.spec.affinity.nodeAffinity
    - "!spec.affinity.nodeAffinity"
    tolerations: spec.override.statefulSet.spec.template.spec.tolerations
    nodeSelector: spec.override.statefulSet.spec.template.spec.nodeSelector
    nodeAffinity: spec.override.statefulSet.spec.template.spec.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations}
  - name: rabbitmq
    root: spec.override.statefulSet.spec.template.spec
    when:
    - spec.override.statefulSet.spec.template.spec.tolerations
    - spec.override.statefulSet.spec.template.spec.affinity.nodeAffinity
    - spec.affinity.nodeAffinity
    tolerations: spec.override.statefulSet.spec.template.spec.tolerations
    nodeSelector: spec.override.statefulSet.spec.template.spec.nodeSelector
    inherits: {tolerations: spec.tolerations}
    opaque: true
    remedy: Keep the node affinity in spec.affinity or in the override, not in both.
