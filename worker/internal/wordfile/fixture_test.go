package wordfile_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/fixture"
	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/wordfile"
)

const spaces = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="` + opc.RelationSpace + `"` +
	` xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml"` +
	` xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"` +
	` xmlns:v="urn:schemas-microsoft-com:vml" xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart"`

// parts are a test file's other parts, by their names. The name is the relation's id too, and its kind once its digits are cut off.
type parts map[string]string

// docx builds a file whose body is some markup.
func docx(body string, more ...parts) []byte {
	files := fixture.Parts{
		"[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/></Types>`,
		"word/document.xml":   `<w:document` + spaces + `><w:body>` + body + `</w:body></w:document>`,
	}
	relation := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id=%q Type="%s/%s" Target=%q/>`, id, opc.RelationSpace, kind, target)
	}
	roots, relations := relation("main", "officeDocument", "word/document.xml"), ""
	all := parts{}
	for _, each := range more {
		for name, content := range each {
			all[name] = content
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		content := all[name]
		switch kind := strings.TrimRight(name, "0123456789"); kind {
		case "program":
			files["docProps/app.xml"] = "<Properties><Application>" + content + "</Application></Properties>"
			roots += relation(name, "extended-properties", "docProps/app.xml")
		case "origin":
			files["origin.sigs"] = content
			roots += relation(name, kind, "origin.sigs")
		case "hyperlink":
			relations += strings.Replace(relation(name, kind, content), "/>", ` TargetMode="External"/>`, 1)
		case "image", "vbaProject":
			files["word/"+name+".bin"] = content
			relations += relation(name, kind, name+".bin")
		default:
			files["word/"+name+".xml"] = "<w:" + kind + spaces + ">" + content + "</w:" + kind + ">"
			relations += relation(name, kind, name+".xml")
		}
	}
	files["_rels/.rels"] = "<Relationships>" + roots + "</Relationships>"
	files["word/_rels/document.xml.rels"] = "<Relationships>" + relations + "</Relationships>"
	return fixture.Zip(files)
}

func run(text string, properties ...string) string {
	return `<w:r><w:rPr>` + strings.Join(properties, "") + `</w:rPr><w:t xml:space="preserve">` + text + `</w:t></w:r>`
}

const bold, italic = "<w:b/>", "<w:i/>"

// p makes a paragraph. What is not markup becomes a run.
func p(contents ...string) string {
	for i, each := range contents {
		if each != "" && !strings.HasPrefix(each, "<") {
			contents[i] = run(each)
		}
	}
	return "<w:p>" + strings.Join(contents, "") + "</w:p>"
}

// text makes a paragraph of each line, and a table of each run of lines that have cells.
func text(lines string) string {
	var body strings.Builder
	for line := range strings.SplitSeq(lines, "\n") {
		if !strings.Contains(line, "|") {
			body.WriteString(p(line))
			continue
		}
		body.WriteString("<w:tbl><w:tr>")
		for cell := range strings.SplitSeq(line, "|") {
			body.WriteString("<w:tc>" + text(strings.ReplaceAll(cell, "/", "\n")) + "</w:tc>")
		}
		body.WriteString("</w:tr></w:tbl>")
	}
	return strings.ReplaceAll(body.String(), "</w:tbl><w:tbl>", "")
}

func commented(id int, contents string) string {
	return fmt.Sprintf(`<w:commentRangeStart w:id="%d"/>%s<w:commentRangeEnd w:id="%[1]d"/><w:r><w:commentReference w:id="%[1]d"/></w:r>`, id, contents)
}

func comment(id int, author, words string) string {
	return fmt.Sprintf(`<w:comment w:id="%d" w:author=%q><w:p w14:paraId="0000000%[1]d">%[3]s</w:p></w:comment>`, id, author, run(words))
}

func noteAt(id int) string { return fmt.Sprintf(`<w:r><w:footnoteReference w:id="%d"/></w:r>`, id) }

func footnotes(texts ...string) parts {
	all := ""
	for i, words := range texts {
		all += fmt.Sprintf(`<w:footnote w:id="%d">%s</w:footnote>`, i+1, p(words))
	}
	return parts{"footnotes": all}
}

func drawing(width int, graphic string) string {
	return fmt.Sprintf(`<w:r><w:drawing><wp:inline><wp:extent cx="%d" cy="900000"/><wp:docPr id="1"/>%s</wp:inline></w:drawing></w:r>`, width*100_000, graphic)
}

func picture(width int) string { return drawing(width, `<a:blip r:embed="image1"/>`) }

func textBox(lines string) string {
	return `<w:r><w:pict><v:shape style="position:absolute"><v:textbox><w:txbxContent>` + text(lines) + `</w:txbxContent></v:textbox></v:shape></w:pict></w:r>`
}

func fieldChar(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }

func field(code, result string) string {
	return fieldChar("begin") + `<w:r><w:instrText>` + code + `</w:instrText></w:r>` + fieldChar("separate") + run(result) + fieldChar("end")
}

func control(settings, contents string) string {
	return `<w:sdt><w:sdtPr>` + settings + `</w:sdtPr><w:sdtContent>` + contents + `</w:sdtContent></w:sdt>`
}

func tracked(tag, words string) string {
	return strings.NewReplacer("TAG", tag, "w:t ", map[string]string{"ins": "w:t ", "del": "w:delText "}[tag], "w:t>", map[string]string{"ins": "w:t>", "del": "w:delText>"}[tag]).
		Replace(`<w:TAG w:id="1" w:author="Ana">` + run(words) + `</w:TAG>`)
}

const withHeader = `<w:sectPr><w:headerReference w:type="default" r:id="header1"/></w:sectPr>`

// linesOf returns a file's text, as blame shows it.
func linesOf(t *testing.T, file []byte) string {
	t.Helper()
	units, err := wordfile.Units(file)
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for i, unit := range units {
		if i > 0 && !unit.Continues {
			all.WriteByte('\n')
		}
		all.WriteString(unit.Text)
	}
	return strings.ReplaceAll(all.String(), " | ", "|")
}

// markupOf returns all of a file's parts, without the prefix of Word's namespace and without empty properties.
func markupOf(t *testing.T, file []byte) string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	var all bytes.Buffer
	for _, part := range archive.File {
		content, err := part.Open()
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(&all, content)
	}
	return regexp.MustCompile(`w:| xmlns(:\w+)?="[^"]*"| xml:space="preserve"|<w:rPr/>|<w:rPr></w:rPr>`).ReplaceAllString(all.String(), "")
}

// expectMarkup checks a file against regular expressions. One that starts with ! must not match.
func expectMarkup(t *testing.T, file []byte, patterns ...string) {
	t.Helper()
	markup := markupOf(t, file)
	for _, pattern := range patterns {
		pattern, absent := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile(pattern).MatchString(markup) == absent {
			t.Errorf("%s: want a match: %v, in\n%s", pattern, !absent, markup)
		}
	}
}

func merge(t *testing.T, base, theirs, mine []byte, choices office.Choices) office.Result {
	t.Helper()
	result, err := wordfile.Merge(base, theirs, mine, choices)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func mustMerge(t *testing.T, base, theirs, mine []byte) []byte {
	t.Helper()
	result := merge(t, base, theirs, mine, office.Choices{})
	if result.Conflict != "" {
		t.Fatalf("conflict %s: %s %+v", result.Conflict, result.Why, result.Places)
	}
	return result.Content
}
