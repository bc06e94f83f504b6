// Package epub reads electronic books.
package epub

import (
	"cmp"
	"strings"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/archive"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/html"
	"bothy.example/bothy/worker/internal/markup"
)

// Container is the name of the part that identifies an archive as an EPUB.
const Container = "META-INF/container.xml"

// Extract writes the chapters in reading order.
func Extract(files *archive.Archive, w *document.Writer) (artifact.Metadata, error) {
	metadata := artifact.Metadata{Format: "epub"}
	packageName := ""
	files.XML(Container, func(root markup.Element) {
		for file := range root.Find("rootfile") {
			packageName = cmp.Or(packageName, archive.Resolve("/", file.Attr("full-path")))
		}
	})
	if !files.Require(packageName) {
		return metadata, files.Err()
	}
	// Only an encrypted chapter means that the book is locked: fonts are often listed here just
	// because they are obfuscated.
	locked := map[string]bool{}
	files.XML("META-INF/encryption.xml", func(root markup.Element) {
		for reference := range root.Find("CipherReference") {
			locked[archive.Resolve("/", reference.Attr("URI"))] = true
		}
	})
	for _, chapter := range readPackage(files, packageName, &metadata) {
		if locked[chapter] {
			return metadata, document.ErrEncrypted
		}
		if w.Full() || !files.Require(chapter) {
			break
		}
		if err := html.ExtractChapter(files.Bytes(chapter), w); err != nil {
			return metadata, err
		}
	}
	return metadata, files.Err()
}

func readPackage(files *archive.Archive, name string, metadata *artifact.Metadata) (chapters []string) {
	pages := map[string]string{}
	files.XML(name, func(root markup.Element) {
		for element := range root.Find("title", "creator", "date", "meta", "item", "itemref") {
			switch element.Name {
			case "title":
				metadata.Title = cmp.Or(metadata.Title, element.Text())
			case "creator":
				metadata.Author = cmp.Or(metadata.Author, element.Text())
			case "date":
				metadata.Created = cmp.Or(metadata.Created, document.ParseTimestamp(element.Text()))
			case "meta":
				if element.Attr("property") == "dcterms:modified" {
					metadata.Modified = document.ParseTimestamp(element.Text())
				}
			case "item":
				if kind := element.Attr("media-type"); !strings.HasPrefix(kind, "image/") || strings.Contains(kind, "svg") {
					pages[element.Attr("id")] = archive.Resolve(name, element.Attr("href"))
				}
			case "itemref":
				if page, ok := pages[element.Attr("idref")]; ok {
					chapters = append(chapters, page)
				}
			}
		}
	})
	return chapters
}
