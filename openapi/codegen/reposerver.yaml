package: reposerver
output: gen/reposerver/server.go
generate: {gin-server: true, strict-server: true}
additional-imports:
  - {package: bothy.example/bothy/gen/models, alias: .}
output-options:
  prefer-skip-optional-pointer: true
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [LFS, OID, SHA256]
  exclude-tags: [control]
  overlay: {path: openapi/codegen/parameters.overlay.yml}
