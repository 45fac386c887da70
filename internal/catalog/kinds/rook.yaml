# Rook has no node selectors.
- group: ceph.rook.io
  kind: CephCluster
  source: rook/rook, the CRD, ceph.rook.io/v1/placement.go and operator/ceph/cluster
  components:
  # Rook adds a daemon's tolerations to those of all, so a daemon cannot opt out of one.
  # The affinity of mon and mgr replaces that of all; an OSD's is ANDed with it.
  # Even with onlyApplyOSDPlacement, all chooses the hosts that get OSDs, so it is as bound to nodes as they are.
  - name: all
    nodeBound: true
    when: ["!spec.external.enable"]
    tolerations: spec.placement.all.tolerations
    nodeAffinity: spec.placement.all.nodeAffinity
  - name: all
    when: [spec.external.enable]
    tolerations: spec.placement.all.tolerations
    nodeAffinity: spec.placement.all.nodeAffinity
  - name: mon
    when: ["!spec.external.enable"]
    tolerations: spec.placement.mon.tolerations
    nodeAffinity: spec.placement.mon.nodeAffinity
    inherits: {tolerations: spec.placement.all.tolerations, nodeAffinity: spec.placement.all.nodeAffinity}
    merges: [tolerations]
  - name: mgr
    when: ["!spec.external.enable"]
    tolerations: spec.placement.mgr.tolerations
    nodeAffinity: spec.placement.mgr.nodeAffinity
    inherits: {tolerations: spec.placement.all.tolerations, nodeAffinity: spec.placement.all.nodeAffinity}
    merges: [tolerations]
  # An arbiter with any placement of its own gets nothing from all or mon.
  - name: arbiter
    root: spec.placement.arbiter
    tolerations: spec.placement.arbiter.tolerations
    nodeAffinity: spec.placement.arbiter.nodeAffinity
  - name: cleanup
    nodeBound: true
    root: spec.placement.cleanup
    tolerations: spec.placement.cleanup.tolerations
    inherits: {tolerations: spec.placement.all.tolerations}
    merges: [tolerations]
    opaque: true
  # OSDs are tied to their disks, so fit cannot judge them. A preparePlacement replaces its set's placement.
  - name: osd
    nodeBound: true
    when: ["!spec.external.enable", "!spec.storage.onlyApplyOSDPlacement"]
    tolerations: spec.placement.osd.tolerations
    nodeAffinity: spec.placement.osd.nodeAffinity
    inherits: {tolerations: spec.placement.all.tolerations, nodeAffinity: spec.placement.all.nodeAffinity}
    merges: [tolerations, nodeAffinity]
    opaque: true
  - name: prepareosd
    nodeBound: true
    when: ["!spec.external.enable", "!spec.storage.onlyApplyOSDPlacement"]
    tolerations: spec.placement.prepareosd.tolerations
    nodeAffinity: spec.placement.prepareosd.nodeAffinity
    inherits: {tolerations: spec.placement.all.tolerations, nodeAffinity: spec.placement.all.nodeAffinity}
    merges: [tolerations, nodeAffinity]
    opaque: true
  - name: osd
    nameFrom: spec.storage.storageClassDeviceSets[].name
    nodeBound: true
    when: ["!spec.external.enable", "!spec.storage.onlyApplyOSDPlacement"]
    tolerations: spec.storage.storageClassDeviceSets[].placement.tolerations
    nodeAffinity: spec.storage.storageClassDeviceSets[].placement.nodeAffinity
    inherits: {tolerations: spec.placement.all.tolerations, nodeAffinity: spec.placement.all.nodeAffinity}
    merges: [tolerations, nodeAffinity]
    opaque: true
  - name: prepareosd
    nameFrom: spec.storage.storageClassDeviceSets[].name
    nodeBound: true
    root: spec.storage.storageClassDeviceSets[].preparePlacement
    when: ["!spec.external.enable", "!spec.storage.onlyApplyOSDPlacement"]
    tolerations: spec.storage.storageClassDeviceSets[].preparePlacement.tolerations
    nodeAffinity: spec.storage.storageClassDeviceSets[].preparePlacement.nodeAffinity
    inherits: {tolerations: spec.placement.all.tolerations, nodeAffinity: spec.placement.all.nodeAffinity}
    merges: [tolerations, nodeAffinity]
    opaque: true
  # The same four, where onlyApplyOSDPlacement cuts them off from all.
  - name: osd
    nodeBound: true
    when: ["!spec.external.enable", spec.storage.onlyApplyOSDPlacement]
    tolerations: spec.placement.osd.tolerations
    nodeAffinity: spec.placement.osd.nodeAffinity
    opaque: true
  - name: prepareosd
    nodeBound: true
    when: ["!spec.external.enable", spec.storage.onlyApplyOSDPlacement]
    tolerations: spec.placement.prepareosd.tolerations
    nodeAffinity: spec.placement.prepareosd.nodeAffinity
    opaque: true
  - name: osd
    nameFrom: spec.storage.storageClassDeviceSets[].name
    nodeBound: true
    when: ["!spec.external.enable", spec.storage.onlyApplyOSDPlacement]
    tolerations: spec.storage.storageClassDeviceSets[].placement.tolerations
    nodeAffinity: spec.storage.storageClassDeviceSets[].placement.nodeAffinity
    opaque: true
  - name: prepareosd
    nameFrom: spec.storage.storageClassDeviceSets[].name
    nodeBound: true
    root: spec.storage.storageClassDeviceSets[].preparePlacement
    when: ["!spec.external.enable", spec.storage.onlyApplyOSDPlacement]
    tolerations: spec.storage.storageClassDeviceSets[].preparePlacement.tolerations
    nodeAffinity: spec.storage.storageClassDeviceSets[].preparePlacement.nodeAffinity
    opaque: true

