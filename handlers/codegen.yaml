package: handlers
output: server.gen.go
generate: {chi-server: true, strict-server: true}
additional-imports:
  - {alias: ., package: github.com/onceplane/onceplane/resources/api}
compatibility:
  schema-merging-behavior: v1
output-options:
  overlay: {path: ../resources/api/overlay.yaml}
  prefer-skip-optional-pointer: true
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [GB, MB, CIDR, IDs, IPs]
