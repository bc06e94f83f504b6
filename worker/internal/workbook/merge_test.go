package workbook

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bothy.example/bothy/internal/office"
)

const (
	table     = "Item|Qty;nuts|1;bolts|2;pins|3"
	withTotal = table + ";;Total|=SUM(B2:B4)"
)

func merged(t *testing.T, base []byte, theirs, mine change) office.Result {
	t.Helper()
	result, err := Merge(base, saved(t, base, theirs), saved(t, base, mine), office.Choices{})
	require.NoError(t, err)
	return result
}

func TestMerge(t *testing.T) {
	for _, e := range []struct {
		name, base   string
		theirs, mine change
		// want is the sheet, or else the first place or the reason of a conflict.
		want, conflict string
	}{
		{name: "different cells", theirs: set("B2", "5"), mine: set("B3", "=B2*2"), want: "Item|Qty;nuts|5;bolts|=B2*2;pins|3"},
		{name: "one row", theirs: set("A2", "Nuts"), mine: set("B2", "7"), want: "Item|Qty;Nuts|7;bolts|2;pins|3"},
		{name: "the same change", theirs: set("B2", "5"), mine: set("B2", "5", "B3", ""), want: "Item|Qty;nuts|5;bolts;pins|3"},
		{name: "one cell", theirs: set("B2", "5"), mine: set("B2", "6"), conflict: "S!B2"},
		{name: "a change and a clearing", theirs: set("B2", "5"), mine: set("B2", ""), conflict: "S!B2"},
		{name: "one empty cell", theirs: set("B5", "5"), mine: set("B5", "6"), conflict: "S!B5"},
		{name: "two cells of an empty row", theirs: set("A5", "x"), mine: set("B5", "6"), want: table + ";x|6"},

		{name: "both add rows", theirs: set("A5", "a", "B5", "4"), mine: set("A5", "b", "B5", "5", "C5", "=B5*2"), want: table + ";a|4;b|5|=B6*2"},
		{name: "both add one row alike", theirs: set("A5", "a", "B5", "4"), mine: set("A5", "a", "B5", "4", "A6", "b", "B6", "5"), want: table + ";a|4;b|5"},
		{name: "both add one name", theirs: set("A5", "a", "B5", "4"), mine: set("A5", "a", "B5", "5"), conflict: "S!B5"},
		{name: "a row and a total", theirs: set("A5", "a", "B5", "4"), mine: set("A5", "Sum", "B5", "=SUM(B2:B4)"), conflict: "S!A5"},
		{name: "a running balance", theirs: set("A5", "a", "B5", "=B4+1"), mine: set("A5", "b", "B5", "=B4+2"), conflict: "S!A5"},
		{
			name: "both add rows and stretch the total", base: withTotal,
			theirs: set("A5", "a", "B5", "4", "B6", "=SUM(B2:B5)"), mine: set("A5", "b", "B5", "5", "B6", "=SUM(B2:B5)"), want: table + ";a|4;b|5;Total|=SUM(B2:B6)",
		},
		{
			name: "both fill the last row that a total has", base: table + ";;Total|=SUM(B2:B5)",
			theirs: set("A5", "a", "B5", "4"), mine: set("A5", "b", "B5", "5"), want: table + ";a|4;b|5;Total|=SUM(B2:B6)",
		},
		{name: "both change a range otherwise", base: withTotal, theirs: set("B6", "=SUM(B1:B4)"), mine: set("B6", "=SUM(B2:B5)"), conflict: "S!B6"},

		{
			name: "an inserted row", base: withTotal, theirs: all(insertRow(3), set("A3", "new", "B3", "9")), mine: set("B4", "8", "C2", "=B4+$B$6"),
			want: "Item|Qty;nuts|1|=B5+$B$7;new|9;bolts|2;pins|8;;Total|=SUM(B2:B5)",
		},
		{
			name: "both insert", base: withTotal, theirs: all(insertRow(3), set("A3", "t")), mine: all(insertRow(3), set("A3", "m"), insertColumn("B")),
			want: "Item||Qty;nuts||1;t;m;bolts||2;pins||3;;Total||=SUM(C2:C6)",
		},
		{name: "a deleted row", base: withTotal, theirs: set("B4", "8"), mine: deleteRow(3), want: "Item|Qty;nuts|1;pins|8;;Total|=SUM(B2:B3)"},
		{name: "an edit in a deleted row", theirs: set("B2", "8"), mine: deleteRow(2), conflict: "S!row 2"},
		{name: "a reference to a deleted row", theirs: set("D1", "=B2"), mine: deleteRow(2), conflict: "S!D1"},
		{name: "a sort", theirs: grid("S", "Item|Qty;bolts|2;pins|3;nuts|1"), mine: set("C2", "note", "B4", "9"), want: "Item|Qty;bolts|2;pins|9;nuts|1|note"},
		{name: "two sorts", theirs: grid("S", "Item|Qty;bolts|2;pins|3;nuts|1"), mine: grid("S", "Item|Qty;pins|3;bolts|2;nuts|1"), conflict: "the order of the rows of S"},
		{name: "a sorted list of single cells", base: "b;c;a", theirs: grid("S", "a;b;c"), mine: set("B3", "about a"), conflict: "S!B3"},
		{name: "a replaced row", theirs: set("A3", "washers", "B3", "40"), mine: set("C3", "about bolts"), conflict: "S!C3"},
		{name: "one of equal rows is deleted", base: "a|1;x|0;x|0;b|2", theirs: deleteRow(2), mine: set("C2", "which?"), conflict: "S!"},
		{
			name: "rows are numbered again", base: "1|nuts|10;2|bolts|20;3|pins|30", theirs: grid("S", "1|new|5;2|nuts|10;3|bolts|20;4|pins|30"), mine: set("C2", "21"),
			want: "1|new|5;2|nuts|10;3|bolts|21;4|pins|30",
		},
		{
			name: "two records of one day", base: "Day|In|Out;1|5;1||3", theirs: set("A4", "2", "B4", "100"), mine: set("A4", "2", "C4", "50"),
			want: "Day|In|Out;1|5;1||3;2|100;2||50",
		},
		{
			name: "a numbered record is pushed down and edited", base: "Id|Who|State|Days;101|a|open|1;102|b|open|2;103|c|open|3",
			theirs: set("A4", "150", "B4", "d", "A5", "103", "B5", "e", "C5", "done", "D5", "3"), mine: set("E4", "about 103"), conflict: "S!",
		},
		{name: "the last record is replaced", base: "Id|State|Team|Days;101|open|x|1;102|open|x|2", theirs: set("A3", "103", "D3", "9"), mine: set("B3", "done"), conflict: "S!B3"},
		{name: "only the years change", base: "Item|2024|2025|2026;a|1|1|1;b|2|2|2", theirs: set("B1", "2025", "C1", "2026", "D1", "2027"), mine: set("C3", "9"), conflict: "S!C3"},
		{name: "one of two tables is sorted", base: "c|3|z||7;a|1|x||8;b|2|y||9", theirs: grid("S", "a|1|x;b|2|y;c|3|z"), mine: set("F1", "=E1*2"), conflict: "S!F"},
		{name: "both insert above a footer", base: table + ";End", theirs: all(insertRow(5), set("A5", "t")), mine: all(insertRow(5), set("A5", "m")), want: table + ";t;m;End"},
		{
			name: "a copy and a rename", mine: set("B2", "9"), conflict: "!B2",
			theirs: all(grid("Backup", table), set("B3", "7"), func(f *excelize.File) error { return f.SetSheetName("S", "Model") }),
		},
		{name: "a cell is cut and pasted", theirs: set("B2", "", "E9", "1"), mine: set("D1", "=B2"), conflict: "S!D1"},

		{name: "merged cells over a new value", theirs: func(f *excelize.File) error { return f.MergeCell("S", "D1", "E1") }, mine: set("E1", "x"), conflict: "would cover"},
		{name: "one comment", theirs: commented("A1", "yes"), mine: commented("A1", "no"), conflict: "S!comment at A1"},
		{name: "one name", theirs: named("rate", "S!$B$2"), mine: named("rate", "S!$B$3"), conflict: "name rate"},
		{name: "one new sheet", theirs: grid("N", "a"), mine: grid("N", "b"), conflict: "sheet N"},
	} {
		t.Run(e.name, func(t *testing.T) {
			result := merged(t, saved(t, nil, grid("S", cmp.Or(e.base, table))), e.theirs, e.mine)
			if e.conflict != "" {
				require.NotEmpty(t, result.Conflict)
				assert.Nil(t, result.Content)
				assert.Contains(t, append(placesOf(result), result.Why)[0], e.conflict)
				return
			}
			require.Empty(t, result.Conflict, "%s %+v", result.Why, result.Places)
			assert.Equal(t, e.want, shown(t, result.Content, "S"))
		})
	}
}

