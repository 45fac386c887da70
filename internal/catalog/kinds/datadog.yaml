# From operator 1.5, an override's affinity is merged with the default anti-affinity, so nothing is lost.
- group: datadoghq.com
  kind: DatadogAgent
  versions: [v2alpha1]
  source: DataDog/datadog-operator, the CRD and internal/controller (datadogagent and datadogagentinternal)
  components:
  - name: nodeAgent
    perNode: true
    when: ["!spec.override.nodeAgent.disabled"]
    podFields: spec.override.nodeAgent
  - name: clusterAgent
    when: ["!spec.override.clusterAgent.disabled"]
    podFields: spec.override.clusterAgent
  - name: clusterChecksRunner
    when:
    - spec.features.clusterChecks.useClusterChecksRunners
    - spec.features.clusterChecks.enabled!=false
    - "!spec.override.clusterChecksRunner.disabled"
    - "!spec.override.clusterAgent.disabled"
    podFields: spec.override.clusterChecksRunner
  - name: otelAgentGateway
    when: [spec.features.otelAgentGateway.enabled, "!spec.override.otelAgentGateway.disabled"]
    podFields: spec.override.otelAgentGateway
  - name: csi
    perNode: true
    when: [spec.global.csi.enabled, spec.global.csi.autoManage!=false]
    tolerations: spec.global.csi.tolerations
    nodeSelector: spec.global.csi.nodeSelector
    nodeAffinity: spec.global.csi.nodeAffinity

# The operator converts this version to v2alpha1, and ignores the agent's and the cluster agent's enabled.
- group: datadoghq.com
  kind: DatadogAgent
  versions: [v1alpha1]
  source: DataDog/datadog-operator at 1.7.0, the CRD and apis/datadoghq/v1alpha1/datadogagent_conversion*.go
  components:
  - name: nodeAgent
    perNode: true
    tolerations: spec.agent.config.tolerations
    nodeAffinity: spec.agent.affinity.nodeAffinity
  - {name: clusterAgent, podFields: spec.clusterAgent}
  - {name: clusterChecksRunner, when: [spec.clusterChecksRunner.enabled], podFields: spec.clusterChecksRunner}
