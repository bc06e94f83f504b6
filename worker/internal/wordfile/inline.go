package wordfile

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// field is a field, whether the file stores it as one element or as several runs.
type field struct {
	code strings.Builder
	// keyword and argument are the first two words of the code.
	keyword, argument string
	link              string
	// spans means that it goes on past the end of a paragraph, as a table of contents does.
	spans bool
	// endsIn is the paragraph that has its end.
	endsIn *block
	// computed means that a program may change its result by only opening the file.
	computed bool
}

func (f *field) parse() {
	const computed = "PAGE NUMPAGES SECTIONPAGES SECTION PAGEREF DATE TIME SAVEDATE PRINTDATE CREATEDATE EDITTIME REVNUM " +
		"FILENAME FILESIZE AUTHOR LASTSAVEDBY NUMWORDS NUMCHARS SEQ NOTEREF STYLEREF TEMPLATE USERNAME"
	words := append(strings.Fields(strings.ReplaceAll(f.code.String(), `"`, " ")), "", "", "")
	f.keyword = strings.ToUpper(words[0])
	f.computed = listed(computed, f.keyword)
	if !strings.HasPrefix(words[1], `\`) {
		f.argument = words[1]
	}
	if f.keyword == "HYPERLINK" {
		anchor := ""
		if i := slices.Index(words, `\l`); i >= 0 {
			anchor = words[i+1]
		}
		f.link = address(f.argument, anchor)
	}
}

// address spells a link's target in one way.
func address(target, anchor string) string {
	if unescaped, err := url.PathUnescape(target); err == nil {
		target = unescaped
	}
	target, fragment, _ := strings.Cut(target, "#")
	if anchor = cmp.Or(anchor, fragment); anchor != "" {
		anchor = "#" + anchor
	}
	return strings.TrimSuffix(strings.ReplaceAll(target, `\`, "/"), "/") + anchor
}

// inline reads the children of a paragraph, or of a wrapper in it.
func (r *reader) inline(p *block, parent *etree.Element, wraps []*wrapper) {
	for _, element := range parent.ChildElements() {
		here := piece{node: node{r.source, element}, wraps: wraps, fields: r.fields}
		switch tag := element.Tag; {
		case tag == "r":
			here.format = here.formatOf("rPr", r.context)
			r.run(p, here)
		case strings.HasSuffix(tag, "Pr"), tag == "proofErr", tag == "fldData":
		case isRange(tag):
			if found, ok := r.rangeMark(here); ok {
				p.pieces = append(p.pieces, found)
			}
		case listed("hyperlink ins del moveFrom moveTo sdt smartTag customXml fldSimple dir bdo", tag):
			r.wrapped(p, here)
		default:
			found := r.opaque(here.node)
			found.wraps, found.fields = wraps, r.fields
			p.pieces = append(p.pieces, found)
		}
	}
}

func (r *reader) wrapped(p *block, here piece) {
	around := &wrapper{node: here.node}
	element, count := here.element, len(p.pieces)
	empty := piece{node: here.at(nil), kind: glue, wraps: append(slices.Clip(here.wraps), around), fields: r.fields}
	switch element.Tag {
	case "hyperlink":
		around.link = address(r.doc.pkg.Relation(r.part, opc.RelationID(element)).Target, opc.Attr(element, "anchor"))
	case "fldSimple":
		simple := &field{}
		simple.code.WriteString(opc.Attr(element, "instr"))
		simple.parse()
		r.fields = append(slices.Clip(r.fields), simple)
		empty.fields, empty.opens = r.fields, true
		p.pieces = append(p.pieces, empty)
		defer func() { r.fields = here.fields }()
	}
	r.inline(p, contentOf(element), empty.wraps)
	if len(p.pieces) == count {
		p.pieces = append(p.pieces, empty)
	}
}

func (r *reader) run(p *block, run piece) {
	for _, element := range run.element.ChildElements() {
		here := run
		here.element, here.fields = element, r.fields
		switch element.Tag {
		case "rPr", "lastRenderedPageBreak":
			continue
		case "t", "delText":
			here.text, here.element = textOf(element), nil
			if here.text == "" {
				continue
			}
		case "fldChar", "instrText", "delInstrText":
			here = r.fieldPart(p, here)
		case "footnoteReference", "endnoteReference":
			kind := strings.TrimSuffix(element.Tag, "Reference")
			here.kind, here.text, here.annex = object, "[^"+kind+"]", r.doc.readNote(kind, opc.Attr(element, "id"))
		case "commentReference":
			here.kind, here.annex = mark, r.doc.readNote(comment, opc.Attr(element, "id"))
			if here.annex == nil {
				continue
			}
		case "drawing", "pict", "object", "AlternateContent":
			here = r.drawing(here)
		default:
			here.kind, here.text = character(element)
		}
		p.pieces = append(p.pieces, here)
	}
}

func textOf(element *etree.Element) string {
	text := element.Text()
	if opc.Attr(element, "space") != "preserve" {
		text = strings.Trim(text, " \t\r\n")
	}
	if strings.ContainsAny(text, "\r\n") {
		return strings.NewReplacer("\r", " ", "\n", " ").Replace(text)
	}
	return text
}

// character reads an element of a run that stands for a character, or for nothing visible.
func character(element *etree.Element) (pieceKind, string) {
	switch element.Tag {
	case "tab", "ptab":
		return letters, "\t"
	case "br", "cr":
		if kind := opc.Attr(element, "type"); kind == "page" || kind == "column" {
			return object, "[" + kind + " break]"
		}
		return letters, "\n"
	case "noBreakHyphen":
		return letters, "\u2011"
	case "softHyphen":
		return letters, "\u00ad"
	case "sym":
		code, _ := strconv.ParseUint(opc.Attr(element, "char"), 16, 16)
		return letters, string(rune(code))
	case "ruby":
		return object, wordsIn(opc.Child(element, "rubyBase")) + "(" + wordsIn(opc.Child(element, "rt")) + ")"
	}
	return glue, ""
}

func wordsIn(element *etree.Element) string {
	var text strings.Builder
	for _, each := range opc.Find(element, "t") {
		text.WriteString(each.Text())
	}
	return text.String()
}

// opaque reads an element whose insides are not merged.
func (r *reader) opaque(at node) piece {
	switch tag := at.element.Tag; tag {
	case "oMath", "oMathPara":
		return piece{node: at, kind: object, text: "[equation " + strings.Join(strings.Fields(wordsIn(at.element)), "") + "]"}
	case "altChunk":
		return piece{node: at, kind: object, text: "[imported text]", name: at.canonical()}
	}
	if words := wordsIn(cmp.Or(opc.Child(at.element, "Choice"), at.element)); words != "" {
		return piece{node: at, kind: object, text: words}
	}
	return piece{node: at, kind: glue}
}

func (r *reader) fieldPart(p *block, here piece) piece {
	const deepest = 64
	here.kind = glue
	switch kind := opc.Attr(here.element, "fldCharType"); {
	case kind == "begin" && len(r.fields) == deepest:
		r.doc.pkg.Fail("its fields are nested too deeply")
	case kind == "begin":
		r.fields = append(slices.Clip(r.fields), &field{})
		here.fields, here.opens = r.fields, true
	case len(r.fields) == 0:
		r.doc.hasOpenField = true
	case kind == "":
		r.fields[len(r.fields)-1].code.WriteString(here.element.Text())
	default:
		r.fields[len(r.fields)-1].parse()
		if kind == "end" {
			r.fields[len(r.fields)-1].endsIn, r.fields = p, r.fields[:len(r.fields)-1]
		}
	}
	return here
}

func isRange(tag string) bool { return rangeFamily(tag) != tag }

// rangeFamily returns "bookmark" for both ends of a bookmark, and likewise for other ranges.
func rangeFamily(tag string) string {
	return strings.TrimSuffix(strings.TrimSuffix(tag, "Start"), "End")
}

// rangeMark reads one end of a range. It reports false for that of a comment which the file lacks.
func (r *reader) rangeMark(here piece) (piece, bool) {
	family, id := rangeFamily(here.element.Tag), opc.Attr(here.element, "id")
	here.kind = mark
	if family == "commentRange" {
		here.annex = r.doc.readNote(comment, id)
		return here, here.annex != nil
	}
	if name := opc.Attr(here.element, "name"); name != "" {
		r.rangeNames[family+id] = name
	}
	here.name = cmp.Or(r.rangeNames[family+id], id)
	r.doc.rangeIDs[family+" "+here.name] = id
	return here, true
}
