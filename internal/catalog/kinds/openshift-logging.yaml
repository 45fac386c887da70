- group: observability.openshift.io
  kind: ClusterLogForwarder
  source: openshift/cluster-logging-operator, the CRD and internal/collector/collector.go
  components:
  # Logging 6.3 added the affinity field.
  - name: collector
    perNode: true
    podFields: spec.collector
    always:
      tolerations: ["node-role.kubernetes.io/master:NoSchedule", "node.kubernetes.io/disk-pressure:NoSchedule"]
      nodeSelector: {kubernetes.io/os: linux}

- group: logging.openshift.io
  kind: LogFileMetricExporter
  source: openshift/cluster-logging-operator, the CRD and logfilemetricexporter/factory.go
  components:
  - name: exporter
    perNode: true
    tolerations: spec.tolerations
    nodeSelector: spec.nodeSelector
    alwaysUnlessKey: true
    always:
      tolerations: ["node-role.kubernetes.io/master:NoSchedule", "node.kubernetes.io/disk-pressure:NoSchedule"]
      nodeSelector: {kubernetes.io/os: linux}

- group: loki.grafana.com
  kind: LokiStack
  source: grafana/loki, the CRD and operator/internal/manifests
  components:
  - name: compactor
    tolerations: spec.template.compactor.tolerations
    nodeSelector: spec.template.compactor.nodeSelector
  - name: distributor
    tolerations: spec.template.distributor.tolerations
    nodeSelector: spec.template.distributor.nodeSelector
  - name: ingester
    tolerations: spec.template.ingester.tolerations
    nodeSelector: spec.template.ingester.nodeSelector
  - name: querier
    tolerations: spec.template.querier.tolerations
    nodeSelector: spec.template.querier.nodeSelector
  - name: queryFrontend
    tolerations: spec.template.queryFrontend.tolerations
    nodeSelector: spec.template.queryFrontend.nodeSelector
  - name: indexGateway
    tolerations: spec.template.indexGateway.tolerations
    nodeSelector: spec.template.indexGateway.nodeSelector
  - name: gateway
    when: [spec.tenants]
    tolerations: spec.template.gateway.tolerations
    nodeSelector: spec.template.gateway.nodeSelector
  - name: ruler
    when: [spec.rules.enabled]
    tolerations: spec.template.ruler.tolerations
    nodeSelector: spec.template.ruler.nodeSelector
