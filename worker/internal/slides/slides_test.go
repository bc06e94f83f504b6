package slides_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/worker/internal/fixture"
	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/slides"
)

type slide struct{ title, text, row, notes, comment, picture, figure, extra string }

func shape(role, text string) string {
	body := ""
	for line := range strings.SplitSeq(text, "\n") {
		line, isBold := strings.CutPrefix(line, "*")
		body += fmt.Sprintf(`<p><r><rPr b="%v"/><t>%s</t></r></p>`, isBold, line)
	}
	return `<sp><nvSpPr><nvPr><ph type="` + role + `"/></nvPr></nvSpPr><txBody>` + body + `</txBody></sp>`
}

func deck(all ...slide) []byte {
	relation := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id=%q Type="x/%s" Target=%q/>`, id, kind, target)
	}
	const space = ` xmlns:r="` + opc.RelationSpace + `"`
	parts := fixture.Parts{"[Content_Types].xml": "<Types/>", "_rels/.rels": "<R>" + relation("a", "officeDocument", "deck.xml") + "</R>", "authors.xml": `<all><author id="1" name="Ana"/></all>`}
	list, relations := "", relation("authors", "commentAuthors", "authors.xml")
	for i, s := range all {
		name := fmt.Sprint("s", i)
		list, relations = list+`<sldId r:id="`+name+`"/>`, relations+relation(name, "slide", name+".xml")
		table := "<tbl><tr><tc><txBody><p><r><t>" + strings.ReplaceAll(s.row, "|", "</t></r></p></txBody></tc><tc><txBody><p><r><t>") + "</t></r></p></txBody></tc></tr></tbl>"
		parts[name+".xml"] = "<sld" + space + " " + s.extra + "><cSld><spTree>" + shape("title", s.title) + shape("body", s.text) + table + `<blip r:embed="p"/><chart r:id="g"/></spTree></cSld></sld>`
		parts[name+"n.xml"] = "<notes><cSld><spTree>" + shape("body", s.notes) + shape("sldNum", name) + "</spTree></cSld></notes>"
		parts[name+"c.xml"] = `<all><cm authorId="1"><text>` + s.comment + "</text></cm></all>"
		parts[name+"g.xml"], parts[name+".png"] = "<chart><val><v>"+s.figure+"</v></val></chart>", s.picture
		parts["_rels/"+name+".xml.rels"] = "<R>" + relation("n", "notesSlide", name+"n.xml") + relation("c", "comments", name+"c.xml") +
			relation("p", "image", name+".png") + relation("g", "chart", name+"g.xml") + "</R>"
	}
	parts["deck.xml"], parts["_rels/deck.xml.rels"] = "<presentation"+space+"><sldIdLst>"+list+"</sldIdLst></presentation>", "<R>"+relations+"</R>"
	return fixture.Zip(parts)
}

func TestCompare(t *testing.T) {
	before := deck(slide{title: "End"}, slide{title: "Sales", text: "Up 4%\nStays", row: "a|1", notes: "Smile"}, slide{title: "Old", text: "Gone"},
		slide{title: "Chart", figure: "1", picture: "a"}, slide{title: "Look", text: "Plain"})
	after := deck(slide{title: "Sales", text: "Up 7%\nStays\nMore", row: "a|2", notes: "Frown", comment: "Why?"},
		slide{title: "Chart", figure: "2", picture: "b", extra: `show="0"`}, slide{title: "Look", text: "*Plain"}, slide{title: "New"}, slide{title: "End"})
	got, err := slides.Compare(before, after)
	if err != nil {
		t.Fatal(err)
	}
	const sales = "slide 1: Sales"
	want := []office.Change{
		{Op: office.Modified, Section: sales, OldLine: 2, NewLine: 1, Before: "Up 4%", After: "Up 7%"},
		{Op: office.Added, Section: sales, OldLine: 2, NewLine: 1, After: "More"},
		{Op: office.Modified, Section: sales, Where: "table", OldLine: 2, NewLine: 1, Before: "a | 1", After: "a | 2"},
		{Op: office.Modified, Section: sales, Where: "speaker notes", OldLine: 2, NewLine: 1, Before: "Smile", After: "Frown"},
		{Op: office.Added, Section: sales, Where: "comment by Ana", OldLine: 2, NewLine: 1, After: "Why?"},
		{Op: office.Removed, Section: "slide 3: Old", Where: "slide", OldLine: 3, NewLine: 1, Before: "Old\nGone"},
		{Op: office.Added, Section: "slide 4: New", Where: "slide", OldLine: 5, NewLine: 4, After: "New"},
		{Op: office.Moved, Section: "slide 5: End", Where: "slide", OldLine: 1, NewLine: 5, Before: "slide 1", After: "slide 5"},
	}
	if !slices.Equal(got.Changes, want) {
		t.Errorf("got %+v", got.Changes)
	}
	notes := []string{"the show now skips slide 2", "the pictures changed on slide 2", "a chart changed on slide 2", "the formatting changed on slide 3"}
	if !slices.Equal(got.Notes, notes) {
		t.Errorf("got %q", got.Notes)
	}
}

func TestTrace(t *testing.T) {
	before := deck(slide{title: "Sales", text: "It rose. It fell.", row: "a|1"})
	after := deck(slide{title: "New"}, slide{title: "Sales", text: "It rose. It sank.", row: "a|2", notes: "Smile"})
	want := []office.Unit{{Text: "[slide 1]"}, {Text: "New"}, {Text: "[slide 2]"}, {Text: "Sales"}, {Text: "It rose. "}, {Text: "It sank.", Continues: true},
		{Text: "a"}, {Text: " | 2", Continues: true}, {Text: "speaker notes: Smile"}}
	if units, err := slides.Units(after); err != nil || !slices.Equal(units, want) {
		t.Errorf("got %+v, %v", units, err)
	}
	if trace, err := slides.Trace(before, after); err != nil || !slices.Equal(trace.Earlier, []int{-1, -1, 0, 1, 2, -1, 4, -1, -1}) {
		t.Errorf("got %v, %v", trace.Earlier, err)
	}
}

func TestAnotherKindOfFileIsUnreadable(t *testing.T) {
	file := fixture.Zip(fixture.Parts{"[Content_Types].xml": "<Types/>", "_rels/.rels": `<R><Relationship Type="x/officeDocument" Target="a.xml"/></R>`, "a.xml": "<document/>"})
	if _, err := slides.Compare(deck(), file); !errors.Is(err, office.UnreadableError("it is not a presentation")) {
		t.Errorf("got %v", err)
	}
}

func TestSavingInLibreOfficeChangesNothing(t *testing.T) {
	originals, _ := filepath.Glob(filepath.Join(testenv.SharedDocuments(t), "*.pptx"))
	folder := t.TempDir()
	command := exec.Command(testenv.Program(t, "soffice", "install libreoffice-impress"),
		append([]string{"-env:UserInstallation=file://" + folder + "/profile", "--headless", "--convert-to", "pptx", "--outdir", folder}, originals...)...)
	testenv.EndWithTests(command)
	if out, err := command.CombinedOutput(); err != nil || len(originals) == 0 {
		t.Fatalf("%v: %s", err, out)
	}
	for _, original := range originals {
		before, _ := os.ReadFile(original)
		after, _ := os.ReadFile(filepath.Join(folder, filepath.Base(original)))
		if got, err := slides.Compare(before, after); err != nil || len(got.Changes) > 0 {
			t.Errorf("%s: got %+v, %v", original, got.Changes, err)
		}
		if trace, _ := slides.Trace(before, after); len(trace.Earlier) < 10 || slices.Contains(trace.Earlier, -1) {
			t.Errorf("%s: got %v", original, trace.Earlier)
		}
	}
}
