package odf

import (
	"cmp"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/numbering"
)

// styles holds the few style properties that affect a document's text.
type styles struct {
	lists        map[string]*numbering.List
	outline      *numbering.List
	formats      document.Formats[styleKey]
	fontFamilies map[string]string
	// hidden holds the styles of hidden sheets and slides, and mayStrike those of cells that a condition strikes out.
	hidden, mayStrike map[string]bool
	// masters maps each sheet style to its master page, and margins maps each master page to its
	// headers and footers.
	masters    map[string]string
	margins    map[string][]margin
	allMargins []margin
}

type margin struct {
	kind string
	text document.Held
}

// listState is the list that paragraphs are in.
type listState struct {
	list  *numbering.List
	depth int
	// unmarked is set until the first paragraph of a list item has been given its marker.
	unmarked bool
}

func newStyles() styles {
	return styles{
		lists: map[string]*numbering.List{}, outline: &numbering.List{}, formats: document.Formats[styleKey]{}, fontFamilies: map[string]string{},
		hidden: map[string]bool{}, mayStrike: map[string]bool{}, masters: map[string]string{}, margins: map[string][]margin{},
	}
}

func (r *reader) readStyles(parent markup.Element) {
	for element := range parent.Find("font-face", "style", "list-style", "outline-style", "master-page") {
		name := element.Attr("name")
		switch element.Name {
		case "list-style":
			r.lists[name] = readList(element)
		case "outline-style":
			r.outline = readList(element)
		case "master-page":
			r.margins[name] = r.readMargins(element)
			r.allMargins = append(r.allMargins, r.margins[name]...)
		case "font-face":
			r.fontFamilies[name] = element.Attr("font-family")
		default:
			r.readStyle(element)
		}
	}
}

func (r *reader) readMargins(master markup.Element) (margins []margin) {
	r.inMargin = true
	for element := range master.Children() {
		kind, _, _ := strings.Cut(element.Name, "-")
		if (kind == "header" || kind == "footer") && element.Bool("display", true) {
			margins = append(margins, margin{kind, r.w.Hold(func() { r.blocks(element) })})
		}
	}
	r.inMargin = false
	return margins
}

func (r *reader) writeMargins(margins []margin, kind string) {
	for _, m := range margins {
		if m.kind == kind {
			r.w.HeldMargin(kind, m.text)
		}
	}
}

func readList(style markup.Element) *numbering.List {
	list := &numbering.List{}
	for element := range style.Children() {
		number := element.Int("level", 0)
		if number < 1 || number > numbering.Levels {
			continue
		}
		level := numbering.Level{Style: numbering.Symbol(element.Attr("num-format")), Start: element.Int("start-value", 1)}
		var counters []string
		for shown := max(number-element.Int("display-levels", 1), 0); shown < number; shown++ {
			counters = append(counters, "%"+strconv.Itoa(shown+1))
		}
		level.Template = element.Attr("num-prefix") + strings.Join(counters, ".") + element.Attr("num-suffix")
		if element.Name == "list-level-style-bullet" || element.Name == "list-level-style-image" {
			level.Style = numbering.Bullet
		} else if element.Attr("num-format") == "" {
			level = numbering.Level{Style: numbering.None}
		}
		list.Levels[number-1] = level
	}
	return list
}

func (r *reader) writeList(element markup.Element) {
	outer := r.list
	list := cmp.Or(r.lists[element.Attr("style-name")], outer.list, r.outline)
	continues := element.Bool("continue-numbering", false) || element.Attr("continue-list") != ""
	if outer.depth == 0 && !continues && list != r.outline {
		*list = numbering.List{Levels: list.Levels}
	}
	for item := range element.Children() {
		if start := item.Int("start-value", -1); start >= 0 {
			list.Restart(outer.depth, start)
		}
		r.list = listState{list: list, depth: outer.depth + 1, unmarked: item.Name == "list-item"}
		r.blocks(item)
	}
	r.list = outer
	r.list.unmarked = false
}

// number gives a paragraph its list marker, or a heading its outline number.
func (r *reader) number(paragraph markup.Element) {
	if r.list.unmarked {
		r.list.unmarked = false
		// Slides store nearly all text as lists, even without a visible bullet, so leave bullets
		// out there.
		if marker := r.list.list.Next(r.list.depth - 1); marker != "-" || r.pages == 0 {
			r.w.Prefix(2*(r.list.depth-1), marker)
		}
	} else if paragraph.Name == "h" && r.list.depth == 0 && !paragraph.Bool("is-list-header", false) {
		r.w.Prefix(0, r.outline.Next(paragraph.Int("outline-level", 1)-1))
	}
}
