package sheet

import (
	"strings"
	"time"

	"bothy.example/bothy/worker/internal/document"
)

// Styles displays a workbook's values by the number formats of their cell styles.
type Styles struct {
	// From1904 is set in workbooks that count days as early Macintoshes did.
	From1904 bool
	// Fonts holds how each of the workbook's fonts makes text look.
	Fonts []document.Style

	codes   map[int]string
	cells   []cellStyle
	formats map[int]*Format
}

// Define gives a format id its code.
func (s *Styles) Define(id int, code string) {
	if s.codes == nil {
		s.codes = map[int]string{}
	}
	s.codes[id] = code
}

type cellStyle struct{ format, font int }

// Add appends a cell style that has the given format id and font.
func (s *Styles) Add(format, font int) { s.cells = append(s.cells, cellStyle{format, font}) }

// Font returns a font by its index.
func (s *Styles) Font(index int) (font document.Style) {
	if 0 <= index && index < len(s.Fonts) {
		font = s.Fonts[index]
	}
	return font
}

// Number displays a number. If the format shows nothing, as ";;;" does, a number other than zero is marked as hidden.
func (s *Styles) Number(style int, value float64) string {
	shown := s.format(style).Number(value, s.From1904)
	if value != 0 && strings.TrimSpace(shown) == "" {
		return document.Styled(document.Style{Hidden: true}, generalNumber(value))
	}
	return s.Value(style, shown)
}

// Value marks a displayed value that is not text, if its cell is struck out.
func (s *Styles) Value(style int, shown string) string {
	return document.Styled(document.Style{Struck: s.Font(s.cell(style).font).Struck}, shown)
}

// Text displays text.
func (s *Styles) Text(style int, value Text) string {
	return s.format(style).Text(value.In(s.Font(s.cell(style).font)))
}

func (s *Styles) cell(style int) (found cellStyle) {
	if 0 <= style && style < len(s.cells) {
		found = s.cells[style]
	}
	return found
}

// Date displays a date that is stored in ISO 8601, as strict workbooks do.
func (s *Styles) Date(style int, value string) string {
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly, time.TimeOnly} {
		at, err := time.Parse(layout, strings.TrimSuffix(value, "Z"))
		if format := s.format(style); err == nil && format.sections[0].isDate {
			dayZero := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
			if layout == time.TimeOnly {
				dayZero = at.Truncate(24 * time.Hour)
			}
			return s.Value(style, format.Number(float64(at.UnixMilli()-dayZero.UnixMilli())/msPerDay, false))
		}
	}
	return s.Value(style, value)
}

func (s *Styles) format(style int) *Format {
	id := s.cell(style).format
	if s.formats[id] == nil {
		if s.formats == nil {
			s.formats = map[int]*Format{}
		}
		code, defined := s.codes[id]
		if !defined || id == shortDate || id == shortDateTime {
			code = BuiltIn(id)
		}
		s.formats[id] = ParseFormat(code)
	}
	return s.formats[id]
}

// These formats follow the reader's locale, so they are written in ISO 8601.
const (
	shortDate     = 14
	shortDateTime = 22
)

// BuiltIn returns the code of a format that workbooks use without defining.
func BuiltIn(id int) string {
	switch {
	case id == shortDate, 27 <= id && id <= 31, id == 36, 50 <= id && id <= 58, 71 <= id && id <= 74, id == 81:
		return "yyyy-mm-dd"
	case 32 <= id && id <= 35, id == 75, id == 76:
		return "h:mm:ss"
	}
	return map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00",
		5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)", 7: "$#,##0.00;($#,##0.00)", 8: "$#,##0.00;($#,##0.00)",
		9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
		15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss",
		shortDateTime: "yyyy-mm-dd hh:mm",
		37:            "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
		41: `#,##0;(#,##0);"-"`, 42: `$#,##0;$(#,##0);$"-"`, 43: `#,##0.00;(#,##0.00);"-"`, 44: `$#,##0.00;$(#,##0.00);$"-"`,
		45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0", 49: "@",
	}[id]
}
