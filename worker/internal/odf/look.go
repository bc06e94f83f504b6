package odf

import (
	"cmp"
	"strings"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
)

// styleKey names a style. Each family, such as "paragraph", has names of its own.
type styleKey struct{ family, name string }

func (r *reader) readStyle(style markup.Element) {
	name, family := style.Attr("name"), style.Attr("family")
	r.masters[name] = style.Attr("master-page-name")
	format := document.NamedFormat[styleKey]{Base: styleKey{family, style.Attr("parent-style-name")}}
	for properties := range style.Children() {
		switch properties.Name {
		case "text-properties":
			format.Format = r.textFormat(properties)
		case "table-properties", "drawing-page-properties":
			r.hidden[name] = !properties.Bool("display", true) || properties.Attr("visibility") == "hidden"
		case "map":
			struck := r.formats.Resolve(styleKey{family, properties.Attr("apply-style-name")}).Struck
			r.mayStrike[name] = r.mayStrike[name] || struck != nil && *struck
		}
	}
	r.formats[styleKey{family, name}] = format
}

func (r *reader) textFormat(properties markup.Element) (format document.Format) {
	if line := cmp.Or(properties.Attr("text-line-through-style"), properties.Attr("text-line-through-type")); line != "" {
		format.Struck = new(line != "none")
	}
	if display := properties.Attr("display"); display != "" {
		format.Hidden = new(display == "none")
	}
	if font := cmp.Or(properties.Attr("font-family"), r.fontFamilies[properties.Attr("font-name")], properties.Attr("font-name")); font != "" {
		format.Font = new(codepage.FontNamed(font))
	}
	switch shift := properties.Attr("text-position"); { // Such as "super 58%", "33% 58%" or "-33%".
	case shift == "":
	case strings.HasPrefix(shift, "sub"), shift[0] == '-':
		format.Shift = new(document.Lowered)
	case shift[0] == '0':
		format.Shift = new(document.Level)
	default:
		format.Shift = new(document.Raised)
	}
	return format
}

// styled calls write with the look that a style gives to text.
func (r *reader) styled(family, name string, write func()) {
	format := r.formats.Resolve(styleKey{family, name})
	if r.inHidden {
		format.Hidden = new(true)
	}
	r.w.Styled(format, write)
}

// container writes a section, a shape or any other element that holds paragraphs.
func (r *reader) container(element markup.Element) {
	outer := r.inHidden
	r.inHidden = outer || element.Attr("display") == "none" || element.Bool("is-hidden", false)
	name := element.Attr("style-name")
	r.styled("graphic", name, func() {
		r.styled("presentation", name, func() { r.blocks(element) })
	})
	r.inHidden = outer
}

// changes records the authors of tracked changes. The deleted text that is kept with them is left out.
func (r *reader) changes(list markup.Element) {
	for change := range list.Children() {
		if state := change.Attr("acceptance-state"); state != "" && state != "pending" {
			continue
		}
		for info := range change.Find("change-info") {
			author := info.Attr("chg-author")
			for creator := range info.Find("creator") {
				author = creator.Text()
			}
			r.w.TrackedChange(author)
		}
	}
}
