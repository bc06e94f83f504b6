# Optional parameters stay pointers in Go: the generated client would send a zero value.
overlay: 1.0.0
info: {title: Optional parameters as pointers, version: "1"}
actions:
  - target: $.paths.*.*.parameters[?(@.in)]
    update: {x-go-type-skip-optional-pointer: false}
  - target: $.components.parameters.*
    update: {x-go-type-skip-optional-pointer: false}
