- group: minio.min.io
  kind: Tenant
  versions: [v2]
  source: minio/operator, the CRD and pkg/resources/statefulsets
  components:
  - name: pool
    nameFrom: spec.pools[].name
    podSpec: spec.pools[]
  - name: kes
    podSpec: spec.kes
