# A TempoStack has no affinity fields.
- group: tempo.grafana.com
  kind: TempoStack
  source: grafana/tempo-operator, the CRD and internal/manifests
  components:
  - name: compactor
    tolerations: spec.template.compactor.tolerations
    nodeSelector: spec.template.compactor.nodeSelector
  - name: distributor
    tolerations: spec.template.distributor.component.tolerations
    nodeSelector: spec.template.distributor.component.nodeSelector
  - name: ingester
    tolerations: spec.template.ingester.tolerations
    nodeSelector: spec.template.ingester.nodeSelector
  - name: querier
    tolerations: spec.template.querier.tolerations
    nodeSelector: spec.template.querier.nodeSelector
  - name: queryFrontend
    tolerations: spec.template.queryFrontend.component.tolerations
    nodeSelector: spec.template.queryFrontend.component.nodeSelector
  - name: gateway
    when: [spec.template.gateway.enabled]
    tolerations: spec.template.gateway.component.tolerations
    nodeSelector: spec.template.gateway.component.nodeSelector
  - name: metricsGenerator
    when: [spec.template.metricsGenerator.enabled]
    tolerations: spec.template.metricsGenerator.component.tolerations
    nodeSelector: spec.template.metricsGenerator.component.nodeSelector

- group: tempo.grafana.com
  kind: TempoMonolithic
  source: grafana/tempo-operator, the CRD and internal/manifests/monolithic/statefulset.go
  components:
  - name: tempo
    podFields: spec
    replaces: [{path: spec.affinity, what: the operator's default pod anti-affinity}]
