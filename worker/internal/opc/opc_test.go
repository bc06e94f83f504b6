package opc_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"maps"
	"strings"
	"testing"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/fixture"
	"bothy.example/bothy/worker/internal/opc"
)

const main = "/word/document.xml"

func relations(entries ...string) string {
	all := ""
	for _, entry := range entries {
		words := strings.Fields(entry)
		all += `<Relationship Id="` + words[0] + `" Type="` + opc.RelationSpace + "/" + words[1] + `" Target="` + words[2] + `" ` + strings.Join(words[3:], " ") + "/>"
	}
	return "<Relationships>" + all + "</Relationships>"
}

func file(more fixture.Parts) []byte {
	parts := fixture.Parts{
		"[Content_Types].xml":               `<Types><Default Extension="png" ContentType="image/png"/><Override PartName="/word/charts/chart1.xml" ContentType="chart"/></Types>`,
		"_rels/.rels":                       relations("rId1 officeDocument word/document.xml"),
		"word/document.xml":                 `<w:document xmlns:w="w" xmlns:r="` + opc.RelationSpace + `"><w:chart r:id="rId1"/></w:document>`,
		"word/_rels/document.xml.rels":      relations("rId1 chart charts/chart1.xml", "rId2 image /word/Media/my%20logo.png", `rId3 hyperlink https://a.example TargetMode="External"`),
		"word/charts/chart1.xml":            `<chart xmlns:r="` + opc.RelationSpace + `" seed="1"><fill r:embed="a"/></chart>`,
		"word/charts/_rels/chart1.xml.rels": relations("a image ../media/fill.png", "b image ../media/my%20logo.png"),
		"word/media/my logo.png":            "logo",
		"word/media/fill.png":               "fill",
	}
	maps.Copy(parts, more)
	return fixture.Zip(parts)
}

func open(t *testing.T, content []byte) *opc.Package {
	t.Helper()
	p, err := opc.Open(content)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func reopen(t *testing.T, p *opc.Package) *opc.Package {
	t.Helper()
	content, err := p.Write()
	if err != nil {
		t.Fatal(err)
	}
	return open(t, content)
}

func TestOnlyTouchedPartsAreRewritten(t *testing.T) {
	const odd = "<?xml version='1.0'?>\n<a  b = 'c' ></a >"
	p := open(t, file(fixture.Parts{"odd.xml": odd}))
	p.XML("/odd.xml")
	opc.Add(p.XML(main), "note", "value", "a\tb\n").SetText("<c>\r")
	p.Touch(main)
	first, _ := p.Write()
	if second, _ := p.Write(); !bytes.Equal(first, second) {
		t.Error("writing twice gave other bytes")
	}
	p = open(t, first)
	if got := string(p.Bytes("/odd.xml")); got != odd {
		t.Errorf("got %q", got)
	}
	if note := opc.Child(p.XML(main), "note"); note.Space != "w" || opc.Attr(note, "value") != "a\tb\n" || note.Text() != "<c>\r" {
		t.Errorf("got %s", opc.Markup(note))
	}
}

func TestRelations(t *testing.T) {
	p := open(t, file(nil))
	if got := string(p.Bytes(p.Related(main, "image"))); got != "logo" || !p.Relation(main, "rId3").External || p.Relation(main, "rId9").ID != "" {
		t.Errorf("got %q, %+v", got, p.Relations(main))
	}
	name := p.Create("/word/charts/chart1.xml", "other", []byte("<new/>"))
	id := p.Relate(main, opc.Relation{ID: "rId2", Type: "x/other", Target: name})
	p.Unrelate(main, "rId1", "rId3")
	p = reopen(t, p)
	if name != "/word/charts/chart2.xml" || id == "rId2" || p.Relation(main, id).Target != name || p.ContentType(name) != "other" || len(p.Relations(main)) != 2 {
		t.Errorf("got %s as %s in %+v", name, id, p.Relations(main))
	}
	if p.Has("/word/charts/chart1.xml") || p.Has("/word/media/fill.png") || p.ContentType("/word/charts/chart1.xml") != "" || !p.Has("/word/media/my logo.png") {
		t.Error("removing a relation must remove what only it leads to")
	}
}

func TestCarryBringsWhatAnElementNeeds(t *testing.T) {
	from := open(t, file(fixture.Parts{
		"word/media/fill.png": "another fill",
		"word/document.xml":   `<w:document xmlns:w="w" xmlns:x="x" xmlns:mc="mc" mc:Ignorable="x" xmlns:q="` + opc.RelationSpace + `"><w:chart x:a="rId2" q:id="rId1"/></w:document>`,
	}))
	p := open(t, file(nil))
	p.XML(main).AddChild(p.Carry(main, p.XML(main), from, main, opc.Child(from.XML(main), "chart")))
	p.Touch(main)
	p = reopen(t, p)
	charts := opc.Children(p.XML(main), "chart")
	own, carried := p.Relation(main, opc.RelationID(charts[0])).Target, p.Relation(main, opc.RelationID(charts[1])).Target
	if p.Digest(carried) != from.Digest(own) || p.Digest(own) == p.Digest(carried) || p.ContentType(carried) != "chart" {
		t.Errorf("%s is no copy", carried)
	}
	if opc.Attr(charts[1], "a") != "rId2" || opc.Attr(p.XML(main), "Ignorable") != "x" || charts[1].SelectAttr("x:a").NamespaceURI() != "x" {
		t.Errorf("got %s", opc.Markup(p.XML(main)))
	}
}

func TestDigestLeavesOutWhatItIsTold(t *testing.T) {
	const chart = "/word/charts/chart1.xml"
	a := open(t, file(nil))
	b := open(t, file(fixture.Parts{chart[1:]: `<c:chart seed="2" xmlns:c="c" xmlns:q="` + opc.RelationSpace + `"> <c:fill q:embed="a"/> </c:chart>`}))
	if a.Digest(chart) == b.Digest(chart) || a.Digest(chart, "seed") != b.Digest(chart, "seed") {
		t.Error("only the seed differs")
	}
}

func TestInsertKeepsTheOrder(t *testing.T) {
	tree, err := opc.Parse([]byte("<p><a/><c/></p>"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"d", "b", "a"} {
		opc.Ensure(tree.Root(), name, []string{"a", "b", "c", "d"})
	}
	if got := string(opc.Markup(tree.Root())); got != "<p><a/><b/><c/><d/></p>" {
		t.Errorf("got %s", got)
	}
}

func TestUnreadableFiles(t *testing.T) {
	var bomb bytes.Buffer
	out := zip.NewWriter(&bomb)
	for _, name := range []string{"[Content_Types].xml", "_rels/.rels"} {
		_, _ = out.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: 1 << 40})
	}
	_ = out.Close()
	for why, content := range map[string][]byte{
		"encrypted":          fixture.Compound(map[string][]byte{"EncryptedPackage": {1}}),
		"damaged":            []byte("PK"),
		"not an Office file": fixture.Zip(fixture.Parts{"a.txt": "a"}),
		"twice":              file(fixture.Parts{"WORD/document.xml": "<a/>"}),
		"rels\" is damaged":  file(fixture.Parts{"_rels/.rels": "<a>"}),
		"expands to more":    bomb.Bytes(),
	} {
		_, err := opc.Open(content)
		if found, ok := errors.AsType[office.UnreadableError](err); !ok || !strings.Contains(string(found), why) {
			t.Errorf("%s: got %v", why, err)
		}
	}
}
