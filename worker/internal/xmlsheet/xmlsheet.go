// Package xmlsheet reads the XML spreadsheets of Excel 2003, which many programs export under the name .xls.
package xmlsheet

import (
	"cmp"
	"fmt"
	"io"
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
	metadata artifact.Metadata
	styles   sheet.Styles
	// named holds each style by its id, including what it inherits.
	named map[string]style
}

type style struct {
	index, format int
	font          document.Style
}

// Extract writes every sheet, hidden ones too, with its comments.
func Extract(file io.Reader, w *document.Writer) (artifact.Metadata, error) {
	r := &reader{w: w, metadata: artifact.Metadata{Format: "spreadsheetml"}, named: map[string]style{}}
	r.addStyle("Default", style{})
	err := markup.Read(file, w.Full, func(root markup.Element) {
		for element := range root.Find("Title", "Author", "Created", "LastSaved", "Date1904", "Style", "Worksheet") {
			switch element.Name {
			case "Title":
				r.metadata.Title = element.Text()
			case "Author":
				r.metadata.Author = element.Text()
			case "Created":
				r.metadata.Created = document.ParseTimestamp(element.Text())
			case "LastSaved":
				r.metadata.Modified = document.ParseTimestamp(element.Text())
			case "Date1904":
				r.styles.From1904 = true
			case "Style":
				r.readStyle(element)
			default:
				r.worksheet(element)
			}
		}
	})
	if err != nil {
		return r.metadata, fmt.Errorf("the file is cut off or damaged: %w", err)
	}
	return r.metadata, nil
}

func (r *reader) readStyle(element markup.Element) {
	read := r.style(element.Attr("Parent"))
	for property := range element.Children() {
		switch property.Name {
		case "Font":
			read.font = document.Style{
				Struck: property.Bool("StrikeThrough", false), Font: codepage.FontNamed(property.Attr("FontName")),
				Shift: ooxml.Shift(strings.ToLower(property.Attr("VerticalAlign"))),
			}
		case "NumberFormat":
			const firstCustomFormat = 164
			read.format = firstCustomFormat + len(r.styles.Fonts)
			r.styles.Define(read.format, formatCode(property.Attr("Format")))
		}
	}
	r.addStyle(element.Attr("ID"), read)
}

func (r *reader) addStyle(id string, added style) {
	added.index = len(r.styles.Fonts)
	r.styles.Fonts = append(r.styles.Fonts, added.font)
	r.styles.Add(added.format, added.index)
	r.named[id] = added
}

func (r *reader) style(id string) style { return r.named[cmp.Or(id, "Default")] }

// formatCode expands the formats that have names. Those that follow the reader's locale become ISO
// 8601, or lose their currency sign.
func formatCode(name string) string {
	return cmp.Or(map[string]string{
		"General Number": "General", "Fixed": "0.00", "Standard": "#,##0.00", "Percent": "0.00%", "Scientific": "0.00E+00",
		"Currency": "#,##0.00;(#,##0.00)", "Euro Currency": `"€"#,##0.00;("€"#,##0.00)`,
		"General Date": "yyyy-mm-dd hh:mm", "Long Date": "yyyy-mm-dd", "Short Date": "yyyy-mm-dd", "Medium Date": "dd-mmm-yy",
		"Long Time": "h:mm:ss AM/PM", "Medium Time": "h:mm AM/PM", "Short Time": "h:mm",
		"Yes/No": `"Yes";"Yes";"No"`, "True/False": `"True";"True";"False"`, "On/Off": `"On";"On";"Off"`,
	}[name], name)
}

func (r *reader) worksheet(element markup.Element) {
	r.metadata.Pages++
	r.w.Sheet(r.metadata.Pages, element.Attr("Name"))
	for part := range element.Find("Table", "Visible", "Header", "Footer") {
		switch part.Name {
		case "Table":
			r.table(part)
		case "Visible":
			if strings.HasSuffix(part.Text(), "Hidden") {
				r.w.Line("[hidden sheet]")
			}
		default:
			r.w.Margin(strings.ToLower(part.Name), sheet.MarginText(part.Attr("Data")))
		}
	}
}
