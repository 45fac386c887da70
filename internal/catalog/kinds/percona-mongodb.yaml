# affinity.advanced displaces the required anti-affinity, which is there unless antiAffinityTopologyKey is none.
- group: psmdb.percona.com
  kind: PerconaServerMongoDB
  source: percona/percona-server-mongodb-operator, the CRD, psmdb_defaults.go, pkg/psmdb and the controller
  components:
  - name: replset
    nameFrom: spec.replsets[].name
    root: spec.replsets[]
    when: ["spec.replsets[].affinity.antiAffinityTopologyKey!=none"]
    tolerations: spec.replsets[].tolerations
    nodeSelector: spec.replsets[].nodeSelector
    nodeAffinity: spec.replsets[].affinity.advanced.nodeAffinity
    replaces:
    - path: spec.replsets[].affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  - name: replset
    nameFrom: spec.replsets[].name
    root: spec.replsets[]
    when: ["spec.replsets[].affinity.antiAffinityTopologyKey=none"]
    tolerations: spec.replsets[].tolerations
    nodeSelector: spec.replsets[].nodeSelector
    nodeAffinity: spec.replsets[].affinity.advanced.nodeAffinity
  # The next three inherit nothing from their replica set.
  - name: arbiter
    root: spec.replsets[].arbiter
    when: ["spec.replsets[].arbiter.enabled", "spec.replsets[].arbiter.affinity.antiAffinityTopologyKey!=none"]
    tolerations: spec.replsets[].arbiter.tolerations
    nodeSelector: spec.replsets[].arbiter.nodeSelector
    nodeAffinity: spec.replsets[].arbiter.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.replsets[].arbiter.affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  - name: arbiter
    root: spec.replsets[].arbiter
    when: ["spec.replsets[].arbiter.enabled", "spec.replsets[].arbiter.affinity.antiAffinityTopologyKey=none"]
    tolerations: spec.replsets[].arbiter.tolerations
    nodeSelector: spec.replsets[].arbiter.nodeSelector
    nodeAffinity: spec.replsets[].arbiter.affinity.advanced.nodeAffinity
  - name: nonvoting
    root: spec.replsets[].nonvoting
    when: ["spec.replsets[].nonvoting.enabled", "spec.replsets[].nonvoting.affinity.antiAffinityTopologyKey!=none"]
    tolerations: spec.replsets[].nonvoting.tolerations
    nodeSelector: spec.replsets[].nonvoting.nodeSelector
    nodeAffinity: spec.replsets[].nonvoting.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.replsets[].nonvoting.affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  - name: nonvoting
    root: spec.replsets[].nonvoting
    when: ["spec.replsets[].nonvoting.enabled", "spec.replsets[].nonvoting.affinity.antiAffinityTopologyKey=none"]
    tolerations: spec.replsets[].nonvoting.tolerations
    nodeSelector: spec.replsets[].nonvoting.nodeSelector
    nodeAffinity: spec.replsets[].nonvoting.affinity.advanced.nodeAffinity
  - name: hidden
    root: spec.replsets[].hidden
    when: ["spec.replsets[].hidden.enabled", "spec.replsets[].hidden.affinity.antiAffinityTopologyKey!=none"]
    tolerations: spec.replsets[].hidden.tolerations
    nodeSelector: spec.replsets[].hidden.nodeSelector
    nodeAffinity: spec.replsets[].hidden.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.replsets[].hidden.affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  - name: hidden
    root: spec.replsets[].hidden
    when: ["spec.replsets[].hidden.enabled", "spec.replsets[].hidden.affinity.antiAffinityTopologyKey=none"]
    tolerations: spec.replsets[].hidden.tolerations
    nodeSelector: spec.replsets[].hidden.nodeSelector
    nodeAffinity: spec.replsets[].hidden.affinity.advanced.nodeAffinity
  # Config servers never have an arbiter.
  - name: configsvrReplSet
    root: spec.sharding.configsvrReplSet
    when: [spec.sharding.enabled, spec.sharding.configsvrReplSet.affinity.antiAffinityTopologyKey!=none]
    tolerations: spec.sharding.configsvrReplSet.tolerations
    nodeSelector: spec.sharding.configsvrReplSet.nodeSelector
    nodeAffinity: spec.sharding.configsvrReplSet.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.sharding.configsvrReplSet.affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  - name: configsvrReplSet
    root: spec.sharding.configsvrReplSet
    when: [spec.sharding.enabled, spec.sharding.configsvrReplSet.affinity.antiAffinityTopologyKey=none]
    tolerations: spec.sharding.configsvrReplSet.tolerations
    nodeSelector: spec.sharding.configsvrReplSet.nodeSelector
    nodeAffinity: spec.sharding.configsvrReplSet.affinity.advanced.nodeAffinity
  - name: configsvrNonvoting
    root: spec.sharding.configsvrReplSet.nonvoting
    when:
    - spec.sharding.enabled
    - spec.sharding.configsvrReplSet.nonvoting.enabled
    - spec.sharding.configsvrReplSet.nonvoting.affinity.antiAffinityTopologyKey!=none
    tolerations: spec.sharding.configsvrReplSet.nonvoting.tolerations
    nodeSelector: spec.sharding.configsvrReplSet.nonvoting.nodeSelector
    nodeAffinity: spec.sharding.configsvrReplSet.nonvoting.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.sharding.configsvrReplSet.nonvoting.affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  - name: configsvrNonvoting
    root: spec.sharding.configsvrReplSet.nonvoting
    when:
    - spec.sharding.enabled
    - spec.sharding.configsvrReplSet.nonvoting.enabled
    - spec.sharding.configsvrReplSet.nonvoting.affinity.antiAffinityTopologyKey=none
    tolerations: spec.sharding.configsvrReplSet.nonvoting.tolerations
    nodeSelector: spec.sharding.configsvrReplSet.nonvoting.nodeSelector
    nodeAffinity: spec.sharding.configsvrReplSet.nonvoting.affinity.advanced.nodeAffinity
  - name: configsvrHidden
    root: spec.sharding.configsvrReplSet.hidden
    when:
    - spec.sharding.enabled
    - spec.sharding.configsvrReplSet.hidden.enabled
    - spec.sharding.configsvrReplSet.hidden.affinity.antiAffinityTopologyKey!=none
    tolerations: spec.sharding.configsvrReplSet.hidden.tolerations
    nodeSelector: spec.sharding.configsvrReplSet.hidden.nodeSelector
    nodeAffinity: spec.sharding.configsvrReplSet.hidden.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.sharding.configsvrReplSet.hidden.affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  - name: configsvrHidden
    root: spec.sharding.configsvrReplSet.hidden
    when:
    - spec.sharding.enabled
    - spec.sharding.configsvrReplSet.hidden.enabled
    - spec.sharding.configsvrReplSet.hidden.affinity.antiAffinityTopologyKey=none
    tolerations: spec.sharding.configsvrReplSet.hidden.tolerations
    nodeSelector: spec.sharding.configsvrReplSet.hidden.nodeSelector
    nodeAffinity: spec.sharding.configsvrReplSet.hidden.affinity.advanced.nodeAffinity
  - name: mongos
    root: spec.sharding.mongos
    when: [spec.sharding.enabled, spec.sharding.mongos.affinity.antiAffinityTopologyKey!=none]
    tolerations: spec.sharding.mongos.tolerations
    nodeSelector: spec.sharding.mongos.nodeSelector
    nodeAffinity: spec.sharding.mongos.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.sharding.mongos.affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  - name: mongos
    root: spec.sharding.mongos
    when: [spec.sharding.enabled, spec.sharding.mongos.affinity.antiAffinityTopologyKey=none]
    tolerations: spec.sharding.mongos.tolerations
    nodeSelector: spec.sharding.mongos.nodeSelector
    nodeAffinity: spec.sharding.mongos.affinity.advanced.nodeAffinity
  # Search has no anti-affinity unless it is given a key.
  - name: search
    root: spec.search
    when: [spec.search.enabled, "!spec.search.affinity.antiAffinityTopologyKey"]
    tolerations: spec.search.tolerations
    nodeSelector: spec.search.nodeSelector
    nodeAffinity: spec.search.affinity.advanced.nodeAffinity
  - name: search
    root: spec.search
    when: [spec.search.enabled, spec.search.affinity.antiAffinityTopologyKey=none]
    tolerations: spec.search.tolerations
    nodeSelector: spec.search.nodeSelector
    nodeAffinity: spec.search.affinity.advanced.nodeAffinity
  - name: search
    root: spec.search
    when:
    - spec.search.enabled
    - spec.search.affinity.antiAffinityTopologyKey
    - spec.search.affinity.antiAffinityTopologyKey!=none
    tolerations: spec.search.tolerations
    nodeSelector: spec.search.nodeSelector
    nodeAffinity: spec.search.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.search.affinity.advanced
      what: the anti-affinity that spreads the pods over nodes
  # A replica set's own search affinity replaces the shared one whole.
  - name: replsetSearch
    root: spec.replsets[].search
    when: [spec.search.enabled, "!spec.replsets[].search.affinity"]
    tolerations: spec.replsets[].search.tolerations
    nodeSelector: spec.replsets[].search.nodeSelector
    nodeAffinity: spec.replsets[].search.affinity.advanced.nodeAffinity
    inherits:
      tolerations: spec.search.tolerations
      nodeSelector: spec.search.nodeSelector
      nodeAffinity: spec.search.affinity.advanced.nodeAffinity
    replaces:
    - path: spec.replsets[].search.affinity
      what: any pod affinity or anti-affinity in spec.search.affinity
  - name: replsetSearch
    root: spec.replsets[].search
    when: [spec.search.enabled, "spec.replsets[].search.affinity"]
    tolerations: spec.replsets[].search.tolerations
    nodeSelector: spec.replsets[].search.nodeSelector
    nodeAffinity: spec.replsets[].search.affinity.advanced.nodeAffinity
    inherits: {tolerations: spec.search.tolerations, nodeSelector: spec.search.nodeSelector}
    replaces:
    - path: spec.replsets[].search.affinity.advanced
      what: any anti-affinity that antiAffinityTopologyKey asks for
