package data

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"bothy.example/bothy/internal/content"
)

// YAML reads a file of any number of YAML documents, as one leaf.
func YAML(text string) (*content.Unit, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		err := decoder.Decode(new(any))
		if errors.Is(err, io.EOF) {
			return whole(text)
		}
		if err != nil {
			return nil, err
		}
	}
}
