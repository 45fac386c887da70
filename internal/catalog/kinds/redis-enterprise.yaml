# The two fields reach the Redis nodes, the services rigger and the call-home client.
- group: app.redislabs.com
  kind: RedisEnterpriseCluster
  source: RedisLabs/redis-enterprise-k8s-docs, redis_enterprise_cluster_api.md; the CRD
  components:
  - name: cluster
    when:
    - "!spec.redisEnterpriseAdditionalPodSpecAttributes.tolerations"
    - "!spec.redisEnterpriseAdditionalPodSpecAttributes.nodeSelector"
    - "!spec.redisEnterpriseAdditionalPodSpecAttributes.affinity"
    tolerations: spec.podTolerations
    nodeSelector: spec.nodeSelector
  # The docs say only that the operator may override the additional attributes, so those are not edited.
  - name: cluster
    when:
    - "!spec.redisEnterpriseAdditionalPodSpecAttributes.tolerations"
    - "!spec.redisEnterpriseAdditionalPodSpecAttributes.nodeSelector"
    - spec.redisEnterpriseAdditionalPodSpecAttributes.affinity
    tolerations: spec.podTolerations
    nodeSelector: spec.nodeSelector
    opaque: true
  - name: cluster
    when:
    - "!spec.redisEnterpriseAdditionalPodSpecAttributes.tolerations"
    - spec.redisEnterpriseAdditionalPodSpecAttributes.nodeSelector
    tolerations: spec.podTolerations
    nodeSelector: spec.nodeSelector
    hides: [nodeSelector]
    opaque: true
  - name: cluster
    when:
    - spec.redisEnterpriseAdditionalPodSpecAttributes.tolerations
    - "!spec.redisEnterpriseAdditionalPodSpecAttributes.nodeSelector"
    tolerations: spec.podTolerations
    nodeSelector: spec.nodeSelector
    hides: [tolerations]
    opaque: true
  - name: cluster
    when:
    - spec.redisEnterpriseAdditionalPodSpecAttributes.tolerations
    - spec.redisEnterpriseAdditionalPodSpecAttributes.nodeSelector
    tolerations: spec.podTolerations
    nodeSelector: spec.nodeSelector
    hides: [tolerations, nodeSelector]
    opaque: true
