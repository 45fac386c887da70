- group: databases.spotahome.com
  kind: RedisFailover
  source: spotahome/redis-operator, the CRD, service/generator.go and bootstrapping.go
  components:
  - name: redis
    podFields: spec.redis
    replaces:
    - path: spec.redis.affinity
      what: the anti-affinity that spreads the pods over nodes
  # With a bootstrap node, sentinels run only if it allows them.
  - name: sentinel
    when: ["!spec.bootstrapNode"]
    podFields: spec.sentinel
    replaces:
    - path: spec.sentinel.affinity
      what: the anti-affinity that spreads the pods over nodes
  - name: sentinel
    when: [spec.bootstrapNode.allowSentinels]
    podFields: spec.sentinel
    replaces:
    - path: spec.sentinel.affinity
      what: the anti-affinity that spreads the pods over nodes
