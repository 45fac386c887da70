- group: operator.victoriametrics.com
  kind: VMAgent
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vmagent
  components:
  - {name: vmagent, when: ["!spec.daemonSetMode"], podFields: spec}
  - {name: vmagent, when: [spec.daemonSetMode], perNode: true, podFields: spec}
- group: operator.victoriametrics.com
  kind: VLAgent
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vlagent
  components:
  - {name: vlagent, when: ["!spec.k8sCollector.enabled"], podFields: spec}
  - {name: vlagent, when: [spec.k8sCollector.enabled], perNode: true, podFields: spec}

- group: operator.victoriametrics.com
  kind: VMSingle
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vmsingle
  components: [{name: vmsingle, podFields: spec}]
- group: operator.victoriametrics.com
  kind: VMAlert
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vmalert
  components: [{name: vmalert, podFields: spec}]
- group: operator.victoriametrics.com
  kind: VMAlertmanager
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vmalertmanager
  components: [{name: vmalertmanager, podFields: spec}]
- group: operator.victoriametrics.com
  kind: VMAuth
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vmauth
  components: [{name: vmauth, podFields: spec}]
- group: operator.victoriametrics.com
  kind: VMAnomaly
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vmanomaly
  components: [{name: vmanomaly, podFields: spec}]
- group: operator.victoriametrics.com
  kind: VLSingle
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vlsingle
  components: [{name: vlsingle, podFields: spec}]
- group: operator.victoriametrics.com
  kind: VTSingle
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vtsingle
  components: [{name: vtsingle, podFields: spec}]

# Each part of a cluster runs only if its mapping is present. The load balancer's spec is free-form in the CRD.
- group: operator.victoriametrics.com
  kind: VMCluster
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vmcluster
  components:
  - {name: vmstorage, podSpec: spec.vmstorage}
  - {name: vmselect, podSpec: spec.vmselect}
  - {name: vminsert, podSpec: spec.vminsert}
  - name: requestsLoadBalancer
    when: [spec.requestsLoadBalancer.enabled]
    podFields: spec.requestsLoadBalancer.spec
- group: operator.victoriametrics.com
  kind: VLCluster
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vlcluster
  components:
  - {name: vlstorage, podSpec: spec.vlstorage}
  - {name: vlselect, podSpec: spec.vlselect}
  - {name: vlinsert, podSpec: spec.vlinsert}
  - name: requestsLoadBalancer
    when: [spec.requestsLoadBalancer.enabled, spec.vlstorage]
    podFields: spec.requestsLoadBalancer.spec
- group: operator.victoriametrics.com
  kind: VTCluster
  source: VictoriaMetrics/operator, the CRD, factory/build/podtemplate.go and factory/vtcluster
  components:
  - {name: storage, podSpec: spec.storage}
  - {name: select, podSpec: spec.select}
  - {name: insert, podSpec: spec.insert}
  - name: requestsLoadBalancer
    when: [spec.requestsLoadBalancer.enabled, spec.storage]
    podFields: spec.requestsLoadBalancer.spec
