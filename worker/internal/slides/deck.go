// Package slides compares and blames presentations, slide by slide, whichever programs saved them.
package slides

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

type deck struct {
	pkg *opc.Package
	// program is the one that saved the file.
	program string
	authors map[string]string
	slides  []*slide
	digests map[string]string
}

type slide struct {
	number      int
	part, title string
	hidden      bool
	lines       []line
	// pictures and charts identify those on the slide.
	pictures, charts []string
}

// line is a paragraph or a table row.
type line struct {
	// where is empty for the text of the slide itself.
	where string
	// cells has one element for a paragraph.
	cells []string
	isRow bool
	// emphasis lists the words that are bold, italic, underlined or struck out, and links has the addresses that the line leads to.
	emphasis, links string
}

func (l line) text() string { return strings.Join(l.cells, " | ") }

func (s *slide) name() string {
	if s.title == "" {
		return fmt.Sprint("slide ", s.number)
	}
	return fmt.Sprintf("slide %d: %s", s.number, s.title)
}

func open(file []byte) (*deck, error) {
	pkg, err := opc.Open(file)
	if err != nil {
		return nil, err
	}
	main := pkg.Main()
	if pkg.XML(main).Tag != "presentation" {
		pkg.Fail("it is not a presentation")
	}
	d := &deck{pkg: pkg, authors: map[string]string{}, digests: map[string]string{}}
	d.program = textOf(opc.Child(pkg.XML(pkg.Related(opc.Root, "extended-properties")), "Application"))
	for _, kind := range []string{"commentAuthors", "authors"} {
		for _, author := range pkg.XML(pkg.Related(main, kind)).ChildElements() {
			d.authors[opc.Attr(author, "id")] = opc.Attr(author, "name")
		}
	}
	seen := map[string]bool{}
	for i, entry := range opc.Children(opc.Child(pkg.XML(main), "sldIdLst"), "sldId") {
		s := &slide{number: i + 1, part: pkg.Relation(main, opc.RelationID(entry)).Target}
		if !pkg.Has(s.part) || seen[s.part] {
			pkg.Fail("its slide %d is missing", s.number)
			break
		}
		seen[s.part] = true
		d.read(s)
		d.slides = append(d.slides, s)
	}
	return d, pkg.Err()
}

func textOf(element *etree.Element) string {
	if element == nil {
		return ""
	}
	return element.Text()
}

func (d *deck) read(s *slide) {
	root := d.pkg.XML(s.part)
	s.hidden = slices.Contains([]string{"0", "false"}, opc.Attr(root, "show"))
	d.shapes(s, s.part, opc.Child(root, "cSld", "spTree"), "")
	if notes := d.pkg.Related(s.part, "notesSlide"); notes != "" {
		d.shapes(s, notes, opc.Child(d.pkg.XML(notes), "cSld", "spTree"), "speaker notes")
	}
	for _, relation := range d.pkg.Relations(s.part) {
		if relation.Kind() != "comments" {
			continue
		}
		for _, comment := range opc.Find(d.pkg.XML(relation.Target), "cm", "reply") {
			where := strings.TrimSuffix("comment by "+d.authors[opc.Attr(comment, "authorId")], " by ")
			s.add(line{where: where, cells: []string{oneLine(textOf(opc.Child(comment, "text")))}})
			d.paragraphs(s, relation.Target, opc.Child(comment, "txBody"), where)
		}
	}
	slices.Sort(s.pictures)
	slices.Sort(s.charts)
}

