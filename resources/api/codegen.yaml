package: api
output: types.gen.go
generate: {models: true}
compatibility:
  schema-merging-behavior: v1 # embeds Resource, and so gives every resource its methods
  always-prefix-enum-values: true
output-options:
  overlay: {path: overlay.yaml}
  skip-prune: true
  skip-enum-validate: true
  prefer-skip-optional-pointer: true
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [GB, MB, CIDR, IDs, IPs]
