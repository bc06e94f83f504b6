// Package html reads web pages as the text that a browser shows. It writes no
// Markdown, whose marks around emphasis and links would break up phrases.
package html

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
)

// In XHTML these may be empty, but an HTML parser would take the rest of the file for their content.
var emptyRawElement = regexp.MustCompile(`(?i)<(?:title|script|style|textarea|iframe|noscript|select|template)\b[^<>]*/>`)

// declaration finds a charset declaration. It also matches comments, with an empty group, so that a
// declaration inside a comment is skipped.
var declaration = regexp.MustCompile(`(?is)<!--.*?-->|<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w:.-]+)`)

// Extract decodes a page by its byte order mark, or else by the charset declared in its first
// kilobyte, or else as UTF-8.
func Extract(page []byte, w *document.Writer) (artifact.Metadata, error) {
	page, _, _ = transform.Bytes(unicode.BOMOverride(declared(page).NewDecoder()), page) // Bad bytes become U+FFFD, not errors.
	return ExtractUTF8(page, w)
}

func declared(page []byte) encoding.Encoding {
	for _, match := range declaration.FindAllSubmatch(page[:min(len(page), 1<<10)], -1) {
		// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
		if found, name := charset.Lookup(string(match[1])); found != nil && !strings.HasPrefix(name, "utf-16") {
			return found
		}
	}
	return unicode.UTF8
}

// ExtractUTF8 reads a page that is already UTF-8, and ignores any charset that it declares.
func ExtractUTF8(page []byte, w *document.Writer) (artifact.Metadata, error) {
	page = bytes.TrimPrefix(page, []byte("\ufeff"))
	if head := page[:min(len(page), 4<<10)]; bytes.Contains(head, []byte("<?xml")) || bytes.Contains(head, []byte("/1999/xhtml")) {
		page = emptyRawElement.ReplaceAll(page, nil)
	}
	metadata := artifact.Metadata{Format: "html"}
	root, err := html.ParseWithOptions(bytes.NewReader(page), html.ParseOptionEnableScripting(false))
	if err != nil {
		return metadata, fmt.Errorf("the page cannot be parsed: %w", err)
	}
	(&reader{w: w, metadata: &metadata}).children(root)
	w.Paragraph()
	return metadata, nil
}

type reader struct {
	w        *document.Writer
	metadata *artifact.Metadata
	// lists counts the lists that are open.
	lists int
}

func (r *reader) children(parent *html.Node) {
	for node := range parent.ChildNodes() {
		switch node.Type {
		case html.TextNode:
			r.w.Text(node.Data)
		case html.ElementNode:
			r.element(node)
		}
	}
}

func (r *reader) element(node *html.Node) {
	switch node.Data {
	case "script", "style", "template", "iframe", "noembed", "noframes", "rt", "rp", "datalist", "annotation", "xml", "del":
	case "title":
		if node.Namespace == "" {
			r.metadata.Title = cmp.Or(r.metadata.Title, rawText(node))
			r.w.Margin("title", rawText(node))
			r.w.Break()
		}
	case "meta":
		r.meta(node)
	case "img":
		r.w.Note("image", attribute(node, "alt"))
	case "input":
		r.w.Text(inputText(node))
	case "sup":
		r.w.Raise(true)
		r.children(node)
		r.w.Raise(false)
	case "br":
		r.w.Break()
	case "pre", "textarea", "xmp", "listing", "plaintext":
		r.w.Lines(rawText(node))
	case "ul", "ol", "menu":
		r.list(node)
	case "table":
		r.table(node)
	case "button", "option", "label", "text":
		r.w.Text(" ")
		r.children(node)
		r.w.Text(" ")
	case "p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dl", "dt", "dd", "blockquote", "hr", "address", "center",
		"section", "article", "aside", "header", "footer", "main", "nav", "figure", "figcaption", "details", "summary",
		"form", "fieldset", "legend", "dialog", "hgroup", "body", "caption", "tr", "td", "th":
		r.block(node)
	default:
		r.children(node)
	}
}

func (r *reader) block(node *html.Node) {
	r.w.Break()
	r.children(node)
	r.w.Break()
}

func (r *reader) meta(node *html.Node) {
	content := attribute(node, "content")
	switch strings.ToLower(cmp.Or(attribute(node, "name"), attribute(node, "property"))) {
	case "author", "dc.creator":
		r.metadata.Author = content
	case "created", "date", "dcterms.created", "article:published_time":
		r.metadata.Created = document.ParseTimestamp(content)
	case "changed", "dcterms.modified", "article:modified_time":
		r.metadata.Modified = document.ParseTimestamp(content)
	}
}

func inputText(node *html.Node) string {
	switch strings.ToLower(attribute(node, "type")) {
	case "hidden", "password":
		return ""
	case "checkbox", "radio":
		for _, a := range node.Attr {
			if a.Key == "checked" {
				return " ☒ "
			}
		}
		return " ☐ "
	}
	return " " + attribute(node, "value") + " "
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func rawText(parent *html.Node) string {
	var text strings.Builder
	for node := range parent.Descendants() {
		if node.Type == html.TextNode && node.Parent.Data != "script" && node.Parent.Data != "style" {
			text.WriteString(node.Data)
		} else if node.Data == "br" || node.Data == "div" {
			text.WriteByte('\n')
		}
	}
	return text.String()
}
