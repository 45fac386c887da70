# A part's own affinity replaces the cluster's whole, even if it has no node affinity. So each part is listed three
# times: with its own affinity, with none at all, and with the cluster's.
- group: pingcap.com
  kind: TidbCluster
  source: pingcap/tidb-operator at release-1.x, the CRD, component_spec.go and pkg/manager/member
  components:
  - name: cluster
    podFields: spec
  # Discovery runs without its mapping.
  - name: discovery
    when: [spec.discovery.affinity]
    podFields: spec.discovery
    inherits: {tolerations: spec.tolerations, nodeSelector: spec.nodeSelector}
    merges: [nodeSelector]
  - name: discovery
    when: ["!spec.discovery.affinity", "!spec.affinity"]
    podFields: spec.discovery
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
  - name: discovery
    when: ["!spec.discovery.affinity", spec.affinity]
    podFields: spec.discovery
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
    replaces:
    - path: spec.discovery.affinity
      what: any pod affinity or anti-affinity in spec.affinity
  - name: pd
    when: [spec.pd.affinity]
    podSpec: spec.pd
    inherits: {tolerations: spec.tolerations, nodeSelector: spec.nodeSelector}
    merges: [nodeSelector]
  - name: pd
    when: ["!spec.pd.affinity", "!spec.affinity"]
    podSpec: spec.pd
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
  - name: pd
    when: ["!spec.pd.affinity", spec.affinity]
    podSpec: spec.pd
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
    replaces:
    - path: spec.pd.affinity
      what: any pod affinity or anti-affinity in spec.affinity
  - name: pdms
    nameFrom: spec.pdms[].name
    when: [spec.pd.mode=ms, "spec.pdms[].affinity"]
    podSpec: spec.pdms[]
    inherits: {tolerations: spec.tolerations, nodeSelector: spec.nodeSelector}
    merges: [nodeSelector]
  - name: pdms
    nameFrom: spec.pdms[].name
    when: [spec.pd.mode=ms, "!spec.pdms[].affinity", "!spec.affinity"]
    podSpec: spec.pdms[]
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
  - name: pdms
    nameFrom: spec.pdms[].name
    when: [spec.pd.mode=ms, "!spec.pdms[].affinity", spec.affinity]
    podSpec: spec.pdms[]
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
    replaces:
    - path: spec.pdms[].affinity
      what: any pod affinity or anti-affinity in spec.affinity
  - name: tidb
    when: [spec.tidb.affinity]
    podSpec: spec.tidb
    inherits: {tolerations: spec.tolerations, nodeSelector: spec.nodeSelector}
    merges: [nodeSelector]
  - name: tidb
    when: ["!spec.tidb.affinity", "!spec.affinity"]
    podSpec: spec.tidb
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
  - name: tidb
    when: ["!spec.tidb.affinity", spec.affinity]
    podSpec: spec.tidb
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
    replaces:
    - path: spec.tidb.affinity
      what: any pod affinity or anti-affinity in spec.affinity
  - name: tikv
    when: [spec.tikv.affinity]
    podSpec: spec.tikv
    inherits: {tolerations: spec.tolerations, nodeSelector: spec.nodeSelector}
    merges: [nodeSelector]
  - name: tikv
    when: ["!spec.tikv.affinity", "!spec.affinity"]
    podSpec: spec.tikv
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
  - name: tikv
    when: ["!spec.tikv.affinity", spec.affinity]
    podSpec: spec.tikv
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
    replaces:
    - path: spec.tikv.affinity
      what: any pod affinity or anti-affinity in spec.affinity
  - name: tiflash
    when: [spec.tiflash.affinity]
    podSpec: spec.tiflash
    inherits: {tolerations: spec.tolerations, nodeSelector: spec.nodeSelector}
    merges: [nodeSelector]
  - name: tiflash
    when: ["!spec.tiflash.affinity", "!spec.affinity"]
    podSpec: spec.tiflash
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
  - name: tiflash
    when: ["!spec.tiflash.affinity", spec.affinity]
    podSpec: spec.tiflash
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
    replaces:
    - path: spec.tiflash.affinity
      what: any pod affinity or anti-affinity in spec.affinity
  - name: ticdc
    when: [spec.ticdc.affinity]
    podSpec: spec.ticdc
    inherits: {tolerations: spec.tolerations, nodeSelector: spec.nodeSelector}
    merges: [nodeSelector]
  - name: ticdc
    when: ["!spec.ticdc.affinity", "!spec.affinity"]
    podSpec: spec.ticdc
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
  - name: ticdc
    when: ["!spec.ticdc.affinity", spec.affinity]
    podSpec: spec.ticdc
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
    replaces:
    - path: spec.ticdc.affinity
      what: any pod affinity or anti-affinity in spec.affinity
  - name: tiproxy
    when: [spec.tiproxy.affinity]
    podSpec: spec.tiproxy
    inherits: {tolerations: spec.tolerations, nodeSelector: spec.nodeSelector}
    merges: [nodeSelector]
  - name: tiproxy
    when: ["!spec.tiproxy.affinity", "!spec.affinity"]
    podSpec: spec.tiproxy
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
  - name: tiproxy
    when: ["!spec.tiproxy.affinity", spec.affinity]
    podSpec: spec.tiproxy
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
    replaces:
    - path: spec.tiproxy.affinity
      what: any pod affinity or anti-affinity in spec.affinity
  - name: pump
    when: [spec.pump.affinity]
    podSpec: spec.pump
    inherits: {tolerations: spec.tolerations, nodeSelector: spec.nodeSelector}
    merges: [nodeSelector]
  - name: pump
    when: ["!spec.pump.affinity", "!spec.affinity"]
    podSpec: spec.pump
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
  - name: pump
    when: ["!spec.pump.affinity", spec.affinity]
    podSpec: spec.pump
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
    merges: [nodeSelector]
    replaces:
    - path: spec.pump.affinity
      what: any pod affinity or anti-affinity in spec.affinity
