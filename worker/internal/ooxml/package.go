// Package ooxml is what Word, Excel and PowerPoint files share: parts and their
// relationships, properties, and the text of drawings, charts and SmartArt.
package ooxml

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/archive"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
)

// Part is a file in the package, with its links to others.
type Part struct {
	Archive *archive.Archive
	Name    string
	byID    map[string]string
	// external holds the targets of links that lead out of the package, by id.
	external map[string]string
	// byKind is keyed by the last segment of a relationship's type, which is the same in strict and
	// transitional files.
	byKind map[string][]string
}

// Main returns the package's document, workbook or presentation, and the name of its root element.
func Main(files *archive.Archive) (main Part, root string) {
	// Scripts that write these files sometimes leave out the link to the main part.
	for _, name := range append(Open(files, "/").byKind["officeDocument"], "/word/document.xml", "/xl/workbook.xml", "/ppt/presentation.xml") {
		if path.Ext(name) != ".bin" && files.Has(name) {
			files.XML(name, func(element markup.Element) { root = element.Name })
			return Open(files, name), root
		}
	}
	return Part{}, ""
}

// Open reads a part's relationships.
func Open(files *archive.Archive, name string) Part {
	part := Part{Archive: files, Name: name, byID: map[string]string{}, external: map[string]string{}, byKind: map[string][]string{}}
	dir, base := path.Split(name)
	files.XML(dir+"_rels/"+base+".rels", func(root markup.Element) {
		for link := range root.Children() {
			if link.Attr("TargetMode") == "External" {
				part.external[link.Attr("Id")] = link.Attr("Target")
			} else {
				target := archive.Resolve(name, link.Attr("Target"))
				kind := path.Base(link.Attr("Type"))
				part.byID[link.Attr("Id")] = target
				part.byKind[kind] = append(part.byKind[kind], target)
			}
		}
	})
	return part
}

// XML gives the part's root element to visit.
func (p Part) XML(visit func(root markup.Element)) { p.Archive.XML(p.Name, visit) }

// Linked returns the part that a relationship id leads to, which may not exist.
func (p Part) Linked(id string) Part { return Open(p.Archive, cmp.Or(p.byID[id], "/"+id)) }

// External returns the address that a relationship id leads to, or "" if it stays in the package.
func (p Part) External(id string) string { return p.external[id] }

// Related returns the names of the parts of a kind that this one links to.
func (p Part) Related(kind string) []string { return p.byKind[kind] }

// Embedded gives each file that is embedded in this part to read, except those whose id is deleted.
func (p Part) Embedded(read document.Embedded, deleted ...string) {
	skipped := map[string]bool{}
	for _, id := range deleted {
		skipped[p.byID[id]] = true
	}
	for _, name := range slices.Concat(p.byKind["package"], p.byKind["oleObject"]) {
		if !skipped[name] {
			skipped[name] = true
			p.Archive.Nested(name, func(content []byte) { read("", content) })
		}
	}
}

// Each visits the parts of a kind, such as "footnotes", that this one links to.
func (p Part) Each(kind string, visit func(part Part, root markup.Element)) {
	for _, name := range p.byKind[kind] {
		part := Open(p.Archive, name)
		part.XML(func(root markup.Element) { visit(part, root) })
	}
}

// Metadata reads the package's properties. Pass the plain format, such as "docx". It is replaced by
// the macro or template variant if the main part's content type says so.
func Metadata(main Part, format string) artifact.Metadata {
	metadata := artifact.Metadata{Format: variant(main, format)}
	read := func(_ Part, root markup.Element) {
		for property := range root.Children() {
			switch property.Name {
			case "title":
				metadata.Title = property.Text()
			case "creator":
				metadata.Author = property.Text()
			case "created":
				metadata.Created = document.ParseTimestamp(property.Text())
			case "modified":
				metadata.Modified = document.ParseTimestamp(property.Text())
			case "Pages":
				pages, _ := strconv.ParseUint(property.Text(), 10, 24)
				metadata.Pages = int(pages)
			}
		}
	}
	top := Open(main.Archive, "/")
	for _, kind := range []string{"core-properties", "extended-properties", "extendedProperties"} {
		top.Each(kind, read)
	}
	return metadata
}

func variant(main Part, format string) string {
	contentType := ""
	main.Archive.XML("[Content_Types].xml", func(root markup.Element) {
		for override := range root.Find("Override") {
			if archive.Resolve("/", override.Attr("PartName")) == main.Name {
				contentType = override.Attr("ContentType")
			}
		}
	})
	stem := format[:3]
	if strings.Contains(contentType, "template") {
		stem = map[string]string{"doc": "dot", "xls": "xlt", "ppt": "pot"}[stem]
	} else if strings.Contains(contentType, "slideshow") {
		stem = "pps"
	}
	if strings.Contains(contentType, "macroEnabled") {
		return stem + "m"
	}
	return stem + "x"
}