func TestEachConflictIsSettledByItself(t *testing.T) {
	base := saved(t, nil, grid("S", withTotal))
	theirs, mine := saved(t, base, all(set("B2", "5", "B3", "50"), deleteRow(4))), saved(t, base, set("B2", "6", "B3", "60", "B4", "70", "C1", "mine"))
	result, err := Merge(base, theirs, mine, office.Choices{})
	require.NoError(t, err)
	require.Equal(t, []string{"S!row 4", "S!B2", "S!B3"}, placesOf(result))
	assert.Equal(t, office.Place{Line: 2, Within: "S!B2", Base: "1", Mine: "6", Theirs: "5"}, result.Places[1])

	choices := office.Choices{ByID: map[string]office.Side{result.Places[0].ID(): office.Mine, result.Places[1].ID(): office.Mine}}
	result, err = Merge(base, theirs, mine, choices)
	require.NoError(t, err)
	require.Equal(t, []string{"S!B3"}, placesOf(result))

	choices.Others = office.Theirs
	result, err = Merge(base, theirs, mine, choices)
	require.NoError(t, err)
	assert.Equal(t, "Item|Qty|mine;nuts|6;bolts|50;pins|70;;Total|=SUM(B2:B4)", shown(t, result.Content, "S"))

	choices.Others = ""
	result, err = Merge(base, saved(t, theirs, set("B2", "500")), mine, choices)
	require.NoError(t, err)
	assert.Contains(t, placesOf(result), "S!B2", "a choice does not hold for a value that the chooser has not seen")
}

