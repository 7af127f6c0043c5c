package: admin
output: server.gen.go
generate: {chi-server: true, strict-server: true, models: true}
compatibility:
  always-prefix-enum-values: true
output-options:
  overlay: {path: overlay.yaml}
  skip-prune: true
  skip-enum-validate: true
  prefer-skip-optional-pointer: true
  name-normalizer: ToCamelCaseWithInitialisms