func (s *slide) add(l line) {
	if slices.ContainsFunc(l.cells, func(cell string) bool { return cell != "" }) {
		s.lines = append(s.lines, l)
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (d *deck) shapes(s *slide, part string, parent *etree.Element, where string) {
	if parent == nil {
		return
	}
	for _, element := range parent.ChildElements() {
		switch element.Tag {
		case "Fallback":
		case "sp":
			d.shape(s, part, element, where)
		case "tbl":
			d.table(s, part, element, cmp.Or(where, "table"))
		case "blip":
			s.pictures = append(s.pictures, d.digest(d.pkg.Relation(part, opc.RelationID(element))))
		case "oleObj":
			// Programs draw their own pictures of an embedded file.
		case "chart":
			s.charts = append(s.charts, d.figures(d.pkg.Relation(part, opc.RelationID(element)).Target))
		case "relIds":
			diagram := d.pkg.Relation(part, opc.Attr(element, "dm")).Target
			for _, body := range opc.Find(d.pkg.XML(diagram), "t") {
				d.paragraphs(s, diagram, body, where)
			}
		default:
			d.shapes(s, part, element, where)
		}
	}
}

func (d *deck) shape(s *slide, part string, shape *etree.Element, where string) {
	role := opc.Attr(opc.Child(shape, "nvSpPr", "nvPr", "ph"), "type")
	if where != "" && slices.Contains([]string{"sldNum", "dt", "hdr", "ftr"}, role) {
		return
	}
	first := len(s.lines)
	d.paragraphs(s, part, opc.Child(shape, "txBody"), where)
	if (role == "title" || role == "ctrTitle") && s.title == "" && len(s.lines) > first {
		s.title = s.lines[first].text()
	}
	d.shapes(s, part, opc.Child(shape, "spPr"), where)
}

func (d *deck) paragraphs(s *slide, part string, body *etree.Element, where string) {
	for _, paragraph := range opc.Children(body, "p") {
		found := line{where: where}
		found.cells = []string{d.text(&found, part, paragraph)}
		s.add(found)
	}
}

func (d *deck) table(s *slide, part string, table *etree.Element, where string) {
	for _, row := range opc.Children(table, "tr") {
		found := line{where: where, isRow: true}
		for _, cell := range opc.Children(row, "tc") {
			var texts []string
			for _, paragraph := range opc.Children(opc.Child(cell, "txBody"), "p") {
				texts = append(texts, d.text(&found, part, paragraph))
			}
			found.cells = append(found.cells, oneLine(strings.Join(texts, " ")))
		}
		s.add(found)
	}
}

// text returns a paragraph's words, and notes its emphasis and links in a line.
func (d *deck) text(into *line, part string, paragraph *etree.Element) string {
	var text, emphasis strings.Builder
	for _, run := range paragraph.ChildElements() {
		kind := opc.Attr(run, "type")
		switch {
		case run.Tag == "br":
			text.WriteByte(' ')
		case run.Tag == "pPr", run.Tag == "endParaRPr", kind == "slidenum", strings.HasPrefix(kind, "datetime"):
			// A slide's number and today's date change by themselves.
		default:
			for _, words := range opc.Find(run, "t") {
				text.WriteString(words.Text())
				emphasis.WriteString(emphasised(opc.Child(run, "rPr"), words.Text()))
			}
		}
		link := d.pkg.Relation(part, opc.RelationID(opc.Child(run, "rPr", "hlinkClick")))
		if address := " " + strings.TrimSuffix(link.Target, "/"); link.External && !strings.HasSuffix(into.links, address) {
			into.links += address
		}
	}
	into.emphasis += emphasis.String()
	return oneLine(text.String())
}

// emphasised gives one letter for each character of a run, which says how it stands out.
func emphasised(properties *etree.Element, text string) string {
	code := 'a'
	for i, name := range []string{"b", "i", "u", "strike"} {
		if !slices.Contains([]string{"", "0", "false", "none", "noStrike"}, opc.Attr(properties, name)) {
			code += 1 << i
		}
	}
	return strings.Repeat(string(code), len([]rune(strings.Join(strings.Fields(text), ""))))
}

func (d *deck) digest(relation opc.Relation) string {
	if relation.External {
		return relation.Target
	} else if d.digests[relation.Target] == "" {
		d.digests[relation.Target] = d.pkg.Digest(relation.Target)
	}
	return d.digests[relation.Target]
}

// figures lists the numbers that a chart shows.
func (d *deck) figures(part string) string {
	if d.digests[part] == "" {
		all := []string{"chart"}
		for _, series := range opc.Find(d.pkg.XML(part), "val", "xVal", "yVal") {
			for _, figure := range opc.Find(series, "v") {
				if number, err := strconv.ParseFloat(figure.Text(), 64); err == nil {
					all = append(all, strconv.FormatFloat(number, 'g', 12, 64))
				}
			}
		}
		d.digests[part] = strings.Join(all, " ")
	}
	return d.digests[part]
}