func TestSheets(t *testing.T) {
	base := saved(t, nil, all(grid("S", table), grid("Sums", "=S!B2|kept"), grid("Old", "x|y"), named("qty", "S!$B$2")))
	rename := func(f *excelize.File) error { return f.SetSheetName("S", "Q1 data") }
	remove := func(f *excelize.File) error { return f.DeleteSheet("Old") }

	result := merged(t, base, all(rename, set("Sums!A1", "='Q1 data'!B2"), remove), all(set("B3", "9"), grid("New", "=S!B3+qty")))
	require.Empty(t, result.Conflict, "%s %+v", result.Why, result.Places)
	assert.Equal(t, []string{"Q1 data", "Sums", "New"}, reopened(t, result.Content).GetSheetList())
	assert.Equal(t, "='Q1 data'!B3+qty", shown(t, result.Content, "New"))
	assert.Contains(t, shown(t, result.Content, "Q1 data"), "bolts|9")

	assert.Equal(t, []string{"sheet Old"}, placesOf(merged(t, base, remove, set("Old!A1", "edited"))))
	assert.Equal(t, []string{"S!D1"}, placesOf(merged(t, base, set("D1", "=Old!A1"), remove)))
	assert.Contains(t, merged(t, base, named("qty", ""), set("D1", "=qty")).Why, "QTY, which the other side renamed or removed")

	result = merged(t, base, set("B2", "4"), remove)
	assert.NotContains(t, partsOf(t, result.Content), "xl/worksheets/sheet3.xml", "a deleted sheet's content must not stay in the file")
}

