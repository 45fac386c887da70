# affinity.advanced displaces the required anti-affinity, which is there unless antiAffinityTopologyKey is none.
- group: pxc.percona.com
  kind: PerconaXtraDBCluster
  source: percona/percona-xtradb-cluster-operator, the CRD, pxc_types.go and pkg/pxc
  components:
  # Restore jobs use these fields too.
  - name: pxc
    root: spec.pxc
    when: [spec.pxc.affinity.antiAffinityTopologyKey!=none]
    tolerations: spec.pxc.tolerations
    nodeSelector: spec.pxc.nodeSelector
    nodeAffinity: spec.pxc.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.pxc.affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  - name: pxc
    root: spec.pxc
    when: [spec.pxc.affinity.antiAffinityTopologyKey=none]
    tolerations: spec.pxc.tolerations
    nodeSelector: spec.pxc.nodeSelector
    nodeAffinity: spec.pxc.affinity.advanced.nodeAffinity
  - name: haproxy
    root: spec.haproxy
    when: [spec.haproxy.enabled, spec.haproxy.affinity.antiAffinityTopologyKey!=none]
    tolerations: spec.haproxy.tolerations
    nodeSelector: spec.haproxy.nodeSelector
    nodeAffinity: spec.haproxy.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.haproxy.affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  - name: haproxy
    root: spec.haproxy
    when: [spec.haproxy.enabled, spec.haproxy.affinity.antiAffinityTopologyKey=none]
    tolerations: spec.haproxy.tolerations
    nodeSelector: spec.haproxy.nodeSelector
    nodeAffinity: spec.haproxy.affinity.advanced.nodeAffinity
  - name: proxysql
    root: spec.proxysql
    when: [spec.proxysql.enabled, spec.proxysql.affinity.antiAffinityTopologyKey!=none]
    tolerations: spec.proxysql.tolerations
    nodeSelector: spec.proxysql.nodeSelector
    nodeAffinity: spec.proxysql.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.proxysql.affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  - name: proxysql
    root: spec.proxysql
    when: [spec.proxysql.enabled, spec.proxysql.affinity.antiAffinityTopologyKey=none]
    tolerations: spec.proxysql.tolerations
    nodeSelector: spec.proxysql.nodeSelector
    nodeAffinity: spec.proxysql.affinity.advanced.nodeAffinity
  # A storage's fields place its backup jobs, the binary log collector and the pod that serves a restore.
  - name: backup
    nameFrom: spec.backup.storages.*
    podSpec: spec.backup.storages.*
