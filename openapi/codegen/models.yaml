package: models
output: gen/models/models.go
generate: {models: true}
compatibility: {always-prefix-enum-values: true}
output-options:
  # The types of events are in no JSON reply.
  skip-prune: true
  prefer-skip-optional-pointer: true
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [LFS, OID, SHA256]
  prefer-skip-optional-pointer-with-omitzero: true
  overlay: {path: openapi/codegen/parameters.overlay.yml}
