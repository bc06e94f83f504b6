// Package xlsx reads Excel workbooks.
package xlsx

import (
	"regexp"
	"strconv"
	"strings"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/ooxml"
	"bothy.example/bothy/worker/internal/sheet"
)

type reader struct {
	w       *document.Writer
	strings []string
	styles  sheet.Styles
	people  map[string]string
}

// Extract writes every sheet, hidden ones too, with its comments, text boxes and charts.
func Extract(main ooxml.Part, w *document.Writer) (artifact.Metadata, error) {
	metadata := ooxml.Metadata(main, "xlsx")
	metadata.Pages = 0
	r := &reader{w: w, people: map[string]string{}}
	main.Each("styles", r.readStyles)
	main.Each("sharedStrings", func(_ ooxml.Part, root markup.Element) {
		for item := range root.Find("si") {
			r.strings = append(r.strings, richText(item))
		}
	})
	main.Each("person", func(_ ooxml.Part, root markup.Element) {
		for person := range root.Children() {
			r.people[person.Attr("id")] = person.Attr("displayName")
		}
	})
	main.XML(func(root markup.Element) {
		for element := range root.Find("workbookPr", "sheet", "extLst") {
			switch element.Name {
			case "workbookPr":
				r.styles.From1904 = element.Bool("date1904", false)
			case "sheet":
				metadata.Pages++
				w.Sheet(metadata.Pages, unescape(element.Attr("name")))
				if state := element.Attr("state"); state == "hidden" || state == "veryHidden" {
					w.Line("[hidden sheet]")
				}
				if id := element.Relation("id"); id != "" { // A macro module has none.
					r.sheet(main.Linked(id))
				}
			}
		}
	})
	return metadata, main.Archive.Err()
}

func (r *reader) readStyles(_ ooxml.Part, root markup.Element) {
	for list := range root.Find("numFmts", "cellXfs") {
		for entry := range list.Children() {
			id := entry.Int("numFmtId", 0)
			if list.Name == "numFmts" {
				r.styles.Define(id, entry.Attr("formatCode"))
			} else {
				r.styles.Add(id)
			}
		}
	}
}

// richText leaves out pronunciation guides (rPh), which are not shown in the cell.
func richText(item markup.Element) string {
	var text []byte
	var baseline document.Baseline
	for element := range item.Find("t", "vertAlign", "rPh") {
		switch element.Name {
		case "vertAlign":
			baseline.Raised = element.Attr("val") == "superscript"
		case "t":
			text = baseline.Append(text, element.Text())
			baseline.Raised = false
		}
	}
	return unescape(string(text))
}

var escapePattern = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescape decodes escapes such as _x000D_, which Excel uses for characters that XML cannot hold.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapePattern.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}

func (r *reader) comments(part ooxml.Part) {
	threaded := map[string]bool{}
	part.Each("threadedComment", func(_ ooxml.Part, root markup.Element) {
		for comment := range root.Children() {
			threaded[comment.Attr("ref")] = true
			for text := range comment.Find("text") {
				r.w.Note(sheet.CommentLabel(r.people[comment.Attr("personId")], comment.Attr("ref")), unescape(text.Text()))
			}
		}
	})
	part.Each("comments", func(_ ooxml.Part, root markup.Element) {
		authors := map[int]string{}
		for element := range root.Find("author", "comment") {
			if element.Name == "author" {
				authors[len(authors)] = element.Text()
				// A thread is repeated here for older versions of Excel.
			} else if cell := element.Attr("ref"); !threaded[cell] {
				r.w.Note(sheet.CommentLabel(authors[element.Int("authorId", 0)], cell), richText(element))
			}
		}
	})
}
