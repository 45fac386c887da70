- group: dragonflydb.io
  kind: Dragonfly
  source: dragonflydb/dragonfly-operator, the CRD and internal/resources/resources.go
  components:
  - name: dragonfly
    podFields: spec
