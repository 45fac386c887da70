# No part has a node selector.
- group: postgres-operator.crunchydata.com
  kind: PostgresCluster
  source: CrunchyData/postgres-operator, the CRD and internal/controller/postgrescluster
  components:
  - name: instances
    nameFrom: spec.instances[].name
    root: spec.instances[]
    tolerations: spec.instances[].tolerations
    nodeAffinity: spec.instances[].affinity.nodeAffinity
  - name: pgBouncer
    root: spec.proxy.pgBouncer
    tolerations: spec.proxy.pgBouncer.tolerations
    nodeAffinity: spec.proxy.pgBouncer.affinity.nodeAffinity
  - name: pgAdmin
    root: spec.userInterface.pgAdmin
    tolerations: spec.userInterface.pgAdmin.tolerations
    nodeAffinity: spec.userInterface.pgAdmin.affinity.nodeAffinity
  # A repository on a volume starts this pod. The repoHost mapping does not.
  - name: repoHost
    root: spec.backups.pgbackrest
    tolerations: spec.backups.pgbackrest.repoHost.tolerations
    nodeAffinity: spec.backups.pgbackrest.repoHost.affinity.nodeAffinity
  - name: jobs
    root: spec.backups.pgbackrest
    tolerations: spec.backups.pgbackrest.jobs.tolerations
    nodeAffinity: spec.backups.pgbackrest.jobs.affinity.nodeAffinity
  - name: restore
    root: spec.backups.pgbackrest.restore
    when: [spec.backups.pgbackrest.restore.enabled]
    tolerations: spec.backups.pgbackrest.restore.tolerations
    nodeAffinity: spec.backups.pgbackrest.restore.affinity.nodeAffinity
  - name: dataSource
    root: spec.dataSource.postgresCluster
    tolerations: spec.dataSource.postgresCluster.tolerations
    nodeAffinity: spec.dataSource.postgresCluster.affinity.nodeAffinity
  - name: dataSource
    root: spec.dataSource.pgbackrest
    when: ["!spec.dataSource.postgresCluster"]
    tolerations: spec.dataSource.pgbackrest.tolerations
    nodeAffinity: spec.dataSource.pgbackrest.affinity.nodeAffinity
  # The job that fills the volume for snapshots has no placement, nor have those that move a directory.
  - name: snapshots
    when: [spec.backups.snapshots]
  - name: pgDataVolume
    when: [spec.dataSource.volumes.pgDataVolume.directory]
  - name: pgWALVolume
    when: [spec.dataSource.volumes.pgWALVolume.directory]
  - name: pgBackRestVolume
    when: [spec.dataSource.volumes.pgBackRestVolume.directory]
