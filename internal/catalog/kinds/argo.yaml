# With workloadRef, the pod template is that of another resource, which is edited by itself.
- group: argoproj.io
  kind: Rollout
  source: argoproj/argo-rollouts, the CRD
  components: [{when: ["!spec.workloadRef"], podSpec: spec.template.spec}]
- group: argoproj.io
  kind: Experiment
  source: argoproj/argo-rollouts, the CRD
  components: [{name: template, nameFrom: "spec.templates[].name", podSpec: "spec.templates[].template.spec"}]
- group: argoproj.io
  kind: AnalysisTemplate
  source: argoproj/argo-rollouts, the CRD
  components:
  - {name: job, nameFrom: "spec.metrics[].name", podSpec: "spec.metrics[].provider.job.spec.template.spec"}
- group: argoproj.io
  kind: ClusterAnalysisTemplate
  clusterScoped: true
  source: argoproj/argo-rollouts, the CRD
  components:
  - {name: job, nameFrom: "spec.metrics[].name", podSpec: "spec.metrics[].provider.job.spec.template.spec"}
- group: argoproj.io
  kind: AnalysisRun
  source: argoproj/argo-rollouts, the CRD
  components:
  - {name: job, nameFrom: "spec.metrics[].name", podSpec: "spec.metrics[].provider.job.spec.template.spec"}

