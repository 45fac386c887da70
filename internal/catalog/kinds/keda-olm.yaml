- group: keda.sh
  kind: KedaController
  source: kedacore/keda-olm-operator, the CRD, kedacontroller_controller.go, transform.go and resources
  components:
  - {name: operator, podFields: spec.operator, defaults: {nodeSelector: {kubernetes.io/os: linux}}}
  - {name: metricsServer, podFields: spec.metricsServer, defaults: {nodeSelector: {kubernetes.io/os: linux}}}
  - {name: admissionWebhooks, podFields: spec.admissionWebhooks, defaults: {nodeSelector: {kubernetes.io/os: linux}}}
  - {name: httpAddonOperator, when: [spec.httpAddon.enabled], podFields: spec.httpAddon.operator}
  - {name: httpAddonInterceptor, when: [spec.httpAddon.enabled], podFields: spec.httpAddon.interceptor}
  - {name: httpAddonScaler, when: [spec.httpAddon.enabled], podFields: spec.httpAddon.scaler}
