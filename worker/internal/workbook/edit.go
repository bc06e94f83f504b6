package workbook

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// maxTextLength is Excel's limit for a cell, in UTF-16 units.
const maxTextLength = 32767

var errUnread = errors.New("has a value already")

// Edit sets cells. They keep their formatting, and every result that depends on them is dropped.
func Edit(file []byte, edit office.Edit) (office.Result, error) {
	b, err := book.Open(file)
	if err != nil {
		return office.Result{}, err
	} else if b.IsSigned() {
		return office.Result{Conflict: office.Invalid, Why: "it has a digital signature, which an edit would break"}, nil
	}
	e := editor{book: b, blind: edit.Blind, vocabulary: b.Vocabulary(), written: map[*book.Sheet]map[formula.Area]bool{}}
	for _, cell := range edit.Cells {
		if refusal := e.set(cell); refusal != nil {
			return refused(refusal), nil
		}
	}
	if len(e.changed) == 0 {
		return office.Result{Content: file, Idle: e.idle}, nil
	}
	b.DropStale(e.changed, false)
	content, err := b.Write()
	return office.Result{Content: content, Idle: e.idle}, err
}

func refused(cause error) office.Result {
	if errors.Is(cause, errUnread) {
		return office.Result{Conflict: office.NoBase, Why: cause.Error()}
	}
	return office.Result{Conflict: office.Invalid, Why: cause.Error()}
}

type editor struct {
	book       *book.Book
	blind      bool
	vocabulary map[string]bool
	changed    []book.Position
	idle       []office.CellEdit
	written    map[*book.Sheet]map[formula.Area]bool
}

func (e *editor) set(edit office.CellEdit) error {
	sheet, area, err := locate(e.book, edit.Cell)
	if err != nil {
		return err
	} else if !area.IsCell() {
		return fmt.Errorf("%q is a range: set each of its cells", edit.Cell)
	}
	row, column := area.Rows.First, area.Columns.First
	wanted := book.Cell{Column: column, Style: sheet.StyleAt(row, column)}
	if err := e.fill(&wanted, row, edit); err != nil {
		return fmt.Errorf("%s cannot be set: %w", edit.Cell, err)
	}
	was := sheet.Row(row).Cell(column)
	if isSame := e.book.Describe(was) == e.book.Describe(&wanted); isSame && !e.blind || !was.HasContent() && !wanted.HasContent() {
		e.idle = append(e.idle, edit)
		return nil
	}
	if err := checkSettable(sheet, row, column); err != nil {
		return fmt.Errorf("%s cannot be set: %w", edit.Cell, err)
	}
	if e.blind && was.HasContent() && !e.written[sheet][formula.CellAt(row, column)] {
		return fmt.Errorf("%s %w, %.200s", edit.Cell, errUnread, e.book.Describe(was))
	}
	if e.written[sheet] == nil {
		e.written[sheet] = map[formula.Area]bool{}
	}
	*sheet.Ensure(row, column), e.written[sheet][formula.CellAt(row, column)] = wanted, true
	e.changed = append(e.changed, book.Position{Sheet: sheet, Row: row, Column: column})
	sheet.Touch()
	return nil
}

func checkSettable(sheet *book.Sheet, row, column int) error {
	if table := sheet.TableHeadedBy(row, column); table != "" {
		return fmt.Errorf("it names a column of the table %q, which only a spreadsheet program can rename", table)
	} else if sheet.Unsettled(row, column) == book.AllAspects {
		return errors.New("it is covered by merged cells, so set the first of them")
	} else if sheet.IsInArray(row, column) {
		return errors.New("it is part of an array formula's range, which only a spreadsheet program can change")
	}
	return nil
}

func (e *editor) fill(c *book.Cell, row int, edit office.CellEdit) error {
	switch {
	case edit.Text != nil && len(utf16.Encode([]rune(*edit.Text))) > maxTextLength:
		return fmt.Errorf("a cell holds at most %d characters", maxTextLength)
	case edit.Text != nil && *edit.Text != "":
		c.Set(book.Text, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(*edit.Text))
	case edit.Number != nil:
		c.Set(book.Number, strconv.FormatFloat(*edit.Number, 'G', -1, 64))
	case edit.Boolean != nil:
		c.Set(book.Boolean, strings.ToUpper(strconv.FormatBool(*edit.Boolean)))
	case edit.Date != "":
		return e.fillDate(c, edit.Date)
	case edit.Formula != "":
		f, err := formula.FromTyped(edit.Formula)
		if err != nil {
			return fmt.Errorf("the formula is not valid: %w", err)
		}
		c.Formula = f.String()
		if inside, outside := f.OperatesOnRanges(); outside {
			return errors.New("the formula gives a whole range, which only a spreadsheet program can enter")
		} else if inside {
			c.Formula += book.RangeMark + formula.CellAt(row, c.Column).String()
		}
		return e.checkNames(f)
	}
	return nil
}

func (e *editor) fillDate(c *book.Cell, iso string) error {
	// Spreadsheets disagree about the days before March 1900.
	const firstCertainDay = 61
	days, ok := e.book.Serial(iso)
	isTime := !strings.Contains(iso, "-")
	if !ok || days < 0 || days < firstCertainDay && !isTime && !e.book.From1904 {
		return fmt.Errorf("%q is not a date from March 1900 on, written as 2026-03-01 or 2026-03-01T09:30:00 with no time zone", iso)
	}
	c.Set(book.Number, strconv.FormatFloat(days, 'f', -1, 64))
	switch {
	case e.book.Styles.IsDate(c.Style):
	case isTime:
		c.Style = e.book.Styles.WithNumberFormat(c.Style, "hh:mm:ss")
	case strings.Contains(iso, ":"):
		c.Style = e.book.Styles.WithNumberFormat(c.Style, "yyyy-mm-dd hh:mm:ss")
	default:
		c.Style = e.book.Styles.WithNumberFormat(c.Style, "yyyy-mm-dd")
	}
	return nil
}

func (e *editor) checkNames(f formula.Formula) error {
	for _, token := range f {
		for _, name := range []string{token.Sheet, token.LastSheet} {
			if name != "" && e.book.Sheet(name) == nil {
				return fmt.Errorf("the formula refers to the sheet %q, which does not exist", name)
			}
		}
	}
	names := book.NamesIn(f)
	if i := slices.IndexFunc(names, func(name string) bool { return !e.vocabulary[name] && name != "TRUE" && name != "FALSE" }); i >= 0 {
		return fmt.Errorf("the formula uses the name %s, which the workbook does not define. Text needs double quotes", names[i])
	}
	return nil
}
