package book

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/sheet"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// Aspect is one thing about a cell's look that people change by itself.
type Aspect int

// The aspects, of which only some have names outside this package.
const (
	NumberFormat Aspect = iota
	fontName
	fontSize
	bold
	italic
	strike
	underline
	script
	fontColor
	fill
	leftBorder
	rightBorder
	topBorder
	bottomBorder
	diagonalBorder
	horizontal
	vertical
	wrap
	indent
	rotation
	shrink
	locked
	formulaHidden
	aspects
)

// aspectNames has the element or the attribute that stores each aspect.
const aspectNames = "numFmt name sz b i strike u vertAlign color fill left right top bottom diagonal " +
	"horizontal vertical wrapText indent textRotation shrinkToFit locked hidden"

func (a Aspect) stored() string { return strings.Fields(aspectNames)[a] }

// Look describes each aspect of a style in a way that does not depend on the file. An empty text is the default.
type Look [aspects]string

// Aspects is a set of aspects.
type Aspects uint32

// AllAspects is the whole of a look.
const AllAspects Aspects = 1<<aspects - 1

// Has reports whether an aspect is in the set.
func (s Aspects) Has(a Aspect) bool { return s&(1<<a) != 0 }

// Differences returns the aspects in which two looks differ.
func (l *Look) Differences(other *Look) (found Aspects) {
	for a := range aspects {
		// Where a file names no font or size, each program puts in one of its own.
		isOpen := (a == fontName || a == fontSize) && (l[a] == "" || other[a] == "")
		if !isOpen && !SameText(l[a], other[a]) {
			found |= 1 << a
		}
	}
	return found
}

// Describe names some aspects of the look, for people.
func (l *Look) Describe(chosen Aspects) string {
	const labels = "number format,font,size,bold,italic,strikethrough,underline,script,colour,fill,left border,right border,top border," +
		"bottom border,diagonal,alignment,vertical alignment,wrapping,indent,rotation,shrinking,locked,formula hidden"
	var parts []string
	for a, label := range strings.Split(labels, ",") {
		if chosen.Has(Aspect(a)) {
			parts = append(parts, label+": "+cmp.Or(l[a], "default"))
		}
	}
	return strings.Join(parts, ", ")
}

func (s *Styles) describe(f *format) (look Look) {
	look[NumberFormat] = formatMeaning(cmp.Or(s.codes[f.numberID], standardCode(f.numberID)))
	s.describeFont(&look, f.font)
	look[fill] = s.describeFill(f.fill)
	for a := leftBorder; a <= diagonalBorder; a++ {
		look[a] = s.describeBorder(f.border, a)
	}
	for i, setting := range strings.Fields("horizontal=general vertical=bottom wrapText indent textRotation shrinkToFit") {
		_, look[horizontal+Aspect(i)], _ = strings.Cut(settings(opc.Child(f.xf, "alignment"), setting), "=")
	}
	for i, setting := range []string{"locked=1", "hidden"} {
		_, look[locked+Aspect(i)], _ = strings.Cut(settings(opc.Child(f.xf, "protection"), setting), "=")
	}
	return look
}

func (s *Styles) describeFont(look *Look, font *etree.Element) {
	look[fontName], _, _ = strings.Cut(opc.Attr(opc.Child(font, "name"), "val"), ";")
	_, look[fontSize], _ = strings.Cut(settings(opc.Child(font, "sz"), "val"), "=")
	for a := bold; a <= script; a++ {
		flag := opc.Child(font, a.stored())
		switch value := opc.Attr(flag, "val"); {
		case flag == nil, value == "0", value == "false", value == "none", value == "baseline":
		case value == "", value == "single", isTrue(value):
			look[a] = "on"
		default:
			look[a] = value
		}
	}
	look[fontColor] = s.palette.ink(opc.Child(font, "color"))
}

