package ooxml

import (
	"maps"
	"strings"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
)

// Shift reads the vertical alignment of a run in Word or Excel.
func Shift(alignment string) document.Shift {
	return map[string]document.Shift{"superscript": document.Raised, "subscript": document.Lowered}[alignment]
}

// Levels holds the format of a shape's text at each level of indentation.
type Levels [9]document.Format

func (l Levels) with(next Levels) Levels {
	for i := range l {
		l[i] = l[i].With(next[i])
	}
	return l
}

// Placeholders holds the formats that a slide's shapes inherit from its layout and master. A key is
// a kind of placeholder, or the index of one.
type Placeholders map[string]Levels

// ReadPlaceholders reads a layout or a master. A master has no base.
func ReadPlaceholders(root markup.Element, base Placeholders) Placeholders {
	read := Placeholders{}
	maps.Copy(read, base)
	var current markup.Element
	for element := range root.Find("cNvPr", "ph", "lstStyle", "titleStyle", "bodyStyle") {
		switch element.Name {
		case "cNvPr", "ph":
			current = element
		case "titleStyle", "bodyStyle":
			kind := strings.TrimSuffix(element.Name, "Style")
			read[kind] = readLevels(element).with(read[kind])
		default:
			if current.Name != "ph" {
				continue
			}
			key := placeholderKind(current)
			if index := current.Attr("idx"); index != "" && base != nil {
				key = index
			}
			read[key] = base[placeholderKind(current)].with(readLevels(element))
		}
	}
	return read
}

func (p Placeholders) of(placeholder markup.Element) Levels {
	if levels, ok := p[placeholder.Attr("idx")]; ok {
		return levels
	}
	return p[placeholderKind(placeholder)]
}

func placeholderKind(placeholder markup.Element) string {
	switch kind := placeholder.Attr("type"); kind {
	case "title", "ctrTitle":
		return "title"
	case "dt", "ftr", "hdr", "sldNum":
		return kind
	}
	return "body"
}

func readLevels(list markup.Element) (levels Levels) {
	for level := range list.Children() {
		if name := level.Name; len(name) == len("lvl1pPr") && '1' <= name[3] && name[3] <= '9' {
			for properties := range level.Find("defRPr") {
				levels[name[3]-'1'], _ = readRunProperties(properties)
			}
		}
	}
	return levels
}

// readRunProperties also returns the relationship id of the run's link.
func readRunProperties(properties markup.Element) (format document.Format, link string) {
	if strike := properties.Attr("strike"); strike != "" {
		format.Struck = new(strike != "noStrike")
	}
	// The baseline is in thousandths of a percent or, in strict files, as "30%".
	switch shift := properties.Attr("baseline"); {
	case shift == "":
	case shift[0] == '-':
		format.Shift = new(document.Lowered)
	case shift[0] > '0':
		format.Shift = new(document.Raised)
	default:
		format.Shift = new(document.Level)
	}
	for property := range properties.Children() {
		switch property.Name {
		case "latin":
			format.Font = new(codepage.FontNamed(property.Attr("typeface")))
		case "sym":
			format.SymbolFont = new(codepage.FontNamed(property.Attr("typeface")))
		case "hlinkClick":
			link = property.Relation("id")
		}
	}
	return format, link
}
