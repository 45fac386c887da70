- group: vault.banzaicloud.com
  kind: Vault
  source: bank-vaults/vault-operator, the CRD and pkg/controller/vault/vault_controller.go
  components:
  # spec.affinity replaces both spec.nodeAffinity and spec.podAntiAffinity, so it is used only where it exists.
  - name: vault
    when: ["!spec.affinity", "!spec.vaultPodSpec.affinity.nodeAffinity"]
    tolerations: spec.tolerations
    nodeSelector: spec.nodeSelector
    nodeAffinity: spec.nodeAffinity
    inherits: &vaultPodSpec {tolerations: spec.vaultPodSpec.tolerations, nodeSelector: spec.vaultPodSpec.nodeSelector}
    merges: [tolerations, nodeSelector]
  - name: vault
    when: [spec.affinity, "!spec.vaultPodSpec.affinity.nodeAffinity"]
    podFields: spec
    inherits: *vaultPodSpec
    merges: [tolerations, nodeSelector]
  # The terms in vaultPodSpec are alternatives to any others, so a requirement written elsewhere would not hold.
  - name: vault
    when: [spec.vaultPodSpec.affinity.nodeAffinity, "!spec.affinity.nodeAffinity", "!spec.nodeAffinity"]
    tolerations: spec.tolerations
    nodeSelector: spec.nodeSelector
    nodeAffinity: spec.vaultPodSpec.affinity.nodeAffinity
    inherits: *vaultPodSpec
    merges: [tolerations, nodeSelector]
  - name: vault
    when: [spec.vaultPodSpec.affinity.nodeAffinity, spec.affinity.nodeAffinity]
    tolerations: spec.tolerations
    nodeSelector: spec.nodeSelector
    opaque: true
    remedy: Keep the node affinity in one place, not also in spec.vaultPodSpec.
  - name: vault
    when: [spec.vaultPodSpec.affinity.nodeAffinity, "!spec.affinity.nodeAffinity", spec.nodeAffinity]
    tolerations: spec.tolerations
    nodeSelector: spec.nodeSelector
    opaque: true
    remedy: Keep the node affinity in one place, not also in spec.vaultPodSpec.
  # It gets the server's tolerations and selector, but not its affinity.
  - name: configurer
    when: [spec.externalConfig]
    podFields: spec.vaultConfigurerPodSpec
    inherits: {tolerations: spec.tolerations, nodeSelector: spec.nodeSelector}
    merges: [tolerations, nodeSelector]
