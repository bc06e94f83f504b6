package book

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// Kind is the type of a cell's value.
type Kind uint8

// The kinds of value.
const (
	Empty Kind = iota
	Number
	Text
	Boolean
	Error
)

// RangeMark separates an array formula from the range that it fills. Keeping both in one text makes them shift and compare together.
const RangeMark = "\x00"

// Cell is a cell that has content or a look of its own.
type Cell struct {
	Column, Style int
	// Kind and Value are the constant, or the formula's cached result. A number is in the file's own digits.
	Kind  Kind
	Value string
	// Formula has no equals sign.
	Formula string
	// Derived marks a result that another cell's array formula put here.
	Derived bool

	rich string
	// shared is the text's index in its workbook, plus 1.
	shared int
	// whatIf holds the attributes of a data table, whose Formula is its input cells.
	whatIf string
	// metadata holds the attributes that point into the workbook's metadata, for dynamic arrays and pictures in cells.
	metadata string
}

// HasContent reports whether someone typed something into the cell, which may be nil.
func (c *Cell) HasContent() bool {
	return c != nil && (c.Formula != "" || c.Kind != Empty && c.Value != "" && !c.Derived)
}

// Set gives the cell a constant.
func (c *Cell) Set(kind Kind, value string) {
	*c = Cell{Column: c.Column, Style: c.Style, Kind: kind, Value: value}
}

// DropResult removes a cached result.
func (c *Cell) DropResult() { c.Kind, c.Value, c.rich, c.shared = Empty, "", "", 0 }

// Take gives a cell of this workbook the content of another workbook's cell, which may be nil.
func (b *Book) Take(into *Cell, from *Book, c *Cell) error {
	if !c.HasContent() {
		into.Set(Empty, "")
		return nil
	}
	if c.metadata != "" && b.metadata() != from.metadata() {
		return errors.New("a dynamic array or a picture in a cell")
	} else if strings.Contains(c.Formula, "[") && b.links() != from.links() && hasExternal(c.Formula) {
		return errors.New("a link to another workbook")
	}
	taken := *c
	taken.Column, taken.Style, taken.shared = into.Column, into.Style, 0
	if *into = taken; c.Formula != "" {
		into.DropResult()
	}
	return nil
}

func (b *Book) metadata() string { return b.pack.Digest(b.pack.Related(b.part, "sheetMetadata")) }

// Rounded returns a number with the 15 digits that every program keeps.
func Rounded(value string) string {
	const exactDigits = 15
	if isWhole := strings.Trim(value, "0123456789") == ""; isWhole && len(value) <= exactDigits && !strings.HasPrefix(value, "0") {
		return value
	}
	return strconv.FormatFloat(number(value), 'g', exactDigits, 64)
}

func number(value string) float64 {
	parsed, _ := strconv.ParseFloat(strings.TrimSpace(value), 64) // The reader has checked it.
	return parsed
}

// SameConstant reports whether two cells hold one value, allowing for the digits that programs drop when they save.
func (b *Book) SameConstant(own *Cell, from *Book, other *Cell) bool {
	if own.Kind != other.Kind || own.Kind != Number || own.Value == other.Value {
		return own.Kind == other.Kind && own.Value == other.Value
	}
	x, y := number(own.Value), number(other.Value)
	// LibreOffice writes 15 digits, and openpyxl 16.
	for _, digits := range []int{15, 16} {
		applies := digits == 16 || b.Program != from.Program || strings.HasPrefix(b.Program, "LibreOffice")
		if x == y || applies && (isRounding(x, y, digits) || isRounding(y, x, digits)) {
			return true
		}
	}
	// Libraries turn dates into their own types, which end at milliseconds.
	const halfMillisecond = 0.51 / (24 * 60 * 60 * 1000)
	return math.Abs(x-y) < halfMillisecond && b.Styles.IsDate(own.Style)
}

// isRounding reports whether one number is another with fewer digits.
func isRounding(short, long float64, digits int) bool {
	fits := func(z float64) bool { return number(strconv.FormatFloat(z, 'g', digits, 64)) == z }
	lastDigit := math.Pow(10, math.Floor(math.Log10(math.Abs(long)))-float64(digits-1))
	return fits(short) && !fits(long) && math.Abs(short-long) <= 0.75*lastDigit
}

// Serial turns a date or a time in ISO 8601 into the workbook's count of days.
func (b *Book) Serial(iso string) (days float64, ok bool) {
	dayZero := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, time.DateOnly, time.TimeOnly} {
		at, err := time.Parse(layout, iso)
		switch {
		case err != nil:
			continue
		case layout == time.TimeOnly:
			dayZero = at.Truncate(24 * time.Hour)
		case b.From1904:
			dayZero = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		}
		return float64(at.UnixMilli()-dayZero.UnixMilli()) / (24 * 60 * 60 * 1000), true
	}
	return 0, false
}
