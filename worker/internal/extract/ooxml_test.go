package extract

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/fixture"
)

const relationships = `xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`

// links takes "id kind target" for each relationship.
func links(each ...string) string {
	var out strings.Builder
	for _, link := range each {
		f := strings.Fields(link)
		fmt.Fprintf(&out, `<Relationship Id=%q Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s" Target=%q/>`, f[0], f[1], f[2])
	}
	return "<Relationships>" + out.String() + "</Relationships>"
}

func run(text string) string       { return "<w:r><w:t>" + text + "</w:t></w:r>" }
func paragraph(text string) string { return "<w:p>" + run(text) + "</w:p>" }
func cell(text string) string      { return "<w:tc>" + paragraph(text) + "</w:tc>" }

func wordParts(body string) fixture.Parts {
	return fixture.Parts{
		"_rels/.rels":       links("1 officeDocument word/document.xml", "2 core-properties docProps/core.xml"),
		"word/document.xml": `<w:document xmlns:w="w" ` + relationships + `><w:body>` + body + `</w:body></w:document>`,
		"docProps/core.xml": `<p><title>Plan</title><creator>Zoë</creator><created>2024-03-04T05:06:07+01:00</created><modified>2024-05-06</modified></p>`,
		"word/_rels/document.xml.rels": links("1 footnotes footnotes.xml", "2 comments /word/comments.xml", "3 header header1.xml",
			"4 header header2.xml", "5 numbering numbering.xml", "6 styles styles.xml", "7 chart charts/chart%201.xml",
			"8 diagramData data.xml", "9 aFChunk chunk.html"),
	}
}