func TestFeaturesAreCarriedAndFollowTheirCells(t *testing.T) {
	base := saved(t, nil, grid("S", withTotal))
	decorate := all(
		commented("A4", "pins are short"), charted("E4", "S!$B$2:$B$4"), named("total", "S!$B$6"), styled("B4", excelize.Style{Font: &excelize.Font{Bold: true}}),
		func(f *excelize.File) error {
			return f.SetCellHyperLink("S", "A3", "https://example.com/bolts", "External")
		},
		func(f *excelize.File) error { return f.AddTable("S", &excelize.Table{Range: "A1:B4", Name: "Stock"}) },
		func(f *excelize.File) error { return f.SetColWidth("S", "A", "A", 30) },
		func(f *excelize.File) error {
			red, _ := f.NewConditionalStyle(&excelize.Style{Font: &excelize.Font{Color: "FF0000"}})
			return f.SetConditionalFormat("S", "B2:B4", []excelize.ConditionalFormatOptions{{Type: "formula", Criteria: "$B$6>5", Format: &red}})
		},
	)
	insert := all(styled("B4", excelize.Style{NumFmt: 9}), insertRow(3), set("A3", "new", "B3", "9"))
	for name, result := range map[string]office.Result{"by the host": merged(t, base, decorate, insert), "by the guest": merged(t, base, insert, decorate)} {
		t.Run(name, func(t *testing.T) {
			require.Empty(t, result.Conflict, "%s %+v", result.Why, result.Places)
			f, parts := reopened(t, result.Content), partsOf(t, result.Content)
			comments, _ := f.GetComments("S")
			require.Len(t, comments, 1)
			assert.Equal(t, "A5", comments[0].Cell)
			_, link, _ := f.GetCellHyperLink("S", "A4")
			assert.Equal(t, "https://example.com/bolts", link)
			assert.Equal(t, "S!$B$7", f.GetDefinedName()[0].RefersTo)
			tables, _ := f.GetTables("S")
			assert.Equal(t, "A1:B5", tables[0].Range)
			rules, _ := f.GetConditionalFormats("S")
			assert.Equal(t, "$B$7>5", rules["B2:B5"][0].Criteria)
			highlight, _ := f.GetConditionalStyle(*rules["B2:B5"][0].Format)
			assert.Equal(t, "FF0000", highlight.Font.Color)
			id, _ := f.GetCellStyle("S", "B5")
			style, _ := f.GetStyle(id)
			assert.True(t, style.Font.Bold)
			assert.Equal(t, "0%", *cmp.Or(style.CustomNumFmt, new(map[int]string{9: "0%"}[style.NumFmt])))
			width, _ := f.GetColWidth("S", "A")
			assert.InDelta(t, 30, width, 0)
			assert.Contains(t, parts["xl/charts/chart1.xml"], "S!$B$2:$B$5")
			assert.Contains(t, parts["xl/drawings/drawing1.xml"], "row>4<")
		})
	}
}

func TestARuleStillTestsEachCellsOwnRow(t *testing.T) {
	base := saved(t, nil, grid("S", table))
	rule := func(f *excelize.File) error {
		return f.SetConditionalFormat("S", "A2:B4", []excelize.ConditionalFormatOptions{{Type: "formula", Criteria: "$B2>1"}})
	}
	for area, theirs := range map[string]change{"A2:B4": grid("S", "Item|Qty;bolts|2;pins|3;nuts|1"), "A2:B3": deleteRow(2)} {
		result := merged(t, base, theirs, rule)
		require.Empty(t, result.Conflict, "%+v", result.Places)
		rules, err := reopened(t, result.Content).GetConditionalFormats("S")
		require.NoError(t, err)
		assert.Equal(t, "$B2>1", rules[area][0].Criteria)
	}
}

// withPart gives a workbook a part that hangs on the workbook or, with the kind "origin", on the package.
func withPart(t *testing.T, file []byte, kind, content string) []byte {
	return rewritten(t, file, func(parts map[string]string) {
		relations := map[bool]string{true: "_rels/.rels", false: "xl/_rels/workbook.xml.rels"}[kind == "origin"]
		if _, has := parts["xl/"+kind+".bin"]; !has {
			parts[relations] = strings.Replace(parts[relations], "</Relationships", fmt.Sprintf(`<Relationship Id="x" Type="urn:x/%[1]s" Target="/xl/%[1]s.bin"/></Relationships`, kind), 1)
		}
		parts["xl/"+kind+".bin"] = content
	})
}

