package: client
output: gen/client/client.go
generate: {client: true}
additional-imports:
  - {package: bothy.example/bothy/gen/models, alias: .}
output-options:
  prefer-skip-optional-pointer: true
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [LFS, OID, SHA256]
  overlay: {path: openapi/codegen/parameters.overlay.yml}
