- group: falcon.crowdstrike.com
  kind: FalconNodeSensor
  clusterScoped: true
  source: CrowdStrike/falcon-operator, the CRD, assets/daemonset.go and the node sensor's controller
  components:
  - name: node
    perNode: true
    tolerations: spec.node.tolerations
    nodeAffinity: spec.node.nodeAffinity
    defaults:
      tolerations:
      - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      - {key: node-role.kubernetes.io/infra, operator: Exists, effect: NoSchedule}
    always: {nodeSelector: {kubernetes.io/os: linux}}
