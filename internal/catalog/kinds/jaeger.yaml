# A part's tolerations are added to the shared ones, but its affinity replaces the shared one whole. So each part is
# listed three times: with an affinity of its own, with the shared one, and with neither. The collector, query and
# ingester also have a selector. While that is absent, a new one goes into the affinity that they share with the rest.
- group: jaegertracing.io
  kind: Jaeger
  source: jaegertracing/jaeger-operator, the CRD, pkg/strategy, pkg/deployment, pkg/cronjob, pkg/storage and pkg/util
  components:
  # It also stands for the storage jobs that have no mapping.
  - {name: jaeger, tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}

  - name: allInOne
    root: spec.allInOne.affinity
    when: [spec.strategy!=production, spec.strategy!=streaming]
    tolerations: spec.allInOne.tolerations
    nodeAffinity: spec.allInOne.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations}
    merges: [tolerations]
  - name: allInOne
    when: [spec.strategy!=production, spec.strategy!=streaming, "!spec.allInOne.affinity", spec.affinity]
    tolerations: spec.allInOne.tolerations
    nodeAffinity: spec.allInOne.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
    replaces: [{path: spec.allInOne.affinity, what: any pod affinity or anti-affinity in spec.affinity}]
  - name: allInOne
    when: [spec.strategy!=production, spec.strategy!=streaming, "!spec.allInOne.affinity", "!spec.affinity"]
    tolerations: spec.allInOne.tolerations
    nodeAffinity: spec.allInOne.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]

  - name: collector
    root: spec.collector.affinity
    when: [spec.strategy, spec.strategy!=allInOne, spec.strategy!=allinone, spec.strategy!=all-in-one]
    podFields: spec.collector
    inherits: {tolerations: spec.tolerations}
    merges: [tolerations]
  - name: collector
    when:
    - spec.strategy
    - spec.strategy!=allInOne
    - spec.strategy!=allinone
    - spec.strategy!=all-in-one
    - "!spec.collector.affinity"
    - spec.affinity
    - "!spec.collector.nodeSelector"
    tolerations: spec.collector.tolerations
    nodeAffinity: spec.collector.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
    replaces: [{path: spec.collector.affinity, what: any pod affinity or anti-affinity in spec.affinity}]
  - name: collector
    when:
    - spec.strategy
    - spec.strategy!=allInOne
    - spec.strategy!=allinone
    - spec.strategy!=all-in-one
    - "!spec.collector.affinity"
    - "!spec.affinity"
    - "!spec.collector.nodeSelector"
    tolerations: spec.collector.tolerations
    nodeAffinity: spec.collector.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
  - name: collector
    when:
    - spec.strategy
    - spec.strategy!=allInOne
    - spec.strategy!=allinone
    - spec.strategy!=all-in-one
    - "!spec.collector.affinity"
    - spec.collector.nodeSelector
    podFields: spec.collector
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
    replaces: [{path: spec.collector.affinity, what: any pod affinity or anti-affinity in spec.affinity}]

  - name: query
    root: spec.query.affinity
    when: [spec.strategy, spec.strategy!=allInOne, spec.strategy!=allinone, spec.strategy!=all-in-one]
    podFields: spec.query
    inherits: {tolerations: spec.tolerations}
    merges: [tolerations]
  - name: query
    when:
    - spec.strategy
    - spec.strategy!=allInOne
    - spec.strategy!=allinone
    - spec.strategy!=all-in-one
    - "!spec.query.affinity"
    - spec.affinity
    - "!spec.query.nodeSelector"
    tolerations: spec.query.tolerations
    nodeAffinity: spec.query.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
    replaces: [{path: spec.query.affinity, what: any pod affinity or anti-affinity in spec.affinity}]
  - name: query
    when:
    - spec.strategy
    - spec.strategy!=allInOne
    - spec.strategy!=allinone
    - spec.strategy!=all-in-one
    - "!spec.query.affinity"
    - "!spec.affinity"
    - "!spec.query.nodeSelector"
    tolerations: spec.query.tolerations
    nodeAffinity: spec.query.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
  - name: query
    when:
    - spec.strategy
    - spec.strategy!=allInOne
    - spec.strategy!=allinone
    - spec.strategy!=all-in-one
    - "!spec.query.affinity"
    - spec.query.nodeSelector
    podFields: spec.query
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
    replaces: [{path: spec.query.affinity, what: any pod affinity or anti-affinity in spec.affinity}]

  - name: ingester
    root: spec.ingester.affinity
    when: [spec.strategy=streaming]
    podFields: spec.ingester
    inherits: {tolerations: spec.tolerations}
    merges: [tolerations]
  - name: ingester
    when: [spec.strategy=streaming, "!spec.ingester.affinity", spec.affinity, "!spec.ingester.nodeSelector"]
    tolerations: spec.ingester.tolerations
    nodeAffinity: spec.ingester.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
    replaces: [{path: spec.ingester.affinity, what: any pod affinity or anti-affinity in spec.affinity}]
  - name: ingester
    when: [spec.strategy=streaming, "!spec.ingester.affinity", "!spec.affinity", "!spec.ingester.nodeSelector"]
    tolerations: spec.ingester.tolerations
    nodeAffinity: spec.ingester.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
  - name: ingester
    when: [spec.strategy=streaming, "!spec.ingester.affinity", spec.ingester.nodeSelector]
    podFields: spec.ingester
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
    replaces: [{path: spec.ingester.affinity, what: any pod affinity or anti-affinity in spec.affinity}]

  - name: agent
    perNode: true
    root: spec.agent.affinity
    when: [spec.agent.strategy, spec.agent.strategy!=sidecar, spec.agent.strategy!=Sidecar]
    tolerations: spec.agent.tolerations
    nodeAffinity: spec.agent.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations}
    merges: [tolerations]
  - name: agent
    perNode: true
    when:
    - spec.agent.strategy
    - spec.agent.strategy!=sidecar
    - spec.agent.strategy!=Sidecar
    - "!spec.agent.affinity"
    - spec.affinity
    tolerations: spec.agent.tolerations
    nodeAffinity: spec.agent.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
    replaces: [{path: spec.agent.affinity, what: any pod affinity or anti-affinity in spec.affinity}]
  - name: agent
    perNode: true
    when:
    - spec.agent.strategy
    - spec.agent.strategy!=sidecar
    - spec.agent.strategy!=Sidecar
    - "!spec.agent.affinity"
    - "!spec.affinity"
    tolerations: spec.agent.tolerations
    nodeAffinity: spec.agent.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]

  - name: dependencies
    root: spec.storage.dependencies.affinity
    when: [spec.storage.dependencies, spec.storage.dependencies.enabled!=false]
    tolerations: spec.storage.dependencies.tolerations
    nodeAffinity: spec.storage.dependencies.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations}
    merges: [tolerations]
  - name: dependencies
    when:
    - spec.storage.dependencies
    - spec.storage.dependencies.enabled!=false
    - "!spec.storage.dependencies.affinity"
    - spec.affinity
    tolerations: spec.storage.dependencies.tolerations
    nodeAffinity: spec.storage.dependencies.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
    replaces: [{path: spec.storage.dependencies.affinity, what: any pod affinity or anti-affinity in spec.affinity}]
  - name: dependencies
    when:
    - spec.storage.dependencies
    - spec.storage.dependencies.enabled!=false
    - "!spec.storage.dependencies.affinity"
    - "!spec.affinity"
    tolerations: spec.storage.dependencies.tolerations
    nodeAffinity: spec.storage.dependencies.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]

  - name: esIndexCleaner
    root: spec.storage.esIndexCleaner.affinity
    when: [spec.storage.esIndexCleaner, spec.storage.type=elasticsearch, spec.storage.esIndexCleaner.enabled!=false]
    tolerations: spec.storage.esIndexCleaner.tolerations
    nodeAffinity: spec.storage.esIndexCleaner.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations}
    merges: [tolerations]
  - name: esIndexCleaner
    when:
    - spec.storage.esIndexCleaner
    - spec.storage.type=elasticsearch
    - spec.storage.esIndexCleaner.enabled!=false
    - "!spec.storage.esIndexCleaner.affinity"
    - spec.affinity
    tolerations: spec.storage.esIndexCleaner.tolerations
    nodeAffinity: spec.storage.esIndexCleaner.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
    replaces: [{path: spec.storage.esIndexCleaner.affinity, what: any pod affinity or anti-affinity in spec.affinity}]
  - name: esIndexCleaner
    when:
    - spec.storage.esIndexCleaner
    - spec.storage.type=elasticsearch
    - spec.storage.esIndexCleaner.enabled!=false
    - "!spec.storage.esIndexCleaner.affinity"
    - "!spec.affinity"
    tolerations: spec.storage.esIndexCleaner.tolerations
    nodeAffinity: spec.storage.esIndexCleaner.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]

  - name: esRollover
    root: spec.storage.esRollover.affinity
    when: [spec.storage.esRollover, spec.storage.type=elasticsearch]
    tolerations: spec.storage.esRollover.tolerations
    nodeAffinity: spec.storage.esRollover.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations}
    merges: [tolerations]
  - name: esRollover
    when:
    - spec.storage.esRollover
    - spec.storage.type=elasticsearch
    - "!spec.storage.esRollover.affinity"
    - spec.affinity
    tolerations: spec.storage.esRollover.tolerations
    nodeAffinity: spec.storage.esRollover.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]
    replaces: [{path: spec.storage.esRollover.affinity, what: any pod affinity or anti-affinity in spec.affinity}]
  - name: esRollover
    when:
    - spec.storage.esRollover
    - spec.storage.type=elasticsearch
    - "!spec.storage.esRollover.affinity"
    - "!spec.affinity"
    tolerations: spec.storage.esRollover.tolerations
    nodeAffinity: spec.storage.esRollover.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations, nodeAffinity: spec.affinity.nodeAffinity}
    merges: [tolerations]

  # This job takes the collector's tolerations, and ignores the shared affinity.
  - name: cassandraCreateSchema
    when: [spec.storage.type=cassandra, spec.storage.cassandraCreateSchema.enabled!=false]
    tolerations: spec.collector.tolerations
    nodeAffinity: spec.storage.cassandraCreateSchema.affinity.nodeAffinity
    inherits: {tolerations: spec.tolerations}
    merges: [tolerations]
  # With no address for Elasticsearch or Kafka, the operator asks another operator for a cluster.
  - name: elasticsearch
    when:
    - spec.storage.type=elasticsearch
    - "!spec.storage.elasticsearch.doNotProvision"
    - "!spec.storage.options.es.server-urls"
    - '!spec.storage.options["es.server-urls"]'
    tolerations: spec.storage.elasticsearch.tolerations
    nodeSelector: spec.storage.elasticsearch.nodeSelector
    opaque: true
  - name: kafka
    when:
    - spec.strategy=streaming
    - "!spec.collector.options.kafka.producer.brokers"
    - '!spec.collector.options["kafka.producer.brokers"]'
    - "!spec.ingester.options.kafka.consumer.brokers"
    - '!spec.ingester.options["kafka.consumer.brokers"]'
    opaque: true
    remedy: Run Kafka yourself, and name its brokers in the options of the collector and the ingester.
