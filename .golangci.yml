version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gochecknoglobals
    - gochecknoinits
    - gocognit
    - misspell
    - nilerr
    - revive
    - unconvert
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 30
    errcheck:
      # A failed write to a terminal or a client has nowhere to be reported.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      # Tables of test cases read better without the fixture package's name on every call.
      - {path: _test\.go, linters: [revive], text: dot-imports}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [bothy.example/bothy]
