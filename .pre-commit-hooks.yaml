# The hooks pass the folder, and not the changed files: podplace skips a chart's
# template in a folder, but refuses one that is named. The rules come from args.
- id: podplace-diff
  name: podplace diff
  description: Fail if the rules would change a manifest.
  language: golang
  entry: podplace diff .
  pass_filenames: false
  files: (?i)(\.(ya?ml|json|krmignore)|kustomization)$
- id: podplace-rewrite
  name: podplace rewrite
  description: Apply the rules to the manifests, in place.
  language: golang
  entry: podplace rewrite -w .
  pass_filenames: false
  files: (?i)(\.(ya?ml|json|krmignore)|kustomization)$
