# Strimzi has no node selector. Most parts of a Kafka run only if their mapping is present, even empty.
- group: kafka.strimzi.io
  kind: Kafka
  versions: [v1]
  source: strimzi/strimzi-kafka-operator, the CRD
  components:
  - name: kafka
    root: spec.kafka
    tolerations: spec.kafka.template.pod.tolerations
    nodeAffinity: spec.kafka.template.pod.affinity.nodeAffinity
  - name: entityOperator
    root: spec.entityOperator
    tolerations: spec.entityOperator.template.pod.tolerations
    nodeAffinity: spec.entityOperator.template.pod.affinity.nodeAffinity
  - name: cruiseControl
    root: spec.cruiseControl
    tolerations: spec.cruiseControl.template.pod.tolerations
    nodeAffinity: spec.cruiseControl.template.pod.affinity.nodeAffinity
  - name: kafkaExporter
    root: spec.kafkaExporter
    tolerations: spec.kafkaExporter.template.pod.tolerations
    nodeAffinity: spec.kafkaExporter.template.pod.affinity.nodeAffinity
- group: kafka.strimzi.io
  kind: Kafka
  versions: [v1beta2]
  source: strimzi/strimzi-kafka-operator, the CRD at 0.45.0
  components:
  - name: kafka
    root: spec.kafka
    tolerations: spec.kafka.template.pod.tolerations
    nodeAffinity: spec.kafka.template.pod.affinity.nodeAffinity
  - name: zookeeper
    root: spec.zookeeper
    tolerations: spec.zookeeper.template.pod.tolerations
    nodeAffinity: spec.zookeeper.template.pod.affinity.nodeAffinity
  - name: entityOperator
    root: spec.entityOperator
    tolerations: spec.entityOperator.template.pod.tolerations
    nodeAffinity: spec.entityOperator.template.pod.affinity.nodeAffinity
  - name: cruiseControl
    root: spec.cruiseControl
    tolerations: spec.cruiseControl.template.pod.tolerations
    nodeAffinity: spec.cruiseControl.template.pod.affinity.nodeAffinity
  - name: kafkaExporter
    root: spec.kafkaExporter
    tolerations: spec.kafkaExporter.template.pod.tolerations
    nodeAffinity: spec.kafkaExporter.template.pod.affinity.nodeAffinity

# A pool's pod template, even an empty one, replaces the whole of the Kafka's, not only its placement.
- group: kafka.strimzi.io
  kind: KafkaNodePool
  source: strimzi/strimzi-kafka-operator, the CRD and KafkaPool.java
  components:
  - name: kafka
    root: spec.template.pod
    tolerations: spec.template.pod.tolerations
    nodeAffinity: spec.template.pod.affinity.nodeAffinity
  - name: kafka
    when: ["!spec.template.pod"]
    tolerations: spec.template.pod.tolerations
    nodeAffinity: spec.template.pod.affinity.nodeAffinity
    parent: {group: kafka.strimzi.io, kind: Kafka, nameFrom: 'metadata.labels["strimzi.io/cluster"]', component: kafka}
- group: kafka.strimzi.io
  kind: KafkaConnect
  source: strimzi/strimzi-kafka-operator, the CRD, also at 0.45.0, KafkaConnectBuild.java and ConnectBuildOperator.java
  components:
  - {name: connect, tolerations: spec.template.pod.tolerations, nodeAffinity: spec.template.pod.affinity.nodeAffinity}
  - name: build
    when: [spec.build, spec.build.output.type!=imagestream]
    tolerations: spec.template.buildPod.tolerations
    nodeAffinity: spec.template.buildPod.affinity.nodeAffinity
  # On OpenShift a BuildConfig does the build, and buildPod is ignored. Only this output shows that it is OpenShift.
  - name: build
    when: [spec.build.output.type=imagestream]
    opaque: true
    remedy: Place builds through OpenShift's cluster-wide build settings, then exclude this component.
- group: kafka.strimzi.io
  kind: KafkaMirrorMaker2
  source: strimzi/strimzi-kafka-operator, the CRD, also at 0.45.0
  components:
  - name: mirrorMaker2
    tolerations: spec.template.pod.tolerations
    nodeAffinity: spec.template.pod.affinity.nodeAffinity
- group: kafka.strimzi.io
  kind: KafkaMirrorMaker
  source: strimzi/strimzi-kafka-operator, the CRD at 0.45.0
  components:
  - name: mirrorMaker
    tolerations: spec.template.pod.tolerations
    nodeAffinity: spec.template.pod.affinity.nodeAffinity
- group: kafka.strimzi.io
  kind: KafkaBridge
  source: strimzi/strimzi-kafka-operator, the CRD, also at 0.45.0
  components:
  - {name: bridge, tolerations: spec.template.pod.tolerations, nodeAffinity: spec.template.pod.affinity.nodeAffinity}
