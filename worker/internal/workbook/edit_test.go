package workbook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bothy.example/bothy/internal/office"
)

func listed(t *testing.T, file []byte, cells string) (lines []string) {
	t.Helper()
	page, err := Cells(file, office.CellQuery{Range: cells, Limit: 100})
	require.NoError(t, err)
	require.Empty(t, page.Invalid)
	for _, cell := range page.Cells {
		lines = append(lines, cell.Line)
	}
	return lines
}

func TestEdit(t *testing.T) {
	base := saved(t, nil, all(grid("S", table), styled("B2", excelize.Style{NumFmt: 9})))
	result, err := Edit(base, office.Edit{Cells: []office.CellEdit{
		{Cell: "b2", Number: new(0.054)}, {Cell: "S!A2", Text: new("=1+1 <b> _x0041_ \x01\r\n")}, {Cell: "B3"}, {Cell: "C1", Boolean: new(true)},
		{Cell: "C2", Date: "2026-03-01"}, {Cell: "'s'!C3", Formula: `=xlookup("pins", a2:a4, B2:B4)`},
	}})
	require.NoError(t, err)
	require.Empty(t, result.Why)
	assert.Equal(t, []string{
		`S!A2: "=1+1 <b> _x0041_ \x01\n"`, "S!B2: 0.054 (shown as 5%)", "S!C2: 46082 (shown as 2026-03-01)", `S!A3: "bolts"`, `S!C3: =XLOOKUP("pins", A2:A4, B2:B4)`,
	}, listed(t, result.Content, "A2:C3"))
	assert.Equal(t, "Item|Qty|1;=1+1 <b> _x0041_ \x01\n|0.054|46082;bolts||=_xlfn.XLOOKUP(\"pins\", A2:A4, B2:B4);pins|3", shown(t, result.Content, "S"))
	formula, err := reopened(t, result.Content).GetCellFormula("S", "A2")
	require.NoError(t, err)
	assert.Empty(t, formula, "a text stays a text")

	array, err := Edit(base, office.Edit{Cells: []office.CellEdit{{Cell: "D1", Formula: "SUM(B2:B4*B2:B4)"}}})
	require.NoError(t, err)
	assert.Equal(t, []string{"S!D1: {=SUM(B2:B4*B2:B4)} in D1"}, listed(t, array.Content, "D1"))

	same, err := Edit(base, office.Edit{Cells: []office.CellEdit{{Cell: "B3", Number: new(2.0)}}})
	require.NoError(t, err)
	assert.Equal(t, base, same.Content)
}

func TestEditsThatAreRefused(t *testing.T) {
	base := saved(t, nil, all(grid("S", table), grid("Other", "1"),
		func(f *excelize.File) error { return f.MergeCell("S", "D1", "E1") },
		func(f *excelize.File) error { return f.AddTable("S", &excelize.Table{Range: "A1:B4", Name: "Stock"}) }))
	refusal := func(edit office.CellEdit, blind bool) string {
		result, err := Edit(base, office.Edit{Cells: []office.CellEdit{edit}, Blind: blind})
		require.NoError(t, err)
		return result.Why
	}
	for cell, why := range map[string]string{
		"B2": `needs its sheet, as in Sheet!B2. The sheets are "S", "Other"`, "T!B2": `no sheet "T"`, "S!B": "no sheet or cell", "S!A1:A2": "is a range",
		"S!XFE1": "no sheet or cell", "S!E1": "merged cells", "S!B1": `column of the table "Stock"`, "!": "no sheet or cell",
	} {
		assert.Contains(t, refusal(office.CellEdit{Cell: cell, Number: new(1.0)}, false), why)
	}
	for formula, why := range map[string]string{
		"=SUM(B2:B4": "( is not closed", "=B2)": ") too many", "=SUM(B2;B3)": "commas", "=1,5": "with a point", "=B2+": "missing at its end", `="a`: "not closed",
		"=2 B2": "operator", "=*2": "out of place", "=Nope!A1": `sheet "Nope"`, "=open": "name OPEN", "=SUM(Stock[Cost])": "STOCK[COST]", "=SORT(A1:A3)": "SORT",
		"=[1]S!A1": "another workbook", "=(B2:B4)*2": "a whole range", "=": "missing", "=)": "too many",
	} {
		assert.Contains(t, refusal(office.CellEdit{Cell: "S!F1", Formula: formula}, false), why, formula)
	}
	for _, formula := range []string{`=IF(B2>=1,"a""b",)&-B3%`, "=SUM({1,2;3,4})<>Other!A1", "=IFERROR(#N/A,#DIV/0!)+NOW()", "=SUM(Stock[Qty],B:B,1E+3)"} {
		assert.Empty(t, refusal(office.CellEdit{Cell: "S!F1", Formula: formula}, false), formula)
	}
	assert.Contains(t, refusal(office.CellEdit{Cell: "S!F1", Date: "2026-03-01T09:00:00+02:00"}, false), "no time zone")
	assert.Contains(t, refusal(office.CellEdit{Cell: "S!B2", Number: new(7.0)}, true), "has a value already, 1")
	assert.Empty(t, refusal(office.CellEdit{Cell: "S!F1", Number: new(7.0)}, true))
}

func TestOnlyStaleResultsAreDropped(t *testing.T) {
	formulas := []string{"A2", "A1*2", "SUM(A:A)", "rate", `INDIRECT("A1")`, "C2+1", "Other!A1"}
	base := rewritten(t, saved(t, nil, all(grid("S", "1"), grid("Other", "=S!C2"), named("rate", "S!$A$1"))), func(parts map[string]string) {
		rows := ""
		for i, formula := range formulas {
			rows += fmt.Sprintf(`<row r="%[1]d"><c r="A%[1]d"><v>1</v></c><c r="C%[1]d"><f>%s</f><v>99</v></c></row>`, i+1, formula)
		}
		rows += `<row><c><f t="array" ref="A8:B8">C1:C2</f><v>99</v></c><c><v>99</v></c></row>`
		before, _, _ := strings.Cut(parts["xl/worksheets/sheet1.xml"], "<sheetData>")
		parts["xl/worksheets/sheet1.xml"] = before + "<sheetData>" + rows + "</sheetData></worksheet>"
	})
	edited, err := Edit(base, office.Edit{Cells: []office.CellEdit{{Cell: "S!A1", Number: new(5.0)}}})
	require.NoError(t, err)
	other, err := Edit(base, office.Edit{Cells: []office.CellEdit{{Cell: "S!H1", Number: new(5.0)}}})
	require.NoError(t, err)
	result, err := Merge(base, other.Content, edited.Content, office.Choices{})
	require.NoError(t, err)
	for _, file := range [][]byte{edited.Content, result.Content} {
		assert.Equal(t, 1, strings.Count(partsOf(t, file)["xl/worksheets/sheet1.xml"], "99"))
		assert.Equal(t, []string{"S!C1: =A2 → 99"}, listed(t, file, "S!C1"))
		assert.Contains(t, partsOf(t, file)["xl/workbook.xml"], `fullCalcOnLoad="1"`)
	}
}