func sampleWord() fixture.Parts {
	box := `<w:txbxContent>` + paragraph("In a box") + `</w:txbxContent>`
	mark := func(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
	parts := wordParts(
		`<w:p>` + run("A sen") + `<w:r><w:footnoteReference w:id="1"/><w:commentReference w:id="1"/></w:r>` +
			`<mc:AlternateContent><mc:Choice>` + box + `</mc:Choice><mc:Fallback>` + box + `</mc:Fallback></mc:AlternateContent>` +
			`<w:del><w:r><w:delText>gone</w:delText><w:footnoteReference w:id="2"/></w:r></w:del><w:moveFrom>` + run("moved") + `</w:moveFrom>` +
			`<w:ins>` + run("tence,\u00a0e\u0301 of\ufb01ce") + `</w:ins></w:p>` +
			`<w:p>` + mark("begin") + `<w:r><w:instrText>IF </w:instrText></w:r>` + mark("begin") + mark("separate") + run("inner") + mark("end") +
			mark("separate") + run("result") + `<w:r><w:sym w:font="Symbol" w:char="F06D"/><w:sym w:font="Symbol" w:char="F0A2"/><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>` + mark("end") +
			`<w:r><w:tab/><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>` + mark("end") + `</w:p>` +
			`<w:sdt><w:sdtContent><w:p><w:r><w:ruby><w:rt>` + run("とう") + `</w:rt><w:rubyBase>` + run("東") + `</w:rubyBase></w:ruby></w:r>` + run("京") + `</w:p></w:sdtContent></w:sdt>` +
			`<w:tbl><w:tr><w:tc><w:tcPr><w:vMerge w:val="restart"/></w:tcPr>` + paragraph("North") + paragraph("region") + `</w:tc>` +
			`<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>` + paragraph("wide") + `</w:tc>` + cell("1") + `</w:tr>` +
			`<w:tr><w:tc><w:tcPr><w:vMerge/></w:tcPr><w:p/></w:tc><w:sdt><w:sdtContent>` + cell("2") + `</w:sdtContent></w:sdt>` +
			`<w:tc><w:tbl><w:tr>` + cell("a") + cell("b") + `</w:tr><w:tr>` + cell("c") + `</w:tr></w:tbl></w:tc></w:tr>` +
			`<w:tr><w:trPr><w:del/></w:trPr>` + cell("deleted row") + `</w:tr></w:tbl>` +
			`<w:p><c:chart r:id="7"/><dgm:relIds r:dm="8"/></w:p><w:altChunk r:id="9"/>` + paragraph("--- page 1 ---"))
	parts["word/footnotes.xml"] = `<w:footnotes><w:footnote w:id="0" w:type="separator">` + paragraph("line") + `</w:footnote>` +
		`<w:footnote w:id="1">` + paragraph("A note") + `</w:footnote><w:footnote w:id="2">` + paragraph("A deleted note") + `</w:footnote></w:footnotes>`
	parts["word/comments.xml"] = `<w:comments><w:comment w:id="1" w:author="Ann">` + paragraph("Why?") + `</w:comment>` +
		`<w:comment w:id="2">` + paragraph("No anchor") + `</w:comment></w:comments>`
	parts["word/header1.xml"] = `<w:hdr>` + paragraph("Draft") + `</w:hdr>`
	parts["word/header2.xml"] = parts["word/header1.xml"]
	parts["word/charts/Chart 1.xml"] = `<chartSpace><title><p><r><t>Sales</t></r></p></title><ser><tx><v>2024</v></tx>` +
		`<cat><pt idx="0"><v>East</v></pt></cat><val><formatCode>0%</formatCode><pt idx="0"><v>0.25</v></pt></val></ser></chartSpace>`
	parts["word/data.xml"] = `<dataModel><pt><t><p><r><t>Step one</t></r></p></t></pt></dataModel>`
	parts["word/chunk.html"] = `<html><p>Pasted in</p>`
	return parts
}

func TestWord(t *testing.T) {
	metadata := assertText(t, fixture.Zip(sampleWord()),
		"[header] Draft",
		"A sentence, é office", "[footnote] A note", "[comment by Ann] Why?", "[text box] In a box",
		"resultμ′☑ ☒", "東京",
		"North region | wide | | 1", "North region | 2 | a | b; c",
		"[chart] Sales", "| 2024", "East | 25%", "[diagram] Step one", "Pasted in",
		`\--- page 1 ---`, "[comment] No anchor", tracked("an unknown author"))
	assert.Equal(t, artifact.Metadata{
		Format: "docx", Title: "Plan", Author: "Zoë", Created: "2024-03-04T04:06:07Z", Modified: "2024-05-06T00:00:00Z",
	}, metadata)
}

func TestWordNumbersItsLists(t *testing.T) {
	item := func(list, level int, text string) string {
		return fmt.Sprintf(`<w:p><w:pPr><w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr></w:pPr>%s</w:p>`, level, list, run(text))
	}
	level := func(index int, format, template string) string {
		return fmt.Sprintf(`<lvl ilvl="%d"><start val="1"/><numFmt val=%q/><lvlText val=%q/></lvl>`, index, format, template)
	}
	heading := `<w:p><w:pPr><w:pStyle w:val="Mine"/></w:pPr>` + run("Terms") + `</w:p>`
	parts := wordParts(heading + item(1, 1, "Fees") + item(1, 2, "late") + item(1, 1, "Tax") + heading + item(1, 1, "Law") + item(2, 0, "Annex") + item(0, 0, "Plain"))
	parts["word/numbering.xml"] = `<numbering><abstractNum abstractNumId="5">` + level(0, "decimal", "%1.") + level(1, "decimal", "%1.%2") +
		level(2, "lowerRoman", "(%3)") + `</abstractNum><num numId="1"><abstractNumId val="5"/></num>` +
		`<num numId="2"><abstractNumId val="5"/><lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride></num></numbering>`
	parts["word/styles.xml"] = `<styles><style styleId="H1"><basedOn val="Mine"/><pPr><numPr><numId val="1"/></numPr></pPr></style>` +
		`<style styleId="Mine"><basedOn val="H1"/></style></styles>`
	assertText(t, fixture.Zip(parts), "1. Terms", "  1.1 Fees", "    (i) late", "  1.2 Tax", "2. Terms", "  2.1 Law", "7. Annex", "Plain")
}

func TestStrictMacroTemplateInUTF16(t *testing.T) {
	metadata := assertText(t, fixture.Zip(fixture.Parts{
		"_rels/.rels":         `<Relationships><Relationship Id="1" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument" Target="/w/main2.xml"/></Relationships>`,
		"[Content_Types].xml": `<Types><Override PartName="/w/main2.xml" ContentType="application/vnd.ms-word.template.macroEnabledTemplate.main+xml"/></Types>`,
		`w\main2.xml`: string(fixture.Wide("\ufeff" +
			`<?xml version="1.0" encoding="UTF-16"?><document xmlns="http://purl.oclc.org/ooxml/wordprocessingml/main"><body><p><r><t>Strict</t></r></p></body></document>`)),
	}), "Strict")
	assert.Equal(t, "dotm", metadata.Format)
}

func workbookParts(rows string) fixture.Parts {
	return fixture.Parts{
		"_rels/.rels":                links("1 officeDocument xl/workbook.xml"),
		"xl/workbook.xml":            `<workbook ` + relationships + `><sheets><sheet name="Data" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": links("1 worksheet sheet1.xml", "2 worksheet sheet2.xml", "3 styles styles.xml", "4 sharedStrings strings.xml", "5 person people.xml"),
		"xl/sheet1.xml":              `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yy"/></numFmts><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>` +
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="4"/></cellXfs></styleSheet>`,
	}
}

func sampleWorkbook() fixture.Parts {
	parts := workbookParts(`<row><c t="inlineStr"><is><t>no places</t></is></c><c><v>0.30000000000000004</v></c></row><row><c><v>1E+3</v></c></row>`)
	parts["xl/workbook.xml"] = `<workbook ` + relationships + `><workbookPr date1904="1"/>` +
		`<sheets><sheet name="Q1&#10;plan" r:id="2"/><sheet name="Old" state="hidden" r:id="1"/></sheets><extLst><ext><workbookPr/></ext></extLst></workbook>`
	parts["xl/strings.xml"] = `<sst><si><r><t>豊</t></r><r><t>田_x000D_車</t></r><rPh><t>トヨタ</t></rPh></si></sst>`
	parts["xl/sheet2.xml"] = `<worksheet><sheetData>` +
		`<row r="3"><c r="A3" t="s"><v>0</v></c><c r="C3" s="1"><v>38060</v></c><c r="D3" s="2"><v>38060</v></c><c r="E3" s="1" t="d"><v>2024-02-29T00:00:00</v></c></row>` +
		`<row r="4"><c r="B4" s="3"><f>1+1</f><v>1234.5</v></c><c r="C4" t="b"><v>1</v></c><c r="D4" t="e"><v>#N/A</v></c><c r="E4"><f>SUM(B4)</f><v/></c></row>` +
		`<row r="1048576"><c r="B1048576" t="str"><v>last</v></c></row></sheetData><mergeCells><mergeCell ref="A3:A4"/></mergeCells>` +
		`<headerFooter><oddFooter>&amp;L&amp;"Arial,Bold"&amp;12R&amp;&amp;D&amp;R&amp;P</oddFooter></headerFooter></worksheet>`
	parts["xl/_rels/sheet2.xml.rels"] = links("1 comments comments.xml", "2 threadedComment threads.xml", "3 drawing drawing.xml")
	parts["xl/comments.xml"] = `<comments><authors><author>Bo</author></authors><commentList><comment ref="A3" authorId="0"><text><t>Old note</t></text></comment>` +
		`<comment ref="B4" authorId="0"><text><t>[Threaded comment] Your version…</t></text></comment></commentList></comments>`
	parts["xl/threads.xml"] = `<ThreadedComments><threadedComment ref="B4" personId="p"><text>Too high</text></threadedComment></ThreadedComments>`
	parts["xl/people.xml"] = `<personList><person id="p" displayName="Ann"/></personList>`
	parts["xl/drawing.xml"] = `<wsDr><sp><txBody><p><r><t>Floating</t></r></p></txBody></sp></wsDr>`
	return parts
}

func TestWorkbook(t *testing.T) {
	metadata := assertText(t, fixture.Zip(sampleWorkbook()),
		"--- sheet 1: Q1 plan ---",
		"3: 豊田 車 | | 2008-03-15 | 15/03/08 (2008-03-15) | 2024-02-29",
		"4: 豊田 車 | 1,234.50 | TRUE | #N/A | =SUM(B4)",
		"1048576: | last",
		"[footer] R&D", "[comment by Ann on B4] Too high", "[comment by Bo on A3] Old note", "[text box] Floating",
		"--- sheet 2: Old ---", "[hidden sheet]", "1: no places | 0.3", "2: 1000")
	assert.Equal(t, artifact.Metadata{Format: "xlsx", Pages: 2}, metadata)
}

func sampleDeck() fixture.Parts {
	text := func(words string) string { return `<txBody><p><r><t>` + words + `</t></r></p></txBody>` }
	return fixture.Parts{
		"_rels/.rels": links("1 officeDocument ppt/presentation.xml"),
		"ppt/presentation.xml": `<presentation ` + relationships + `><sldIdLst><sldId id="1" r:id="2"/><sldId id="2" r:id="1"/></sldIdLst>` +
			`<extLst><section><sldIdLst><sldId id="1"/></sldIdLst></section></extLst></presentation>`,
		"ppt/_rels/presentation.xml.rels": links("1 slide slides/slide1.xml", "2 slide slides/slide2.xml", "3 authors authors.xml"),
		"ppt/authors.xml":                 `<authorLst><author id="a" name="Ann"/><author id="b" name="Bo"/></authorLst>`,
		"ppt/slides/slide2.xml":           `<sld><grpSp><sp>` + text("Shown first") + `</sp></grpSp></sld>`,
		"ppt/slides/slide1.xml": `<sld show="0"><tbl><tr><tc rowSpan="2">` + text("Label") + `</tc><tc>` + text("1") + `</tc></tr>` +
			`<tr><tc vMerge="1"/><tc>` + text("2") + `</tc></tr></tbl></sld>`,
		"ppt/slides/_rels/slide2.xml.rels": links("1 notesSlide ../notes.xml", "2 comments ../comments.xml", "3 slideLayout ../layout.xml"),
		"ppt/notes.xml":                    `<notes>` + text("Smile") + `<p><fld type="slidenum"><t>1</t></fld></p></notes>`,
		"ppt/layout.xml":                   `<sldLayout>` + text("Click to edit") + `</sldLayout>`,
		"ppt/comments.xml":                 `<cmLst><cm authorId="a"><replyLst><reply authorId="b">` + text("Yes") + `</reply></replyLst>` + text("Sure?") + `</cm></cmLst>`,
	}
}

func TestDeck(t *testing.T) {
	metadata := assertText(t, fixture.Zip(sampleDeck()),
		"--- slide 1 ---", "Shown first", "[notes] Smile", "[comment by Ann] Sure?", "[comment by Bo] Yes",
		"--- slide 2 ---", "[hidden slide]", "Label | 1", "Label | 2")
	assert.Equal(t, artifact.Metadata{Format: "pptx", Pages: 2}, metadata)
}

func TestAMissingSlideFailsTheDeck(t *testing.T) {
	parts := sampleDeck()
	delete(parts, "ppt/slides/slide1.xml")
	assertStatus(t, fixture.Zip(parts), artifact.Failed, `"ppt/slides/slide1.xml" is missing`)
}

func TestAnEmptyWorkbookHasNoText(t *testing.T) {
	assertStatus(t, fixture.Zip(workbookParts("")), artifact.NoText, "no text")
}
