version: "2"
linters:
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    nolintlint: {require-explanation: true, require-specific: true}
    testifylint: {disable: [require-error, float-compare, encoded-compare]}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports: {local-prefixes: [github.com/onceplane/onceplane]}
issues: {max-issues-per-linter: 0, max-same-issues: 0}
