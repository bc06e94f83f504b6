// Package odf reads OpenDocument texts, spreadsheets, presentations and drawings.
package odf

import (
	"bytes"
	"cmp"
	"strings"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/archive"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
)

const mediaTypePrefix = "application/vnd.oasis.opendocument."

type reader struct {
	w     *document.Writer
	files *archive.Archive
	styles
	list listState
	// pages counts slides or sheets.
	pages int
	// declared holds a presentation's footers and headers by name.
	declared map[string]string
	// inObject is set inside an embedded chart, whose own objects are not followed. inMargin is set
	// inside a header or footer.
	inObject, inMargin bool
	// inHidden is set inside a hidden section or shape, which no style can make visible.
	inHidden bool
	embedded document.Embedded
	// objects names the embedded files that have been referred to and not written yet.
	objects []string
}

// Format returns the usual extension of an OpenDocument package, or "" for any other archive.
func Format(files *archive.Archive) string {
	kind, _ := strings.CutPrefix(string(bytes.TrimSpace(files.Bytes("mimetype"))), mediaTypePrefix)
	return map[string]string{
		"text": "odt", "text-template": "ott", "text-master": "odm", "text-web": "oth",
		"spreadsheet": "ods", "spreadsheet-template": "ots", "presentation": "odp", "presentation-template": "otp",
		"graphics": "odg", "graphics-template": "otg",
	}[kind]
}

// Extract writes the document as it reads with every tracked change accepted.
func Extract(files *archive.Archive, format string, w *document.Writer, embedded document.Embedded) (artifact.Metadata, error) {
	if isEncrypted(files) {
		return artifact.Metadata{Format: format}, document.ErrEncrypted
	}
	metadata := readMetadata(files)
	metadata.Format = format
	r := &reader{w: w, files: files, embedded: embedded, styles: newStyles(), declared: map[string]string{}}
	files.XML("styles.xml", r.readStyles)
	if files.Require("content.xml") {
		files.XML("content.xml", r.content)
	}
	metadata.Pages = cmp.Or(r.pages, metadata.Pages)
	return metadata, files.Err()
}

func isEncrypted(files *archive.Archive) (encrypted bool) {
	files.XML("META-INF/manifest.xml", func(root markup.Element) {
		for range root.Find("encryption-data") {
			encrypted = true
		}
	})
	return encrypted
}

func readMetadata(files *archive.Archive) (metadata artifact.Metadata) {
	files.XML("meta.xml", func(root markup.Element) {
		for property := range root.Find("title", "initial-creator", "creator", "creation-date", "date", "document-statistic") {
			switch property.Name {
			case "title":
				metadata.Title = property.Text()
			case "initial-creator":
				metadata.Author = cmp.Or(property.Text(), metadata.Author)
			case "creator":
				metadata.Author = cmp.Or(metadata.Author, property.Text())
			case "creation-date":
				metadata.Created = document.ParseTimestamp(property.Text())
			case "date":
				metadata.Modified = document.ParseTimestamp(property.Text())
			default:
				metadata.Pages = max(property.Int("page-count", 0), 0)
			}
		}
	})
	return metadata
}

func (r *reader) content(root markup.Element) {
	for element := range root.Find("font-face-decls", "automatic-styles", "text", "spreadsheet", "presentation", "drawing") {
		switch element.Name {
		case "font-face-decls", "automatic-styles":
			r.readStyles(element)
		case "text":
			r.writeMargins(r.allMargins, "header")
			r.w.Break()
			r.blocks(element)
			r.writeMargins(r.allMargins, "footer")
			r.writeObjects()
		case "spreadsheet":
			r.sheets(element)
		default:
			r.slides(element)
		}
	}
}

func (r *reader) slides(body markup.Element) {
	for element := range body.Children() {
		switch element.Name {
		case "header-decl", "footer-decl":
			r.declared[element.Attr("name")] = element.Text()
		case "page":
			r.pages++
			if body.Name == "drawing" {
				r.w.Page(r.pages)
			} else {
				r.w.Slide(r.pages)
			}
			if r.hidden[element.Attr("style-name")] {
				r.w.Line("[hidden slide]")
			}
			r.blocks(element)
			r.w.Margin("header", r.declared[element.Attr("use-header-name")])
			r.w.Margin("footer", r.declared[element.Attr("use-footer-name")])
			r.writeObjects()
		}
	}
}

func (r *reader) writeObjects() {
	for _, name := range r.objects {
		r.files.Nested(name, func(content []byte) { r.embedded("", content) })
	}
	r.objects = nil
}