func TestWhatCannotBeMergedIsNamed(t *testing.T) {
	plain := saved(t, nil, all(grid("S", table), charted("E4", "S!$B$2:$B$4")))
	base := withPart(t, plain, "vbaProject", "old")
	edited := saved(t, base, set("B2", "5"))
	merge := func(theirs, mine []byte) office.Result {
		result, err := Merge(base, theirs, mine, office.Choices{})
		require.NoError(t, err)
		return result
	}
	assert.Equal(t, "new", partsOf(t, merge(edited, withPart(t, base, "vbaProject", "new")).Content)["xl/vbaProject1.bin"])
	assert.Equal(t, []string{"macros"}, placesOf(merge(withPart(t, base, "vbaProject", "a"), withPart(t, base, "vbaProject", "b"))))
	assert.Contains(t, merge(edited, withPart(t, base, "origin", "signed")).Why, "digital signature")

	recharted := func(old, with string) []byte {
		return rewritten(t, base, func(parts map[string]string) {
			parts["xl/charts/chart1.xml"] = strings.Replace(parts["xl/charts/chart1.xml"], old, with, 1)
		})
	}
	assert.Equal(t, []string{"S!chart at E4"}, placesOf(merge(recharted(`barDir val="col"`, `barDir val="bar"`), recharted(`"clustered"`, `"stacked"`))))

	for reason, file := range map[string][]byte{
		"it is encrypted": []byte("\xd0\xcf\x11\xe0 and so on"), "it is damaged": base[:len(base)/2],
		`its sheet "S" is damaged`: rewritten(t, base, func(parts map[string]string) {
			parts["xl/worksheets/sheet1.xml"], _, _ = strings.Cut(parts["xl/worksheets/sheet1.xml"], `<c r="B3"`)
		}),
		"it expands to more than": rewritten(t, base, func(parts map[string]string) { parts["xl/sharedStrings.xml"] = strings.Repeat(" ", 129<<20) }),
	} {
		_, err := Merge(base, edited, file, office.Choices{})
		assert.ErrorContains(t, err, reason)
		assert.ErrorAs(t, err, new(office.UnreadableError))
	}
}

func TestUndoClosesTheGapThatItLeaves(t *testing.T) {
	before := saved(t, nil, grid("S", table+";;;;Total|=SUM(B2:B4)"))
	after := saved(t, before, set("A5", "run", "B5", "4", "B8", "=SUM(B2:B5)"))
	head := saved(t, after, set("A6", "person", "B6", "5", "C6", "=B6*2", "B8", "=SUM(B2:B6)"))
	result, err := Merge(after, head, before, office.Choices{IsUndo: true})
	require.NoError(t, err)
	require.Empty(t, result.Conflict, "%+v", result.Places)
	assert.Equal(t, table+";person|5|=B5*2;;;Total|=SUM(B2:B5)", shown(t, result.Content, "S"))
}

func BenchmarkTwoChangesTo100000Cells(b *testing.B) {
	base := saved(b, nil, func(f *excelize.File) error {
		for row := 1; row <= 10_000; row++ {
			values := []any{fmt.Sprint("item ", row), row, row * 2, float64(row) / 7, "open", row % 9, row * 3, row % 13, row * 5}
			if err := cmp.Or(f.SetSheetRow("S", fmt.Sprint("A", row), &values), f.SetCellFormula("S", fmt.Sprint("J", row), fmt.Sprintf("B%[1]d*C%[1]d", row))); err != nil {
				return err
			}
		}
		return nil
	})
	theirs, mine := saved(b, base, set("B7", "0.5")), saved(b, base, set("C9000", "0.25"))
	for b.Loop() {
		result, err := Merge(base, theirs, mine, office.Choices{})
		require.NoError(b, err)
		require.NotNil(b, result.Content)
	}
}
