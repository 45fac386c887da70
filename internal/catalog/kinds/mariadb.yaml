- group: k8s.mariadb.com
  kind: MariaDB
  source: >-
    mariadb-operator/mariadb-operator, the CRD, api/v1alpha1 (also at 25.10.2), pkg/builder and internal/controller
  components:
  # The Galera jobs and those that restore a physical backup use these fields too, or run on a server's node. The
  # latter ignore the placement in any restoreJob.
  - name: mariadb
    podFields: spec
  - name: exporter
    root: spec.metrics
    when: [spec.metrics.enabled]
    podFields: spec.metrics.exporter
  # A logical restore inherits no affinity. The webhook refuses a restoreJob beside volumeSnapshotRef.
  - name: restoreJob
    root: spec.bootstrapFrom
    when:
    - "!spec.bootstrapFrom.pointInTimeRecoveryRef"
    - "!spec.bootstrapFrom.volumeSnapshotRef"
    - spec.bootstrapFrom.backupContentType!=Physical
    - spec.bootstrapFrom.backupRef.kind!=PhysicalBackup
    podFields: spec.bootstrapFrom.restoreJob
    inherits: {tolerations: spec.tolerations, nodeSelector: spec.nodeSelector}
  # The job that replays binary logs inherits nothing.
  - name: restoreJob
    root: spec.bootstrapFrom
    when: [spec.bootstrapFrom.pointInTimeRecoveryRef]
    podFields: spec.bootstrapFrom.restoreJob
  # Only older operators have spec.maxScale.
  - name: maxScale
    when: [spec.maxScale.enabled]
    opaque: true
    remedy: Use a MaxScale resource and spec.maxScaleRef instead of spec.maxScale.