# A pod takes each field from its template or templateDefaults, else from the calling template, else from the workflow.
# Affinity is taken whole: where the first two have any, even pod affinity alone, no node affinity comes from the
# others. Hence the components that share a name.
- group: argoproj.io
  kind: Workflow
  source: argoproj/argo-workflows, the CRD, workflowpod.go, operator.go, artifact_gc.go and workflow/util/merge.go
  components:
  - {name: workflow, when: ["!spec.workflowTemplateRef"], podSpec: spec}
  # Tolerations merge with the referenced template's by key, so a new one could overwrite one of those,
  # and a controller with strict referencing refuses all three fields.
  - name: workflow
    when: [spec.workflowTemplateRef, "!spec.workflowTemplateRef.clusterScope"]
    podSpec: spec
    parent: &namespacedRef
      group: argoproj.io
      kind: WorkflowTemplate
      nameFrom: spec.workflowTemplateRef.name
      component: workflow
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    opaque: true
  - name: workflow
    when: [spec.workflowTemplateRef.clusterScope]
    podSpec: spec
    parent: &clusterRef
      group: argoproj.io
      kind: ClusterWorkflowTemplate
      nameFrom: spec.workflowTemplateRef.name
      component: workflow
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    opaque: true
  - name: templateDefaults
    when: [spec.workflowTemplateRef, "!spec.workflowTemplateRef.clusterScope"]
    podSpec: spec.templateDefaults
    parent: *namespacedRef
    opaque: true
  - name: templateDefaults
    when: [spec.workflowTemplateRef.clusterScope]
    podSpec: spec.templateDefaults
    parent: *clusterRef
    opaque: true
  - &defaults
    name: templateDefaults
    root: spec.templateDefaults
    when: ["!spec.workflowTemplateRef", "!spec.templateDefaults.affinity"]
    podFields: spec.templateDefaults
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
  - &defaultsWithAffinity
    name: templateDefaults
    root: spec.templateDefaults
    when: ["!spec.workflowTemplateRef", spec.templateDefaults.affinity]
    podFields: spec.templateDefaults
    inherits:
      tolerations: spec.tolerations
      nodeSelector: spec.nodeSelector
  - &template
    name: template
    nameFrom: spec.templates[].name
    when:
    - "!spec.templates[].suspend"
    - "!spec.templates[].affinity"
    - "!spec.templateDefaults.affinity"
    - "!spec.affinity.podAntiAffinity"
    - "!spec.affinity.podAffinity"
    podFields: spec.templates[]
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: &allLevels
      tolerations: spec.templateDefaults.tolerations
      nodeSelector: spec.templateDefaults.nodeSelector
      nodeAffinity: spec.templateDefaults.affinity.nodeAffinity
      then:
        tolerations: spec.tolerations
        nodeSelector: spec.nodeSelector
        nodeAffinity: spec.affinity.nodeAffinity
    calledBy: &callers
    - spec.templates[].steps[][].template
    - spec.templates[].dag.tasks[].template
  - &templateUnderAntiAffinity
    name: template
    nameFrom: spec.templates[].name
    when:
    - "!spec.templates[].suspend"
    - "!spec.templates[].affinity"
    - "!spec.templateDefaults.affinity"
    - spec.affinity.podAntiAffinity
    podFields: spec.templates[]
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *allLevels
    calledBy: *callers
    replaces: [{path: "spec.templates[].affinity", what: the workflow's pod anti-affinity}]
  - &templateUnderPodAffinity
    name: template
    nameFrom: spec.templates[].name
    when:
    - "!spec.templates[].suspend"
    - "!spec.templates[].affinity"
    - "!spec.templateDefaults.affinity"
    - "!spec.affinity.podAntiAffinity"
    - spec.affinity.podAffinity
    podFields: spec.templates[]
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *allLevels
    calledBy: *callers
    replaces: [{path: "spec.templates[].affinity", what: the workflow's pod affinity}]
  - &templateUnderDefaults
    name: template
    nameFrom: spec.templates[].name
    when: ["!spec.templates[].suspend", "!spec.templates[].affinity", spec.templateDefaults.affinity]
    podFields: spec.templates[]
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: &affinityFromDefaults
      tolerations: spec.templateDefaults.tolerations
      nodeSelector: spec.templateDefaults.nodeSelector
      nodeAffinity: spec.templateDefaults.affinity.nodeAffinity
      then:
        tolerations: spec.tolerations
        nodeSelector: spec.nodeSelector
    calledBy: *callers
  - &templateWithAffinity
    name: template
    nameFrom: spec.templates[].name
    when: ["!spec.templates[].suspend", "spec.templates[].affinity"]
    podFields: spec.templates[]
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *affinityFromDefaults
    calledBy: *callers
  - &task
    name: inline
    nameFrom: spec.templates[].dag.tasks[].name
    when: ["!spec.templates[].dag.tasks[].inline.affinity", "!spec.templateDefaults.affinity"]
    podSpec: spec.templates[].dag.tasks[].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: &inlineAllLevels
      tolerations: spec.templateDefaults.tolerations
      nodeSelector: spec.templateDefaults.nodeSelector
      nodeAffinity: spec.templateDefaults.affinity.nodeAffinity
      then:
        tolerations: spec.templates[].tolerations
        nodeSelector: spec.templates[].nodeSelector
        nodeAffinity: spec.templates[].affinity.nodeAffinity
        then:
          tolerations: spec.tolerations
          nodeSelector: spec.nodeSelector
          nodeAffinity: spec.affinity.nodeAffinity
  - &taskUnderDefaults
    name: inline
    nameFrom: spec.templates[].dag.tasks[].name
    when: ["!spec.templates[].dag.tasks[].inline.affinity", spec.templateDefaults.affinity]
    podSpec: spec.templates[].dag.tasks[].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: &inlineAffinityFromDefaults
      tolerations: spec.templateDefaults.tolerations
      nodeSelector: spec.templateDefaults.nodeSelector
      nodeAffinity: spec.templateDefaults.affinity.nodeAffinity
      then:
        tolerations: spec.templates[].tolerations
        nodeSelector: spec.templates[].nodeSelector
        then:
          tolerations: spec.tolerations
          nodeSelector: spec.nodeSelector
  - &taskWithAffinity
    name: inline
    nameFrom: spec.templates[].dag.tasks[].name
    when: ["spec.templates[].dag.tasks[].inline.affinity"]
    podSpec: spec.templates[].dag.tasks[].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *inlineAffinityFromDefaults
  - &step
    name: inline
    nameFrom: spec.templates[].steps[][].name
    when: ["!spec.templates[].steps[][].inline.affinity", "!spec.templateDefaults.affinity"]
    podSpec: spec.templates[].steps[][].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *inlineAllLevels
  - &stepUnderDefaults
    name: inline
    nameFrom: spec.templates[].steps[][].name
    when: ["!spec.templates[].steps[][].inline.affinity", spec.templateDefaults.affinity]
    podSpec: spec.templates[].steps[][].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *inlineAffinityFromDefaults
  - &stepWithAffinity
    name: inline
    nameFrom: spec.templates[].steps[][].name
    when: ["spec.templates[].steps[][].inline.affinity"]
    podSpec: spec.templates[].steps[][].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *inlineAffinityFromDefaults
  # The pods that delete artifacts get none of the workflow's placement.
  - &artifactGC
    name: artifactGC
    when: [spec.artifactGC.strategy, spec.artifactGC.strategy!=Never]
    opaque: true
    remedy: Place these pods in artifactGC.podSpecPatch, then exclude this component.
- group: argoproj.io
  kind: CronWorkflow
  source: argoproj/argo-workflows, the CRD, workflowpod.go, operator.go, artifact_gc.go and workflow/util/merge.go
  components:
  - {name: workflow, when: ["!spec.workflowSpec.workflowTemplateRef"], podSpec: spec.workflowSpec}
  - name: workflow
    when: [spec.workflowSpec.workflowTemplateRef, "!spec.workflowSpec.workflowTemplateRef.clusterScope"]
    podSpec: spec.workflowSpec
    parent: &cronNamespacedRef
      group: argoproj.io
      kind: WorkflowTemplate
      nameFrom: spec.workflowSpec.workflowTemplateRef.name
      component: workflow
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    opaque: true
  - name: workflow
    when: [spec.workflowSpec.workflowTemplateRef.clusterScope]
    podSpec: spec.workflowSpec
    parent: &cronClusterRef
      group: argoproj.io
      kind: ClusterWorkflowTemplate
      nameFrom: spec.workflowSpec.workflowTemplateRef.name
      component: workflow
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    opaque: true
  - name: templateDefaults
    when: [spec.workflowSpec.workflowTemplateRef, "!spec.workflowSpec.workflowTemplateRef.clusterScope"]
    podSpec: spec.workflowSpec.templateDefaults
    parent: *cronNamespacedRef
    opaque: true
  - name: templateDefaults
    when: [spec.workflowSpec.workflowTemplateRef.clusterScope]
    podSpec: spec.workflowSpec.templateDefaults
    parent: *cronClusterRef
    opaque: true
  - name: templateDefaults
    root: spec.workflowSpec.templateDefaults
    when: ["!spec.workflowSpec.workflowTemplateRef", "!spec.workflowSpec.templateDefaults.affinity"]
    podFields: spec.workflowSpec.templateDefaults
    inherits:
      tolerations: spec.workflowSpec.tolerations
      nodeSelector: spec.workflowSpec.nodeSelector
      nodeAffinity: spec.workflowSpec.affinity.nodeAffinity
  - name: templateDefaults
    root: spec.workflowSpec.templateDefaults
    when: ["!spec.workflowSpec.workflowTemplateRef", spec.workflowSpec.templateDefaults.affinity]
    podFields: spec.workflowSpec.templateDefaults
    inherits:
      tolerations: spec.workflowSpec.tolerations
      nodeSelector: spec.workflowSpec.nodeSelector
  - name: template
    nameFrom: spec.workflowSpec.templates[].name
    when:
    - "!spec.workflowSpec.templates[].suspend"
    - "!spec.workflowSpec.templates[].affinity"
    - "!spec.workflowSpec.templateDefaults.affinity"
    - "!spec.workflowSpec.affinity.podAntiAffinity"
    - "!spec.workflowSpec.affinity.podAffinity"
    podFields: spec.workflowSpec.templates[]
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: &cronAllLevels
      tolerations: spec.workflowSpec.templateDefaults.tolerations
      nodeSelector: spec.workflowSpec.templateDefaults.nodeSelector
      nodeAffinity: spec.workflowSpec.templateDefaults.affinity.nodeAffinity
      then:
        tolerations: spec.workflowSpec.tolerations
        nodeSelector: spec.workflowSpec.nodeSelector
        nodeAffinity: spec.workflowSpec.affinity.nodeAffinity
    calledBy: &cronCallers
    - spec.workflowSpec.templates[].steps[][].template
    - spec.workflowSpec.templates[].dag.tasks[].template
  - name: template
    nameFrom: spec.workflowSpec.templates[].name
    when:
    - "!spec.workflowSpec.templates[].suspend"
    - "!spec.workflowSpec.templates[].affinity"
    - "!spec.workflowSpec.templateDefaults.affinity"
    - spec.workflowSpec.affinity.podAntiAffinity
    podFields: spec.workflowSpec.templates[]
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *cronAllLevels
    calledBy: *cronCallers
    replaces: [{path: "spec.workflowSpec.templates[].affinity", what: the workflow's pod anti-affinity}]
  - name: template
    nameFrom: spec.workflowSpec.templates[].name
    when:
    - "!spec.workflowSpec.templates[].suspend"
    - "!spec.workflowSpec.templates[].affinity"
    - "!spec.workflowSpec.templateDefaults.affinity"
    - "!spec.workflowSpec.affinity.podAntiAffinity"
    - spec.workflowSpec.affinity.podAffinity
    podFields: spec.workflowSpec.templates[]
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *cronAllLevels
    calledBy: *cronCallers
    replaces: [{path: "spec.workflowSpec.templates[].affinity", what: the workflow's pod affinity}]
  - name: template
    nameFrom: spec.workflowSpec.templates[].name
    when:
    - "!spec.workflowSpec.templates[].suspend"
    - "!spec.workflowSpec.templates[].affinity"
    - spec.workflowSpec.templateDefaults.affinity
    podFields: spec.workflowSpec.templates[]
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: &cronAffinityFromDefaults
      tolerations: spec.workflowSpec.templateDefaults.tolerations
      nodeSelector: spec.workflowSpec.templateDefaults.nodeSelector
      nodeAffinity: spec.workflowSpec.templateDefaults.affinity.nodeAffinity
      then:
        tolerations: spec.workflowSpec.tolerations
        nodeSelector: spec.workflowSpec.nodeSelector
    calledBy: *cronCallers
  - name: template
    nameFrom: spec.workflowSpec.templates[].name
    when: ["!spec.workflowSpec.templates[].suspend", "spec.workflowSpec.templates[].affinity"]
    podFields: spec.workflowSpec.templates[]
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *cronAffinityFromDefaults
    calledBy: *cronCallers
  - name: inline
    nameFrom: spec.workflowSpec.templates[].dag.tasks[].name
    when:
    - "!spec.workflowSpec.templates[].dag.tasks[].inline.affinity"
    - "!spec.workflowSpec.templateDefaults.affinity"
    podSpec: spec.workflowSpec.templates[].dag.tasks[].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: &cronInlineAllLevels
      tolerations: spec.workflowSpec.templateDefaults.tolerations
      nodeSelector: spec.workflowSpec.templateDefaults.nodeSelector
      nodeAffinity: spec.workflowSpec.templateDefaults.affinity.nodeAffinity
      then:
        tolerations: spec.workflowSpec.templates[].tolerations
        nodeSelector: spec.workflowSpec.templates[].nodeSelector
        nodeAffinity: spec.workflowSpec.templates[].affinity.nodeAffinity
        then:
          tolerations: spec.workflowSpec.tolerations
          nodeSelector: spec.workflowSpec.nodeSelector
          nodeAffinity: spec.workflowSpec.affinity.nodeAffinity
  - name: inline
    nameFrom: spec.workflowSpec.templates[].dag.tasks[].name
    when: ["!spec.workflowSpec.templates[].dag.tasks[].inline.affinity", spec.workflowSpec.templateDefaults.affinity]
    podSpec: spec.workflowSpec.templates[].dag.tasks[].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: &cronInlineAffinityFromDefaults
      tolerations: spec.workflowSpec.templateDefaults.tolerations
      nodeSelector: spec.workflowSpec.templateDefaults.nodeSelector
      nodeAffinity: spec.workflowSpec.templateDefaults.affinity.nodeAffinity
      then:
        tolerations: spec.workflowSpec.templates[].tolerations
        nodeSelector: spec.workflowSpec.templates[].nodeSelector
        then:
          tolerations: spec.workflowSpec.tolerations
          nodeSelector: spec.workflowSpec.nodeSelector
  - name: inline
    nameFrom: spec.workflowSpec.templates[].dag.tasks[].name
    when: ["spec.workflowSpec.templates[].dag.tasks[].inline.affinity"]
    podSpec: spec.workflowSpec.templates[].dag.tasks[].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *cronInlineAffinityFromDefaults
  - name: inline
    nameFrom: spec.workflowSpec.templates[].steps[][].name
    when: ["!spec.workflowSpec.templates[].steps[][].inline.affinity", "!spec.workflowSpec.templateDefaults.affinity"]
    podSpec: spec.workflowSpec.templates[].steps[][].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *cronInlineAllLevels
  - name: inline
    nameFrom: spec.workflowSpec.templates[].steps[][].name
    when: ["!spec.workflowSpec.templates[].steps[][].inline.affinity", spec.workflowSpec.templateDefaults.affinity]
    podSpec: spec.workflowSpec.templates[].steps[][].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *cronInlineAffinityFromDefaults
  - name: inline
    nameFrom: spec.workflowSpec.templates[].steps[][].name
    when: ["spec.workflowSpec.templates[].steps[][].inline.affinity"]
    podSpec: spec.workflowSpec.templates[].steps[][].inline
    merges: [tolerations, nodeSelector]
    mergesByKey: true
    inherits: *cronInlineAffinityFromDefaults
  - name: artifactGC
    when: [spec.workflowSpec.artifactGC.strategy, spec.workflowSpec.artifactGC.strategy!=Never]
    opaque: true
    remedy: Place these pods in artifactGC.podSpecPatch, then exclude this component.
- group: argoproj.io
  kind: WorkflowTemplate
  source: argoproj/argo-workflows, the CRD, workflowpod.go, operator.go, artifact_gc.go and workflow/util/merge.go
  components: &workflowTemplate
  - {name: workflow, podSpec: spec}
  - *defaults
  - *defaultsWithAffinity
  - *template
  - *templateUnderAntiAffinity
  - *templateUnderPodAffinity
  - *templateUnderDefaults
  - *templateWithAffinity
  - *task
  - *taskUnderDefaults
  - *taskWithAffinity
  - *step
  - *stepUnderDefaults
  - *stepWithAffinity
  - *artifactGC
- group: argoproj.io
  kind: ClusterWorkflowTemplate
  clusterScoped: true
  source: argoproj/argo-workflows, the CRD, workflowpod.go, operator.go, artifact_gc.go and workflow/util/merge.go
  components: *workflowTemplate

- group: argoproj.io
  kind: ArgoCD
  source: argoproj-labs/argocd-operator, the CRD and its controllers
  components:
  - name: argocd
    tolerations: spec.nodePlacement.tolerations
    nodeSelector: spec.nodePlacement.nodeSelector
    always: {nodeSelector: {kubernetes.io/os: linux}}
  # nodePlacement does not reach either end of Argo CD Agent.
  - {name: principal, when: [spec.argoCDAgent.principal.enabled]}
  - {name: agent, when: [spec.argoCDAgent.agent.enabled]}
