package: models
output: gen/models/models.go
generate: {models: true}
compatibility: {always-prefix-enum-values: true}
output-options:
  prefer-skip-optional-pointer: true
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [LFS, OID, SHA256]
  prefer-skip-optional-pointer-with-omitzero: true
  overlay: {path: openapi/codegen/parameters.overlay.yml}
