package extract

import (
	"fmt"
	"testing"

	"bothy.example/bothy/worker/internal/fixture"
)

func TestASuperscriptDoesNotJoinANumber(t *testing.T) {
	// Each file has 10, 12 raised, 5 m, and 2 raised.
	const want = "10^12 5 m2"
	word := func(text string) string {
		return `<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>` + text + `</w:t></w:r>`
	}
	runs := func(raised string) string {
		return `<r><t>10</t></r><r>` + raised + `<t>12</t></r><r><t>5 m</t></r><r>` + raised + `<t>2</t></r>`
	}
	assertText(t, []byte(`<p>10<sup><a>1</a>2</sup>5 m<sup>2</sup>`), want)
	assertText(t, []byte(`{\rtf1 10{\super 12}5 m\super 2}`), want)
	assertText(t, fixture.Zip(wordParts(`<w:p>`+run("10")+word("1")+word("2")+run("5 m")+word("2")+`</w:p>`)), want)
	assertText(t, fixture.Zip(workbookParts(`<row><c t="inlineStr"><is>`+runs(`<rPr><vertAlign val="superscript"/></rPr>`)+`</is></c></row>`)),
		"--- sheet 1: Data ---", "1: "+want)

	deck := sampleDeck()
	deck["ppt/presentation.xml"] = `<presentation ` + relationships + `><sldId r:id="1"/></presentation>`
	deck["ppt/slides/slide1.xml"] = `<sld><p>` + runs(`<rPr baseline="30000"/>`) + `</p></sld>`
	assertText(t, fixture.Zip(deck), "--- slide 1 ---", want)

	text := openDocument("text", "", `<p>10<span style-name="up">12</span>5 m<span style-name="up">2</span></p>`)
	text["styles.xml"] = `<styles><style name="up" family="text"><text-properties text-position="super 58%"/></style></styles>`
	assertText(t, fixture.Zip(text), want)
}

func TestWordTextInTheSymbolFontIsDecoded(t *testing.T) {
	symbol := func(text string) string {
		return `<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>` + text + `</w:t></w:r>`
	}
	assertText(t, fixture.Zip(wordParts(`<w:p>`+run("5 ")+symbol("m")+run("g ")+symbol("\uf0b1 2")+`</w:p>`)), "5 μg ± 2")
}

func TestANoteInsideAnotherKeepsItsOwnLabel(t *testing.T) {
	parts := wordParts(`<w:p>` + run("Body") + `<w:txbxContent><w:p>` + run("Boxed") + `<w:r><w:commentReference w:id="1"/></w:r></w:p>` +
		paragraph("More") + `</w:txbxContent></w:p>`)
	parts["word/comments.xml"] = `<w:comments><w:comment w:id="1" w:author="Ann">` + paragraph("Why?") + `</w:comment></w:comments>`
	assertText(t, fixture.Zip(parts), "Body", "[text box] Boxed", "[comment by Ann] Why?", "More")
}

func TestEachSeriesOfAChartKeepsItsOwnCategories(t *testing.T) {
	series := func(name string, x, y int) string {
		return fmt.Sprintf(`<ser><tx><v>%s</v></tx><xVal><pt idx="0"><v>%d</v></pt></xVal><yVal><pt idx="0"><v>%d</v></pt></yVal></ser>`, name, x, y)
	}
	parts := wordParts(`<w:p><c:chart r:id="7"/></w:p>`)
	parts["word/charts/Chart 1.xml"] = `<chartSpace>` + series("a", 1, 10) + series("b", 1, 20) + series("c", 7, 30) + `</chartSpace>`
	assertText(t, fixture.Zip(parts), "[chart] | a | b", "1 | 10 | 20", "| c", "7 | 30")
}

func TestAnEquationKeepsItsBracketsAndSigns(t *testing.T) {
	part := func(name, text string) string { return "<" + name + ">" + run(text) + "</" + name + ">" }
	for want, equation := range map[string]string{
		"2(x+1)":      run("2") + "<d>" + part("e", "x+1") + "</d>",
		"[0;1":        `<d><dPr><begChr val="["/><sepChr val=";"/><endChr val=""/></dPr>` + part("e", "0") + part("e", "1") + "</d>",
		"(a+b)/c":     "<f><fPr/>" + part("num", "a+b") + part("den", "c") + "</f>",
		"2 1/2":       run("2") + "<f>" + part("num", "1") + part("den", "2") + "</f>",
		"∑_(i=1)^n i": `<nary><naryPr><chr val="∑"/></naryPr>` + part("sub", "i=1") + part("sup", "n") + part("e", "i") + "</nary>",
		"∫ x":         "<nary><sub/><sup/>" + part("e", "x") + "</nary>" + part("del", "gone"),
		"√[3](x+1)":   "<rad>" + part("deg", "3") + part("e", "x+1") + "</rad>",
		"1, 2; 3":     "<m><mr>" + part("e", "1") + part("e", "2") + "</mr><mr>" + part("e", "3") + "</mr></m>",
	} {
		assertText(t, fixture.Zip(wordParts("<w:p><m:oMath>"+equation+"</m:oMath></w:p>")), want)
	}

	deck := sampleDeck()
	deck["ppt/presentation.xml"] = `<presentation ` + relationships + `><sldId r:id="1"/></presentation>`
	deck["ppt/slides/slide1.xml"] = "<sld><p><m><oMath><d>" + part("e", "x") + "</d></oMath></m></p></sld>"
	assertText(t, fixture.Zip(deck), "--- slide 1 ---", "(x)")
}
