// Package html reads web pages as the text that a browser shows. It writes no
// Markdown, whose marks around emphasis and links would break up phrases.
package html

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/worker/internal/document"
)

// In XHTML these may be empty, but an HTML parser would take the rest of the file for their content.
var emptyRawElement = regexp.MustCompile(`(?i)<(?:title|script|style|textarea|iframe|noscript|select|template)\b[^<>]*/>`)

// declaration finds a charset declaration. It also matches comments, with an empty group, so that a
// declaration inside a comment is skipped.
var declaration = regexp.MustCompile(`(?is)<!--.*?-->|<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w:.-]+)`)

// Extract decodes a page by its byte order mark, or else by the charset declared in its first
// kilobytes, or else as any plain text.
func Extract(page []byte, w *document.Writer) (artifact.Metadata, error) {
	return read([]byte(w.Decode(Declared(page), page)), w, w.Link)
}

// ExtractChapter is Extract for a page of a book, whose links to other pages are left out.
func ExtractChapter(page []byte, w *document.Writer) error {
	_, err := read([]byte(w.Decode(Declared(page), page)), w, func(target string) {
		if strings.Contains(target, ":") {
			w.Link(target)
		}
	})
	return err
}

// Declared returns the charset that a page declares. It is nil if there is none, or a byte order mark.
func Declared(page []byte) encoding.Encoding {
	if bytes.HasPrefix(page, []byte(textcode.ByteOrderMark)) || textcode.IsUTF16(page) {
		return nil
	}
	for _, match := range declaration.FindAllSubmatch(page[:min(len(page), 16<<10)], -1) {
		// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
		if found, name := charset.Lookup(string(match[1])); found != nil && !strings.HasPrefix(name, "utf-16") {
			return found
		}
	}
	return nil
}

// ExtractUTF8 reads a page that is already UTF-8, and ignores any charset that it declares.
func ExtractUTF8(page []byte, w *document.Writer) (artifact.Metadata, error) {
	return read(page, w, w.Link)
}

func read(page []byte, w *document.Writer, link func(target string)) (artifact.Metadata, error) {
	page = bytes.TrimPrefix(page, []byte("\ufeff"))
	if head := page[:min(len(page), 4<<10)]; bytes.Contains(head, []byte("<?xml")) || bytes.Contains(head, []byte("/1999/xhtml")) {
		page = emptyRawElement.ReplaceAll(page, nil)
	}
	metadata := artifact.Metadata{Format: "html"}
	root, err := html.ParseWithOptions(bytes.NewReader(page), html.ParseOptionEnableScripting(false))
	if err != nil {
		return metadata, fmt.Errorf("the page cannot be parsed: %w", err)
	}
	(&reader{w: w, metadata: &metadata, link: link, styles: readStyleSheet(root)}).children(root)
	w.Paragraph()
	return metadata, nil
}

type reader struct {
	w        *document.Writer
	metadata *artifact.Metadata
	link     func(target string)
	styles   styleSheet
	// lists counts the lists that are open.
	lists int
}

func (r *reader) children(parent *html.Node) {
	for node := range parent.ChildNodes() {
		switch node.Type {
		case html.TextNode:
			r.w.Text(node.Data)
		case html.ElementNode:
			r.styled(node, func() { r.element(node) })
		}
	}
}

// styled calls write with the look of an element's text.
func (r *reader) styled(node *html.Node, write func()) {
	outer := r.w.Style()
	r.w.SetStyle(r.styles.style(node, outer))
	write()
	r.w.SetStyle(outer)
}

func (r *reader) element(node *html.Node) {
	switch node.Data {
	case "script", "style", "template", "iframe", "noembed", "noframes", "rt", "rp", "datalist", "annotation", "xml":
	case "title":
		if node.Namespace == "" && node.FirstChild != nil {
			r.metadata.Title = cmp.Or(r.metadata.Title, node.FirstChild.Data)
			r.w.Margin("title", node.FirstChild.Data)
			r.w.Break()
		}
	case "meta":
		r.meta(node)
	case "img":
		r.w.Note("image", attribute(node, "alt"))
	case "input":
		r.w.Text(inputText(node))
	case "a", "area":
		r.link(attribute(node, "href"))
		r.children(node)
	case "br":
		r.w.Break()
	case "pre", "textarea", "xmp", "listing", "plaintext":
		r.w.Break()
		line := &document.Line{Style: r.w.Style()}
		r.preformatted(node, line)
		r.w.SetStyle(document.Style{})
		r.w.Lines(line.Take())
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

func (r *reader) preformatted(parent *html.Node, line *document.Line) {
	for node := range parent.ChildNodes() {
		if node.Type == html.TextNode {
			line.Add(node.Data)
		}
		if node.Type != html.ElementNode || node.Data == "script" || node.Data == "style" {
			continue
		}
		if node.Data == "br" || node.Data == "div" {
			line.Add("\n")
		}
		r.link(attribute(node, "href"))
		outer := line.Style
		line.Style = r.styles.style(node, outer)
		r.preformatted(node, line)
		line.Style = outer
	}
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
		if hasAttribute(node, "checked") {
			return " ☒ "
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

func hasAttribute(node *html.Node, name string) bool {
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name })
}
