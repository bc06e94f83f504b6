package wordfile_test

import (
	"slices"
	"testing"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/wordfile"
)

func TestCompare(t *testing.T) {
	styles := parts{"styles": style("H", "heading 1", "")}
	before := docx(p(styled("H"), "Costs")+text("Moving along.\nIt rose 4%.\nStays.\nGone for good.\nk|v\na|1")+p("End", noteAt(1)), styles, footnotes("See one."))
	after := docx(p(styled("H"), "Costs")+p("It rose 7%.")+p(run("Stays.", bold))+text("k|v\na|2\nb|3")+p(commented(1, run("End")), noteAt(1))+p("Moving along."),
		styles, footnotes("See two."), parts{"comments": comment(1, "Ana", "Why?"), "vbaProject": "code"})
	got, err := wordfile.Compare(before, after)
	if err != nil {
		t.Fatal(err)
	}
	want := []office.Change{
		{Op: office.Modified, Section: "Costs", OldLine: 3, NewLine: 2, Before: "It rose 4%.", After: "It rose 7%."},
		{Op: office.Removed, Section: "Costs", OldLine: 5, NewLine: 3, Before: "Gone for good."},
		{Op: office.Modified, Section: "Costs", Where: "row 2, column 2", OldLine: 7, NewLine: 5, Before: "1", After: "2"},
		{Op: office.Added, Section: "Costs", Where: "row 3", OldLine: 7, NewLine: 6, After: "b | 3"},
		{Op: office.Moved, Section: "Costs", Where: `"Moving along."`, OldLine: 2, NewLine: 8, Before: "Costs > paragraph 2", After: "Costs > paragraph 8"},
		{Op: office.Added, Section: "Costs", Where: "comment by Ana", OldLine: 7, NewLine: 7, After: "Why?"},
		{Op: office.Modified, Section: "Costs", Where: "footnote 1", OldLine: 8, NewLine: 7, Before: "See one.", After: "See two."},
	}
	if !slices.Equal(got.Changes, want) {
		t.Errorf("got %+v", got.Changes)
	}
	if want := []string{"the formatting changed in paragraph 3", "the macros changed"}; !slices.Equal(got.Notes, want) {
		t.Errorf("got %q", got.Notes)
	}
}

func TestAnotherSpellingIsNoChange(t *testing.T) {
	before := docx(p(styled("A"), "Sales rose on page ", `<w:fldSimple w:instr="PAGE">`+run("1")+`</w:fldSimple>`, field(`HYPERLINK "https://a.example"`, "here"))+item(1, "One"),
		parts{"styles": style("A", "Alert", bold), "numbering": list(1, "decimal")})
	after := docx(p(styled("B"), run("Sal", bold), run("es rose on page ", `<w:i w:val="0"/>`), field("PAGE", "2"), `<w:hyperlink r:id="hyperlink1">`+run("here")+`</w:hyperlink>`)+item(4, "One"),
		parts{"styles": style("B", "alert", bold), "numbering": list(4, "decimal"), "hyperlink1": "https://a.example/", "program": "another"})
	if got, err := wordfile.Compare(before, after); err != nil || len(got.Changes)+len(got.Notes) > 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTrace(t *testing.T) {
	before := docx(text("It rose. It fell.\nk|v\na|1")+withHeader, parts{"header1": p("Draft")})
	after := docx(text("New.\nIt rose. It sank.\nk|v\na|2")+withHeader, parts{"header1": p("Draft")})
	units, _ := wordfile.Units(after)
	wantUnits := []office.Unit{{Text: "New."}, {Text: "It rose. "}, {Text: "It sank.", Continues: true}, {Text: "k"}, {Text: " | v", Continues: true},
		{Text: "a"}, {Text: " | 2", Continues: true}, {Text: "header: Draft"}}
	if !slices.Equal(units, wantUnits) {
		t.Errorf("got %+v", units)
	}
	if trace, err := wordfile.Trace(before, after); err != nil || !slices.Equal(trace.Earlier, []int{-1, 0, -1, 2, 3, 4, -1, 6}) {
		t.Errorf("got %v, %v", trace.Earlier, err)
	}
}
