package extract

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/fixture"
)

func tracked(authors string) string {
	return "[tracked changes] Pending changes by " + authors + " are shown as if accepted."
}

func formatted(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

// withLink adds the relationship "web" to a part's list.
func withLink(list string) string {
	return list[:len(list)-len("</Relationships>")] + `<Relationship Id="web" Target="https://example.com/a?b=1&amp;c" TargetMode="External"/></Relationships>`
}

const linkNote = "[link] https://example.com/a?b=1&c"

func sampleMarkedWord() fixture.Parts {
	merged := func(kind, text string) string {
		return `<w:tc><w:tcPr><w:vMerge w:val="` + kind + `"/></w:tcPr>` + paragraph(text) + `</w:tc>`
	}
	mark := func(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
	parts := wordParts(
		`<w:p>` + run("The fee is ") + formatted("<w:strike/>", "5") + formatted("<w:dstrike/>", "00") + run("650 and is") +
			formatted(`<w:rStyle w:val="Child"/>`, " not ") + formatted(`<w:strike w:val="0"/>`, "refundable") + formatted("<w:vanish/>", " ever") + `</w:p>` +
			`<w:p><w:pPr><w:pStyle w:val="Gone"/></w:pPr>` + run("old ") + formatted(`<w:rStyle w:val="Child"/>`, "twice ") + run("old") + `</w:p>` +
			`<w:p><w:ins w:author="Ann">` + run("IL-1") + `</w:ins>` + formatted(`<w:rStyle w:val="Greek"/>`, "\uf062") +
			formatted(`<w:rPrChange w:author="Bo"><w:rPr><w:strike/></w:rPr></w:rPrChange>`, " kept ") + formatted(`<w:rFonts w:ascii="Wingdings 2"/>`, "P") + `</w:p>` +
			`<w:p><w:hyperlink r:id="web">` + run("terms") + `</w:hyperlink><w:hyperlink w:anchor="top">` + run(", ") + `</w:hyperlink>` +
			mark("begin") + `<w:r><w:instrText>HYPERLINK "mailto:a@example.com"</w:instrText></w:r>` + mark("separate") + run("a@example.com") + mark("end") + `</w:p>` +
			`<w:p>` + run("Cited") + `<w:r><w:footnoteReference w:id="1"/></w:r></w:p>` +
			`<w:tbl><w:tr>` + merged("restart", "Q1") + merged("restart", "$1,200") + merged("restart", "Phase 2") + cell("a") + `</w:tr>` +
			`<w:tr>` + merged("", "") + merged("", "$1,200") + merged("", "") + cell("b") + `</w:tr></w:tbl>`)
	parts["word/_rels/document.xml.rels"] = withLink(parts["word/_rels/document.xml.rels"])
	parts["word/footnotes.xml"] = `<footnotes><footnote id="1"><p><fldSimple instr='HYPERLINK "https://example.org" \l "x"'>` + run("Source") + `</fldSimple></p></footnote></footnotes>`
	parts["word/styles.xml"] = `<styles><style styleId="Gone"><rPr><strike/></rPr></style><style styleId="Base"><rPr><strike/></rPr></style>` +
		`<style styleId="Child"><basedOn val="Base"/></style><style styleId="Greek"><rPr><rFonts ascii="Symbol"/></rPr></style></styles>`
	return parts
}

func TestMarksInWord(t *testing.T) {
	assertText(t, fixture.Zip(sampleMarkedWord()),
		"The fee is ~~500~~650 and is ~~not~~ refundable [hidden: ever]", "~~old~~ twice ~~old~~", "IL-1β kept ✓",
		"terms, a@example.com", linkNote, "Cited", "[footnote] Source", "[link] https://example.org#x",
		"Q1 | $1,200 | Phase 2 | a", "Q1 | [merged] | [merged: Phase 2] | b", tracked("Ann, Bo"))
}

func TestASymbolThatCannotBeDecodedGivesAReason(t *testing.T) {
	assertDoubt(t, fixture.Zip(wordParts(paragraph("Fine")+paragraph("IL-1\uf062"))), "could not be decoded (line 2)", "Fine", "IL-1\uf062")
}

func sampleMarkedWorkbook() fixture.Parts {
	parts := workbookParts("")
	parts["xl/styles.xml"] = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode=";;;"/></numFmts><fonts><font/><font><strike/></font><font><name val="Wingdings"/></font></fonts>` +
		`<cellXfs><xf/><xf fontId="1"/><xf fontId="2"/><xf numFmtId="164"/></cellXfs><dxfs><dxf><font><strike/></font></dxf></dxfs></styleSheet>`
	parts["xl/strings.xml"] = `<sst><si><r><t>500</t></r><r><rPr/><t>650</t></r></si><si><t>ü</t></si></sst>`
	parts["xl/_rels/sheet1.xml.rels"] = withLink(links())
	parts["xl/sheet1.xml"] = `<worksheet ` + relationships + `><cols><col min="4" max="4" hidden="1"/></cols><sheetData>` +
		`<row><c s="1"><v>-5</v></c><c s="1" t="s"><v>0</v></c><c s="2" t="s"><v>1</v></c><c><v>9</v></c><c s="3"><v>8</v></c></row>` +
		`<row hidden="1"><c><v>7</v></c></row>` +
		`<row><c><v>100</v></c><c><v>100</v></c><c><v>1</v></c></row><row><c><v>100</v></c><c><v>99</v></c><c><v>2</v></c></row></sheetData>` +
		`<mergeCells><mergeCell ref="A3:B4"/></mergeCells><hyperlinks><hyperlink ref="A2" r:id="web"/></hyperlinks></worksheet>`
	return parts
}

func TestMarksInAWorkbook(t *testing.T) {
	parts := sampleMarkedWorkbook()
	assertText(t, fixture.Zip(parts), "--- sheet 1: Data ---", "1: ~~-5~~ | ~~500~~650 | ✓ | [hidden: 9] | [hidden: 8]",
		"2: [hidden row] 7", linkNote, "3: 100 | | 1", "4: [merged] | [hidden: 99] | 2")

	parts["xl/sheet1.xml"] = `<worksheet><sheetData><row><c><v>1</v></c></row></sheetData><conditionalFormatting><cfRule dxfId="0"/></conditionalFormatting></worksheet>`
	assertDoubt(t, fixture.Zip(parts), "conditional formatting strikes out are not marked (sheet 1)", "--- sheet 1: Data ---", "1: 1")
}

func sampleMarkedDeck() fixture.Parts {
	deck := sampleDeck()
	deck["ppt/presentation.xml"] = `<presentation ` + relationships + `><sldId r:id="1"/></presentation>`
	deck["ppt/slides/_rels/slide1.xml.rels"] = withLink(links("1 slideLayout ../layout.xml"))
	deck["ppt/layout.xml"] = `<sldLayout><sp><cNvPr/><ph idx="7"/><lstStyle><lvl2pPr><defRPr strike="sngStrike"/></lvl2pPr></lstStyle></sp></sldLayout>`
	deck["ppt/slides/slide1.xml"] = `<sld ` + relationships + `><sp><ph idx="7"/><p><r><rPr strike="dblStrike"/><t>500</t></r><r><t>650 </t></r>` +
		`<r><rPr><sym typeface="Symbol"/><hlinkClick r:id="web"/></rPr><t>a` + "\uf062" + `</t></r></p><p><pPr lvl="1"/><r><t>inherited</t></r></p></sp>` +
		`<grpSp><cNvPr hidden="1"/><sp><cNvPr/><p><r><t>unseen</t></r></p></sp></grpSp><sp><p><r><t>seen</t></r></p></sp></sld>`
	return deck
}

func TestMarksInADeck(t *testing.T) {
	assertText(t, fixture.Zip(sampleMarkedDeck()), "--- slide 1 ---", "~~500~~650 aβ", linkNote, "~~inherited~~", "[hidden: unseen]", "seen")
}

func TestMarksInOpenDocument(t *testing.T) {
	style := func(family, name, parent, properties string) string {
		return fmt.Sprintf(`<style family=%q name=%q parent-style-name=%q><text-properties %s/></style>`, family, name, parent, properties)
	}
	const struck = `text-line-through-style="solid"`
	assertText(t, fixture.Zip(openDocument("text",
		style("paragraph", "A", "", struck)+style("paragraph", "B", "A", "")+style("text", "B", "", `text-line-through-style="none" font-family="Symbol"`),
		`<p style-name="B">500<span style-name="B">b</span></p><section display="none"><p><a href="https://example.com/a?b=1&amp;c">unseen</a></p></section>`)),
		"~~500~~β", "[hidden: unseen]", linkNote)
	assertText(t, fixture.Zip(openDocument("spreadsheet", style("table-cell", "A", "", struck),
		`<table name="S"><table-column default-cell-style-name="A"/><table-column/><table-column visibility="collapse"/>`+
			`<table-row><table-cell><p>1</p></table-cell><table-cell number-rows-spanned="2"><p>20</p></table-cell><table-cell><p>3</p></table-cell></table-row>`+
			`<table-row visibility="filter"><table-cell style-name="Default"><p>4</p></table-cell><covered-table-cell/></table-row></table>`)),
		"--- sheet 1: S ---", "1: ~~1~~ | 20 | [hidden: 3]", "2: [hidden row] 4 | [merged]")
}

func TestMarksInRTF(t *testing.T) {
	assertText(t, []byte(`{\rtf1{\fonttbl{\f0 Arial;}{\f1\fcharset2 Wingdings{\*\falt Other};}}{\*\revtbl{Unknown;}{Ann;}{Bo;}}`+
		`{\strike 500\line 510}650 {\v unseen} {\revised\revauth2 new}{\deleted\revauthdel1 old} {\f1\u-3844?} `+
		`{\field{\*\fldinst SYMBOL 98 \\f "Symbol" \\s 10}{\fldrslt}}\par`+
		`\trowd\clvmgf\cellx1\clmgf\cellx2\clmrg\cellx3\intbl 20\cell 7\cell 7\cell\row\trowd\clvmrg\cellx1\cellx2\intbl\cell 8\cell\row}`),
		"~~500~~", "~~510~~650 [hidden: unseen] new ✓ β", "20 | 7", "[merged] | 8", tracked("Bo, Ann"))
}

const sampleStyledPage = `<style>.old, p > u { color: red; text-decoration: line-through } .off { display: none } #on { display: inline } .off::before { display: block }
@media print { p { display: none } } @media (min-width: 700px) { .wide { display: block } }</style>
<p><s>500</s>650 <span class="a old">was</span> <u>too</u> <b class=off>unseen</b> <b class=off id=on>seen</b> <b class="off wide">wide</b>
<font face=Wingdings>J</font> 10<sup>-3</sup> <a href="https://example.com/a?b=1&c">terms</a> <a href="https://example.org/">example.org</a> <a href="#top">up</a>
<table><tr><td rowspan=2>20<td style="DISPLAY: none">1<tr hidden><td><del>2</del></table><pre>a <strike>b
c</strike></pre>`

func TestMarksInAWebPage(t *testing.T) {
	assertText(t, []byte(sampleStyledPage), "~~500~~650 ~~was too~~ [hidden: unseen] seen wide ☺ 10^-3 terms example.org up", linkNote,
		"20 | [hidden: 1]", "[hidden row] [merged] | ~~2~~", "a ~~b~~", "~~c~~")
}

const sampleXMLSheet = `<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="a"><Font ss:StrikeThrough="1"/></Style><Style ss:ID="b" ss:Parent="a"><NumberFormat ss:Format="Standard"/></Style>
<Style ss:ID="d"><NumberFormat ss:Format="Short Date"/></Style></Styles>
<Worksheet ss:Name="Q3"><Table><Column ss:Index="5" ss:Hidden="1"/>
<Row ss:Index="2"><Cell ss:MergeAcross="1" ss:MergeDown="1"><Data ss:Type="Number">20</Data></Cell><Cell ss:StyleID="b"><Data ss:Type="Number">-1234.5</Data></Cell>
<Cell ss:StyleID="d"><Data ss:Type="DateTime">2024-03-04T00:00:00.000</Data></Cell><Cell><Data ss:Type="Boolean">1</Data></Cell></Row>
<Row ss:Hidden="1"><Cell ss:Index="3"><ss:Data ss:Type="String"><S>500</S>10<Sup>6</Sup></ss:Data><Comment ss:Author="Ann"><ss:Data>Hm</ss:Data></Comment></Cell></Row>
</Table></Worksheet></Workbook>`

func TestXMLSpreadsheet(t *testing.T) {
	assertText(t, []byte(sampleXMLSheet), "--- sheet 1: Q3 ---", "2: 20 | | ~~-1,234.50~~ | 2024-03-04 | [hidden: TRUE]",
		"3: [hidden row] [merged] | | ~~500~~10^6", "[comment by Ann on C3] Hm")
	assertStatus(t, []byte(sampleXMLSheet[:len(sampleXMLSheet)-200]), artifact.Failed, "cut off")
}

func sampleMarkedXLS() streams {
	font := func(flags, script uint16) []byte {
		return biff(0x31, []uint16{200, flags, 0, 400, script, 0, 0}, "\x01\x00A")
	}
	globals := func(sheetAt int) []byte {
		return fixture.Binary(biff(0x809, []uint16{0x600, 5}), font(0, 0), font(0, 0), font(0, 0), font(8, 0), font(0, 1),
			biff(0xe0, []uint16{0, 0}), biff(0xe0, []uint16{3, 0}), biff(0x85, uint32(sheetAt), "\x00\x00\x01\x00S"),
			biff(0xfc, []uint32{1, 1}, uint16(3), uint8(8), uint16(1), "106", []uint16{2, 5}), biff(0x0a))
	}
	address := fixture.Wide("https://example.com/a?b=1&c\x00")
	return streams{"Workbook": fixture.Binary(globals(len(globals(0))), biff(0x809, []uint16{0x600, 0x10}),
		biff(0x7d, []uint16{1, 1, 900, 0, 1}), biff(0x208, []uint16{1, 0, 0, 0, 0, 0, 0x20}),
		biff(0xfd, []uint16{0, 0, 0}, uint32(0)), biff(0x203, []uint16{0, 1, 0}, 9.0), biff(0x203, []uint16{1, 0, 1}, 500.0),
		biff(0x1b8, make([]byte, 24), []uint32{2, 3, 0x79eac9e0, 0, 0, 0, uint32(len(address))}, address), biff(0x0a))}
}

func TestMarksInExcel97(t *testing.T) {
	assertText(t, fixture.Compound(sampleMarkedXLS()), "--- sheet 1: S ---", "1: 10^6 | [hidden: 9]", linkNote, "2: [hidden row] ~~500~~")
}

func TestMarksInWord97(t *testing.T) {
	for properties, want := range map[string]string{"\x03\x37\x08\x01": "café ~~GONE~~field", "\x03\x3c\x08\x81": "café [hidden: GONE]field"} {
		doc := sampleDoc()
		copy(doc["WordDocument"][3*512+100:], properties)
		assertText(t, fixture.Compound(doc), want, "[footnote] Note", "a | b", "日本😀")
	}
}

func TestMarksInPowerPoint97(t *testing.T) {
	formatting := fixture.Binary(uint32(7), uint16(0), uint32(0x800), uint16(1),
		[]uint32{2, 0}, []uint32{1, 0x80000}, int16(30), []uint32{4, 0x100}, uint16(0x100))
	assertText(t, fixture.Compound(samplePPTWith(atom(0, 4008, "106500"), atom(0, 4001, formatting))),
		"--- slide 1 ---", "10^6~~500~~", "[notes] Smile", "--- slide 2 ---", "a | 1", "b | 2")
}

func TestWordListsThatOverrideTheirNumbering(t *testing.T) {
	item := func(list, level int) string {
		return fmt.Sprintf(`<w:p><w:pPr><w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr></w:pPr>%s</w:p>`, level, list, run("x"))
	}
	level := func(index, start int, format, template, more string) string {
		return fmt.Sprintf(`<lvl ilvl="%d"><start val="%d"/><numFmt val=%q/><lvlText val=%q/>%s</lvl>`, index, start, format, template, more)
	}
	override := func(id, index int, content string) string {
		return fmt.Sprintf(`<num numId="%d"><abstractNumId val="0"/><lvlOverride ilvl="%d">%s</lvlOverride></num>`, id, index, content)
	}
	parts := wordParts(item(1, 0) + item(1, 1) + item(2, 0) + item(2, 1) + item(2, 1) + item(2, 0) + item(2, 1) + item(3, 0) + item(4, 1) + item(4, 0) + item(4, 1) +
		`<w:p><w:pPr><w:pStyle w:val="Clause"/></w:pPr>` + run("x") + `</w:p>`)
	parts["word/numbering.xml"] = `<numbering><abstractNum abstractNumId="0">` + level(0, 1, "upperRoman", "%1.", "") +
		level(1, 1, "lowerLetter", "%2)", `<pStyle val="Clause"/>`) + `</abstractNum>` + override(1, 0, "") + override(2, 1, `<startOverride val="5"/>`) +
		override(3, 0, `<startOverride val="21"/>`+level(0, 3, "ordinalText", "%1:", "")) +
		override(4, 1, level(1, 1, "lowerRoman", "%1.%2", `<isLgl/><lvlRestart val="0"/>`)) + `</numbering>`
	parts["word/styles.xml"] = `<styles><style styleId="Clause"><pPr><numPr><numId val="1"/></numPr></pPr></style></styles>`
	assertText(t, fixture.Zip(parts), "I. x", "  a) x", "II. x", "  e) x", "  f) x", "III. x", "  e) x", "Twenty-first: x", "  21.1 x", "XXII. x", "  22.2 x", "  c) x")
}

func TestACellThatSpansColumnsInRTFDoesNotShiftTheNext(t *testing.T) {
	assertText(t, []byte(`{\rtf1\trowd\cellx1000\cellx2000\cellx3000\intbl Item\cell Debit\cell Credit\cell\row`+
		`\trowd\cellx2001\cellx3000\intbl Total\cell 900\cell\row}`), "Item | Debit | Credit", "Total | | 900")
}

func testFile(t *testing.T, name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return content
}

// LibreOffice saved these files from one docx, in which the struck text comes from styles too.
func TestMarksInFilesFromLibreOffice(t *testing.T) {
	for _, name := range []string{"marks.doc", "marks.odt"} {
		assertText(t, testFile(t, name),
			"The fee is ~~500~~650 and is ~~not~~ refundable [hidden: secret]", "~~whole old~~ alive", "IL-1β μg ✓ 10^6 ~~dbl~~",
			"See terms added", "[link] https://example.com/t?a=1", "North | a | 1,200", "North | ~~b~~ | [merged]", "77 | | 5", tracked("Ann Lee, Bö"))
	}
}
