- group: k6.io
  kind: TestRun
  source: grafana/k6-operator, the CRD and pkg/resources/jobs
  components:
  - {name: runner, when: ["!spec.separate"], podFields: spec.runner}
  - name: runner
    when: [spec.separate]
    tolerations: spec.runner.tolerations
    nodeSelector: spec.runner.nodeSelector
    remedy: The operator ignores the runners' affinity under spec.separate. Use a selector, or turn that off.
  # While spec.initializer is absent, it is a copy of all of spec.runner, image and environment included.
  - {name: initializer, when: ["!spec.initializer.disabled"], podSpec: spec.initializer}
  # These fields also place the job that stops a test.
  - {name: starter, podFields: spec.starter}
