// Package xlsx reads Excel workbooks.
package xlsx

import (
	"regexp"
	"strconv"
	"strings"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/ooxml"
	"bothy.example/bothy/worker/internal/sheet"
)

type reader struct {
	w        *document.Writer
	embedded document.Embedded
	strings  []sheet.Text
	styles   sheet.Styles
	people   map[string]string
	// strikingRules holds, for each format that conditional formatting can apply, whether it strikes text out.
	strikingRules []bool
}

// Extract writes every sheet, hidden ones too, with its comments, text boxes and charts.
func Extract(main ooxml.Part, w *document.Writer, embedded document.Embedded) (artifact.Metadata, error) {
	metadata := ooxml.Metadata(main, "xlsx")
	metadata.Pages = 0
	r := &reader{w: w, embedded: embedded, people: map[string]string{}}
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
	main.Each("revisionHeaders", r.readRevisions)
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

// readRevisions reads the history of a shared workbook, which has an entry for every save, even without changes.
func (r *reader) readRevisions(headers ooxml.Part, root markup.Element) {
	for header := range root.Children() {
		headers.Linked(header.Relation("id")).XML(func(log markup.Element) {
			for range log.Find("rcc", "rrc", "rm", "ris", "rsnm") {
				r.w.TrackedChange(header.Attr("userName"))
			}
		})
	}
}

func (r *reader) readStyles(_ ooxml.Part, root markup.Element) {
	for list := range root.Find("numFmts", "fonts", "cellXfs", "dxfs", "extLst") {
		for entry := range list.Children() {
			switch id := entry.Int("numFmtId", 0); list.Name {
			case "numFmts":
				r.styles.Define(id, entry.Attr("formatCode"))
			case "fonts":
				r.styles.Fonts = append(r.styles.Fonts, readFont(entry))
			case "cellXfs":
				r.styles.Add(id, entry.Int("fontId", 0))
			case "dxfs":
				r.strikingRules = append(r.strikingRules, readFont(entry).Struck)
			}
		}
	}
}

func readFont(element markup.Element) (font document.Style) {
	for property := range element.Find("strike", "vertAlign", "name", "rFont") {
		switch property.Name {
		case "strike":
			font.Struck = property.Bool("val", true)
		case "vertAlign":
			font.Shift = ooxml.Shift(property.Attr("val"))
		default:
			font.Font = codepage.FontNamed(property.Attr("val"))
		}
	}
	return font
}

// richText leaves out pronunciation guides (rPh), which are not shown in the cell.
func richText(item markup.Element) sheet.Text {
	var runs []sheet.Run
	var font *document.Style
	for element := range item.Find("t", "rPr", "rPh") {
		switch element.Name {
		case "rPr":
			font = new(readFont(element))
		case "t":
			runs = append(runs, sheet.Run{Text: unescape(element.Text()), Font: font})
			font = nil
		}
	}
	if len(runs) == 1 && runs[0].Font == nil {
		return sheet.Text{Plain: runs[0].Text}
	}
	return sheet.Text{Runs: runs}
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
				r.w.Note(sheet.CommentLabel(authors[element.Int("authorId", 0)], cell), richText(element).In(document.Style{}))
			}
		}
	})
}
