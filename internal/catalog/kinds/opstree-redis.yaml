- group: redis.redis.opstreelabs.in
  kind: Redis
  source: OT-CONTAINER-KIT/redis-operator, the CRD and internal/k8sutils, also at 0.15.1
  components:
  - name: redis
    podFields: spec

# Leaders and followers run whether or not their mappings are there.
- group: redis.redis.opstreelabs.in
  kind: RedisCluster
  source: OT-CONTAINER-KIT/redis-operator, the CRD and internal/k8sutils, also at 0.15.1
  components:
  - name: redisLeader
    podFields: spec.redisLeader
  - name: redisFollower
    podFields: spec.redisFollower

- group: redis.redis.opstreelabs.in
  kind: RedisReplication
  versions: [v1beta1]
  source: OT-CONTAINER-KIT/redis-operator, the CRD and k8sutils at 0.15.1
  components:
  - name: redis
    podFields: spec

- group: redis.redis.opstreelabs.in
  kind: RedisReplication
  versions: [v1beta2]
  source: OT-CONTAINER-KIT/redis-operator, the CRD, internal/k8sutils and redisreplication_sentinel.go
  components:
  - name: redis
    podFields: spec
  - name: sentinel
    when: [spec.sentinel.size!=0]
    podSpec: spec.sentinel
