// Command bundle joins the files of the spec into one document on standard output.
package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"
)

func main() {
	if err := bundle(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "bundle:", err)
		os.Exit(1)
	}
}

func bundle(rootFile string, partFiles []string) error {
	root, err := load(rootFile, rootFile)
	if err != nil {
		return err
	}
	root.Content[0].HeadComment = "Generated from the files in openapi/. DO NOT EDIT."
	for _, file := range partFiles {
		part, err := load(file, rootFile)
		if err != nil {
			return err
		}
		extend(child(root, "paths"), child(part, "paths"))
		for _, kind := range []string{"parameters", "responses", "schemas"} {
			extend(child(child(root, "components"), kind), child(child(part, "components"), kind))
		}
	}
	encoder := yaml.NewEncoder(os.Stdout)
	encoder.SetIndent(2)
	return encoder.Encode(root)
}

// load reads a file, with its references to the root made local.
func load(file, rootFile string) (*yaml.Node, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(bytes.ReplaceAll(text, []byte(filepath.Base(rootFile)+"#"), []byte("#")), &document); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return document.Content[0], nil
}

func child(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return &yaml.Node{}
}

func extend(mapping, with *yaml.Node) {
	mapping.Style = 0
	mapping.Content = append(mapping.Content, with.Content...)
}