- group: ceph.rook.io
  kind: CephFilesystem
  source: rook/rook, the CRD and file/mds/spec.go
  components:
  - name: mds
    root: spec.metadataServer
    tolerations: spec.metadataServer.placement.tolerations
    nodeAffinity: spec.metadataServer.placement.nodeAffinity

- group: ceph.rook.io
  kind: CephObjectStore
  source: rook/rook, the CRD and object/spec.go
  components:
  - name: rgw
    root: spec.gateway
    when: ["!spec.gateway.externalRgwEndpoints"]
    tolerations: spec.gateway.placement.tolerations
    nodeAffinity: spec.gateway.placement.nodeAffinity

- group: ceph.rook.io
  kind: CephNFS
  source: rook/rook, the CRD and nfs/spec.go
  components:
  - name: nfs
    root: spec.server
    tolerations: spec.server.placement.tolerations
    nodeAffinity: spec.server.placement.nodeAffinity

- group: ceph.rook.io
  kind: CephRBDMirror
  source: rook/rook, the CRD and rbd/spec.go
  components:
  - name: rbdMirror
    tolerations: spec.placement.tolerations
    nodeAffinity: spec.placement.nodeAffinity

- group: ceph.rook.io
  kind: CephFilesystemMirror
  source: rook/rook, the CRD and file/mirror/spec.go
  components:
  - name: fsMirror
    tolerations: spec.placement.tolerations
    nodeAffinity: spec.placement.nodeAffinity

- group: ceph.rook.io
  kind: CephNVMeOFGateway
  source: rook/rook, the CRD and nvmeof/spec.go
  components:
  - name: gateway
    tolerations: spec.placement.tolerations
    nodeAffinity: spec.placement.nodeAffinity

- group: ceph.rook.io
  kind: CephCOSIDriver
  source: rook/rook, the CRD and object/cosi
  components:
  - name: driver
    when: [spec.deploymentStrategy, spec.deploymentStrategy!=Never]
    tolerations: spec.placement.tolerations
    nodeAffinity: spec.placement.nodeAffinity

- group: csi.ceph.io
  kind: OperatorConfig
  source: rook/rook, the CRD; ceph/ceph-csi-operator, driver_controller.go
  components:
  - name: controllerPlugin
    tolerations: spec.driverSpecDefaults.controllerPlugin.tolerations
    nodeAffinity: spec.driverSpecDefaults.controllerPlugin.affinity.nodeAffinity
  - name: nodePlugin
    perNode: true
    tolerations: spec.driverSpecDefaults.nodePlugin.tolerations
    nodeAffinity: spec.driverSpecDefaults.nodePlugin.affinity.nodeAffinity

# A Driver uses the OperatorConfig's value for each field that it leaves out. But a plugin's mapping, even an empty
# one, cuts it off from the OperatorConfig's hostNetwork, deploymentStrategy and topology, so none is created.
- group: csi.ceph.io
  kind: Driver
  source: rook/rook, the CRD; ceph/ceph-csi-operator, driver_controller.go
  components:
  - name: controllerPlugin
    root: spec.controllerPlugin
    tolerations: spec.controllerPlugin.tolerations
    nodeAffinity: spec.controllerPlugin.affinity.nodeAffinity
    hides: [tolerations, nodeAffinity]
    parent: {group: csi.ceph.io, kind: OperatorConfig, component: controllerPlugin, section: spec}
    opaque: true
  - name: controllerPlugin
    when: ["!spec.controllerPlugin"]
    tolerations: spec.controllerPlugin.tolerations
    nodeAffinity: spec.controllerPlugin.affinity.nodeAffinity
    parent: {group: csi.ceph.io, kind: OperatorConfig, component: controllerPlugin}
    remedy: If there is no OperatorConfig, add an empty spec.controllerPlugin.
  - name: nodePlugin
    perNode: true
    root: spec.nodePlugin
    tolerations: spec.nodePlugin.tolerations
    nodeAffinity: spec.nodePlugin.affinity.nodeAffinity
    hides: [tolerations, nodeAffinity]
    parent: {group: csi.ceph.io, kind: OperatorConfig, component: nodePlugin, section: spec}
    opaque: true
  - name: nodePlugin
    perNode: true
    when: ["!spec.nodePlugin"]
    tolerations: spec.nodePlugin.tolerations
    nodeAffinity: spec.nodePlugin.affinity.nodeAffinity
    parent: {group: csi.ceph.io, kind: OperatorConfig, component: nodePlugin}
    remedy: If there is no OperatorConfig, add an empty spec.nodePlugin.

# readAffinity chooses the OSD that serves a read.
- {group: csi.ceph.io, kind: CephConnection, source: "rook/rook, the CRD"}
