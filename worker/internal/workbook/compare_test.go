package workbook

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bothy.example/bothy/internal/office"
)

func compared(t *testing.T, before, after []byte) (lines []string) {
	t.Helper()
	found, err := Compare(before, after)
	require.NoError(t, err)
	for _, c := range found.Changes {
		lines = append(lines, fmt.Sprintf("%s %s!%s: %s > %s", c.Op, c.Section, c.Where, c.Before, c.After))
	}
	return append(lines, found.Notes...)
}

func TestCompare(t *testing.T) {
	base := saved(t, nil, all(grid("S", withTotal), set("D1", "0.051"), styled("D1", excelize.Style{NumFmt: 9})))
	for name, e := range map[string]struct {
		do   change
		want []string
	}{
		"what the format hides": {set("D1", "0.054", "B6", "6"), []string{"modify S!D1: 0.051 (shown as 5%) > 0.054 (shown as 5%)", "modify S!B6: =SUM(B2:B4) > 6"}},
		"a text for a number":   {func(f *excelize.File) error { return f.SetCellStr("S", "B2", "1") }, []string{`modify S!B2: 1 > "1"`}},
		"an inserted row":       {all(insertRow(3), set("A3", "new")), []string{"add S!row 3:  > inserted", `add S!A3:  > "new"`}},
		"a deleted row":         {deleteRow(3), []string{"delete S!row 3: deleted > ", `delete S!A3: "bolts" > `, "delete S!B3: 2 > "}},
		"an inserted column":    {insertColumn("B"), []string{"add S!column B:  > inserted"}},
		"a moved row":           {grid("S", "Item|Qty;bolts|2;pins|3;nuts|1"), []string{"move S!1 row: row 2 > row 4"}},
		"sheets": {
			all(grid("N", "x"), func(f *excelize.File) error { return f.SetSheetName("S", "T") }),
			[]string{"modify T!sheet: S > T", "add N!sheet:  > N", `add N!A1:  > "x"`},
		},
		"comments and charts": {all(commented("A2", "why?"), charted("E4", "S!$B$2:$B$4")), []string{`add S!comment at A2:  > "why?"`, "chart at E4 of S was added"}},
		"formatting":          {styled("A1", excelize.Style{Font: &excelize.Font{Bold: true}}), []string{"the formatting of S!A1 (bold: on) changed"}},
		"a hidden row":        {func(f *excelize.File) error { return f.SetRowVisible("S", 2, false) }, []string{"in S, hidden: 1 row"}},
	} {
		assert.Equal(t, e.want, compared(t, base, saved(t, base, e.do)), name)
	}
}

func TestSpellingsOfOneSheetAreEqual(t *testing.T) {
	base := saved(t, nil, grid("S", "a & b|2|=B1*0.5;x|3|=B2*0.5"))
	withRows := func(rows string) []byte {
		return rewritten(t, base, func(parts map[string]string) {
			before, _, _ := strings.Cut(parts["xl/worksheets/sheet1.xml"], "<sheetData>")
			parts["xl/worksheets/sheet1.xml"] = before + "<sheetData>" + rows + "</sheetData></worksheet>"
		})
	}
	terse := withRows(`<!-- a comment --><row><c t='inlineStr'><is><r><t>a &#38; </t></r><r><t><![CDATA[b]]></t></r></is></c><c><v>2.0</v></c>` +
		"<c><f t='shared' si='0' ref='C1:C2'>b1 * .50</f></c></row>\n<row ><c t='str'><v>x</v></c><c><v>3E0</v></c><c><f t='shared' si='0'/></c></row>")
	prefixed := rewritten(t, terse, func(parts map[string]string) {
		sheet := regexp.MustCompile(`<(/?)([a-z])`).ReplaceAllString(parts["xl/worksheets/sheet1.xml"], "<${1}x:$2")
		parts["xl/worksheets/sheet1.xml"] = "\ufeff" + strings.Replace(sheet, "xmlns=", "xmlns:x=", 1)
	})
	for _, file := range [][]byte{terse, prefixed} {
		assert.Empty(t, compared(t, base, file))
		result, err := Edit(file, office.Edit{Cells: []office.CellEdit{{Cell: "C1", Number: new(1.0)}}})
		require.NoError(t, err)
		assert.Equal(t, "a & b|2.0|1;x|3E0|=B2 * .50", shown(t, result.Content, "S"))
	}
}

func TestOnlyDigitsThatAProgramDroppedAreNoChange(t *testing.T) {
	with := func(a, b, c float64) []byte {
		result, err := Edit(saved(t, nil, all()), office.Edit{Cells: []office.CellEdit{{Cell: "A1", Number: &a}, {Cell: "B1", Number: &b}, {Cell: "C1", Number: &c}}})
		require.NoError(t, err)
		return result.Content
	}
	before, after := with(0.30000000000000004, 1234567890123456, 999999999999998), with(0.3, 1234567890123460, 999999999999999)
	assert.Equal(t, []string{"modify S!B1: 1234567890123456 > 1234567890123460", "modify S!C1: 999999999999998 > 999999999999999"}, compared(t, before, after))
}

func TestTraceFollowsCellsThatOnlyMoved(t *testing.T) {
	before := saved(t, nil, all(grid("S", "nuts|1;bolts|2;Total|=B1+B2"), commented("A2", "why?")))
	after := saved(t, before, all(set("B2", "5"), insertRow(1), set("A1", "new")))
	units, err := Units(after)
	require.NoError(t, err)
	trace, err := Trace(before, after)
	require.NoError(t, err)
	assert.Equal(t, "S!B4: =B2+B3", units[6].Text)
	assert.Equal(t, []int{-1, 0, 1, 2, -1, 4, 5, 6}, trace.Earlier)
}
