package workbook

import (
	"archive/zip"
	"bytes"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bothy.example/bothy/internal/office"
)

// change is something that a third program, the library excelize, does to a workbook.
type change func(*excelize.File) error

// grid fills a sheet from A1. Rows end with ";", cells with "|", and a formula starts with "=".
func grid(sheet, rows string) change {
	return func(f *excelize.File) error {
		if _, err := f.NewSheet(sheet); err != nil {
			return err
		}
		for r, row := range strings.Split(rows, ";") {
			for c, content := range strings.Split(row, "|") {
				name, _ := excelize.CoordinatesToCellName(c+1, r+1)
				if err := set(sheet+"!"+name, strings.TrimSpace(content))(f); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// set takes cells and contents in turn. A cell without a sheet is in the sheet S.
func set(pairs ...string) change {
	return func(f *excelize.File) (err error) {
		for i := 0; i < len(pairs) && err == nil; i += 2 {
			sheet, cell, found := strings.Cut(pairs[i], "!")
			if !found {
				sheet, cell = "S", sheet
			}
			content := pairs[i+1]
			if number, notNumber := strconv.ParseFloat(content, 64); notNumber == nil {
				err = f.SetCellValue(sheet, cell, number)
			} else if strings.HasPrefix(content, "=") {
				err = f.SetCellFormula(sheet, cell, content[1:])
			} else if content == "" {
				err = f.SetCellValue(sheet, cell, nil)
			} else {
				err = f.SetCellValue(sheet, cell, content)
			}
		}
		return err
	}
}

func all(changes ...change) change {
	return func(f *excelize.File) error {
		for _, each := range changes {
			if err := each(f); err != nil {
				return err
			}
		}
		return nil
	}
}

func insertRow(row int) change {
	return func(f *excelize.File) error { return f.InsertRows("S", row, 1) }
}
func deleteRow(row int) change { return func(f *excelize.File) error { return f.RemoveRow("S", row) } }
func insertColumn(column string) change {
	return func(f *excelize.File) error { return f.InsertCols("S", column, 1) }
}

func styled(cell string, style excelize.Style) change {
	return func(f *excelize.File) error {
		id, err := f.NewStyle(&style)
		if err != nil {
			return err
		}
		return f.SetCellStyle("S", cell, cell, id)
	}
}

func commented(cell, text string) change {
	return func(f *excelize.File) error {
		return f.AddComment("S", excelize.Comment{Cell: cell, Author: "a", Text: text})
	}
}

func charted(cell, values string) change {
	return func(f *excelize.File) error {
		return f.AddChart("S", cell, &excelize.Chart{Type: excelize.Col, Series: []excelize.ChartSeries{{Values: values}}})
	}
}

func named(name, refersTo string) change {
	return func(f *excelize.File) error {
		_ = f.DeleteDefinedName(&excelize.DefinedName{Name: name})
		if refersTo == "" {
			return nil
		}
		return f.SetDefinedName(&excelize.DefinedName{Name: name, RefersTo: refersTo})
	}
}

// saved returns a workbook after a change. Without a file, it starts from an empty sheet S.
func saved(t testing.TB, file []byte, do change) []byte {
	t.Helper()
	f := excelize.NewFile()
	require.NoError(t, f.SetSheetName("Sheet1", "S"))
	if file != nil {
		f = reopened(t, file)
	}
	require.NoError(t, do(f))
	out, err := f.WriteToBuffer()
	require.NoError(t, err)
	return out.Bytes()
}

func reopened(t testing.TB, file []byte) *excelize.File {
	t.Helper()
	f, err := excelize.OpenReader(bytes.NewReader(file))
	require.NoError(t, err)
	t.Cleanup(func() { _ = f.Close() })
	return f
}

// shown reads a sheet with excelize, in the form that grid takes.
func shown(t *testing.T, file []byte, sheet string) string {
	t.Helper()
	f := reopened(t, file)
	var rows []string
	for r := 1; r <= 20; r++ {
		var cells []string
		for c := 1; c <= 8; c++ {
			name, _ := excelize.CoordinatesToCellName(c, r)
			content, err := f.GetCellValue(sheet, name, excelize.Options{RawCellValue: true})
			require.NoError(t, err)
			if formula, _ := f.GetCellFormula(sheet, name); formula != "" {
				content = "=" + formula
			}
			cells = append(cells, content)
		}
		rows = append(rows, strings.TrimRight(strings.Join(cells, "|"), "|"))
	}
	return strings.TrimRight(strings.Join(rows, ";"), ";")
}

func partsOf(t *testing.T, file []byte) map[string]string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	require.NoError(t, err)
	parts := map[string]string{}
	for _, part := range archive.File {
		content, err := part.Open()
		require.NoError(t, err)
		text, err := io.ReadAll(content)
		require.NoError(t, err)
		parts[part.Name] = string(text)
	}
	return parts
}

// rewritten returns a workbook whose parts a function has changed.
func rewritten(t *testing.T, file []byte, edit func(parts map[string]string)) []byte {
	t.Helper()
	parts := partsOf(t, file)
	edit(parts)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		part, err := archive.Create(name)
		require.NoError(t, err)
		_, err = io.WriteString(part, content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.Bytes()
}

func placesOf(result office.Result) (within []string) {
	for _, place := range result.Places {
		within = append(within, place.Within)
	}
	return within
}
