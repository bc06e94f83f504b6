// Package format picks the adapter that turns a file into a tree of units. To add a format, write
// an adapter in a package below this one, and add it to Of and Parse.
package format

import (
	"path"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format/data"
	"bothy.example/bothy/internal/content/format/lines"
	"bothy.example/bothy/internal/content/format/prose"
	"bothy.example/bothy/internal/content/format/table"
)

// Format is a way to read a file.
type Format int

// Lines is for source code, and for any file that its own format's adapter cannot parse.
const (
	Lines Format = iota
	// Indented is Lines with the lines grouped by their indentation. No file name promises it.
	Indented
	Records
	Markdown
	Plain
	CSV
	TSV
	JSON
	YAML
	TOML
	Notebook
)

const byteOrderMark = "\ufeff"

// Of returns the format that a file's name promises.
func Of(file string) Format {
	name := strings.ToLower(path.Base(file))
	if name == "cmakelists.txt" {
		return Lines
	}
	switch path.Ext(name) {
	case ".log", ".jsonl", ".ndjson":
		return Records
	case ".md", ".markdown", ".mdx", ".qmd", ".rmd":
		return Markdown
	case ".txt", ".text":
		return Plain
	case ".csv", ".psv":
		return CSV
	case ".tsv", ".tab":
		return TSV
	case ".json", ".geojson", ".jsonld":
		return JSON
	case ".yaml", ".yml":
		return YAML
	case ".toml":
		return TOML
	case ".ipynb":
		return Notebook
	}
	return Lines
}

// IsProse reports whether the format is for sentences.
func (f Format) IsProse() bool { return f == Markdown || f == Plain }

// IsData reports whether the format says for certain where each row, key and element ends.
func (f Format) IsData() bool { return f >= CSV }

// Parse returns a file's tree. Earlier is the tree of an earlier version, or nil. It settles
// what one version alone cannot, such as whether a column was renamed.
func (f Format) Parse(text string, earlier *content.Unit) (*content.Unit, error) {
	body, marked := strings.CutPrefix(text, byteOrderMark)
	root, err := f.parse(body, earlier)
	if err == nil && marked {
		root.Text, root.Open = text, byteOrderMark+root.Open
	}
	return root, err
}

func (f Format) parse(text string, earlier *content.Unit) (*content.Unit, error) {
	switch f {
	case Indented:
		return lines.ParseIndented(text)
	case Records:
		return lines.Parse(text, content.Record)
	case Markdown, Plain:
		return prose.Parse(text, f == Markdown, earlier)
	case CSV, TSV:
		return table.Parse(text, f == TSV, earlier)
	case JSON:
		return data.JSON(text)
	case YAML:
		return data.YAML(text)
	case TOML:
		return data.TOML(text)
	case Notebook:
		return data.Notebook(text)
	default:
		return lines.Parse(text, content.Line)
	}
}