func (s *Styles) describeFill(fill *etree.Element) string {
	pattern := opc.Child(fill, "patternFill")
	switch kind := cmp.Or(opc.Attr(pattern, "patternType"), "none"); {
	case opc.Child(fill, "gradientFill") != nil:
		text := "gradient"
		for _, color := range opc.Find(fill, "color") {
			text += " #" + s.palette.rgb(color)
		}
		return text
	case kind == "none":
		return ""
	case kind == "solid":
		return "#" + cmp.Or(s.palette.rgb(opc.Child(pattern, "fgColor")), black)
	default:
		return words(kind, s.palette.ink(opc.Child(pattern, "fgColor")), s.palette.ink(opc.Child(pattern, "bgColor")))
	}
}

func (s *Styles) describeBorder(border *etree.Element, side Aspect) string {
	line := opc.Child(border, side.stored())
	if style := opc.Attr(line, "style"); style != "" && style != "none" {
		if side != diagonalBorder {
			return words(style, s.palette.ink(opc.Child(line, "color")))
		} else if directions := settings(border, "diagonalUp diagonalDown"); directions != "" {
			return words(style, directions, s.palette.ink(opc.Child(line, "color")))
		}
	}
	return ""
}

// standardCode returns the code of a format that files use without defining, as a program in the United States writes it out.
func standardCode(id int) string {
	return cmp.Or(map[int]string{
		5: "$#,##0_);($#,##0)", 6: "$#,##0_);[Red]($#,##0)", 7: "$#,##0.00_);($#,##0.00)", 8: "$#,##0.00_);[Red]($#,##0.00)",
		14: "m/d/yyyy", 22: "m/d/yyyy h:mm",
		37: "#,##0_);(#,##0)", 38: "#,##0_);[Red](#,##0)", 39: "#,##0.00_);(#,##0.00)", 40: "#,##0.00_);[Red](#,##0.00)",
		41: `_(* #,##0_);_(* (#,##0);_(* -_);_(@_)`, 42: `_($* #,##0_);_($* (#,##0);_($* -_);_(@_)`,
		43: `_(* #,##0.00_);_(* (#,##0.00);_(* -??_);_(@_)`, 44: `_($* #,##0.00_);_($* (#,##0.00);_($* -??_);_(@_)`,
	}[id], sheet.BuiltIn(id))
}

var localeCode = regexp.MustCompile(`\[\$([^\]-]*)-[^\]]*\]`)

// formatMeaning removes the quoting, letter case and locale codes in which programs differ.
func formatMeaning(code string) string {
	code = strings.NewReplacer(`\`, "", `"`, "").Replace(strings.ToLower(localeCode.ReplaceAllString(code, "$1")))
	switch code = strings.TrimSuffix(code, ";@"); code {
	case "general", "true;true;false":
		return ""
	case "mm-dd-yy", "m/d/yy", "mm/dd/yy", "mm/dd/yyyy":
		return "m/d/yyyy"
	case "m/d/yy h:mm":
		return "m/d/yyyy h:mm"
	}
	return code
}

// Unsettled returns the aspects of a cell's look that programs rewrite as they please: all of a cell that a merged one covers,
// and the merged cell's borders, which they spread over its edges in different ways.
func (s *Sheet) Unsettled(row, column int) Aspects {
	if s.mergedByRow == nil {
		s.mergedByRow = map[int][]formula.Area{}
		for _, f := range s.Features {
			area, ok := f.Area()
			for i := area.Rows.First; ok && f.Kind == MergedCells && i <= min(area.Rows.Last, len(s.Rows)); i++ {
				s.mergedByRow[i] = append(s.mergedByRow[i], area)
			}
		}
	}
	for _, area := range s.mergedByRow[row] {
		if area.Rows.First == row && area.Columns.First == column {
			return 1<<rightBorder | 1<<bottomBorder
		} else if area.Has(row, column) {
			return AllAspects
		}
	}
	return 0
}
