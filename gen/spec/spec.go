// Package spec holds the OpenAPI document, joined from the files in openapi/.
package spec

import _ "embed" // for the document

//go:embed openapi.yaml
var document string

// YAML returns the document.
func YAML() string { return document }
