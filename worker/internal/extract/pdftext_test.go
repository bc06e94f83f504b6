package extract

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/fixture"
)

// mapped returns a page whose font says that its codes mean other characters, as in "<2d> <00ad>".
func mapped(pairs string, content ...string) fixture.PDF {
	file := onePage(content...)
	file.Font = "/Encoding /WinAnsiEncoding /ToUnicode 3 0 R"
	file.Objects = []string{fixture.Stream(fmt.Sprintf(
		"begincmap 1 begincodespacerange <00> <ff> endcodespacerange %d beginbfchar %s endbfchar endcmap", strings.Count(pairs, "<")/2, pairs))}
	return file
}

func inFont(entries string, file fixture.PDF) fixture.PDF {
	file.Font += " " + entries
	return file
}

// oneByOne draws each character on its own, at a distance from the one before.
func oneByOne(x, y, dx, dy float64, text string) (content string) {
	for i, r := range text {
		content += fixture.Show(x+dx*float64(i), y+dy*float64(i), string(r))
	}
	return content
}

func TestPDFSaysWhatIsDrawn(t *testing.T) {
	parser := newParser(t)
	show := fixture.Show
	const japanese = "<41> <65e5> <42> <672c> <44> <8a9e> <45> <6587>"
	const column = "BT /F1 10 Tf 12 TL %d 700 Td (%s) Tj (%s) ' (%s) ' (%s) ' ET\n"
	table := fmt.Sprintf(column, 200, "Qty", "12", "3", "7") + fmt.Sprintf(column, 72, "Item", "Rope", "Nails", "Tar")
	rows := []string{"Item | Qty", "Rope | 12", "Nails | 3", "Tar | 7"}
	turnedPage := onePage(table, "q 0 1 -1 0 20 300 cm\n", show(0, 0, "Appendix B"), "Q")
	turnedPage.Pages[0].Entries = "/Rotate 90"
	figure := onePage(show(72, 700, "The page's own text"), "q 0 0 612 300 re W n /X Do Q")
	figure.Objects = []string{"<< /Subtype /Form /BBox [0 0 612 792]" + strings.TrimPrefix(fixture.Stream(show(90, 700, "Cut away")+show(72, 200, "Axis")), "<<")}
	figure.Pages[0].Entries = "/Resources << /Font << /F1 4 0 R >> /XObject << /X 3 0 R >> >>"

	cases := map[string]struct {
		file fixture.PDF
		want []string
	}{
		"a soft hyphen that is not drawn": {mapped("<20> <00ad>", "BT /F1 10 Tf -2.78 Tw 72 700 Td (har bour) Tj ET"), []string{"harbour"}},
		"a soft hyphen at a line's end": {
			mapped("<2d> <00ad>", show(72, 700, "The har-"), show(72, 688, "bour is a long-"), show(72, 676, "term plan")),
			[]string{"The harbour is a long-term plan"},
		},
		"Windows codes as controls":   {mapped("<96> <0096> <80> <0080>", show(72, 700, `\2005\2267`)), []string{"€5–7"}},
		"old-style figures":           {mapped("<31> <f731> <32> <f732>", show(72, 700, "12")), []string{"12"}},
		"beyond the basic plane":      {mapped("<41> <d835dc00>", show(72, 700, "xAy")), []string{"x𝐀y"}},
		"Symbol's private codes":      {inFont("/BaseFont /ABCDEF+SymbolMT", mapped("<62> <f062> <41> <f0b3>", show(72, 700, "1b A5"))), []string{"1β ≥5"}},
		"Wingdings as letters":        {inFont("/BaseFont /Wingdings-Regular", mapped("<6c> <00fe>", show(72, 700, "l"))), []string{"☑"}},
		"an accent drawn on its own":  {onePage(`BT /F1 10 Tf 72 700 Td [(Z\250) 440 (urich)] TJ ET`), []string{"Zürich"}},
		"a table drawn by columns":    {onePage(table), rows},
		"a table in a tiny unit":      {onePage("0.01 0 0 0.01 0 0 cm 100 0 0 100 0 0 cm\n", table), rows},
		"a sideways table":            {onePage(show(72, 750, "Appendix B"), "0 1 -1 0 800 200 cm\n", table), append([]string{"Appendix B"}, rows...)},
		"a table upside down":         {onePage("-1 0 0 -1 612 792 cm\n", table), rows},
		"a turned page":               {turnedPage, append([]string{"Appendix B"}, rows...)},
		"cells set by letter spacing": {onePage("BT /F1 10 Tf 30 Tc 72 700 Td (123) Tj 0 -12 Td (456) Tj ET"), []string{"1 | 2 | 3", "4 | 5 | 6"}},
		"a title with spaced letters": {onePage("BT /F1 10 Tf 3 Tc 72 700 Td (ANNUAL REPORT 2024) Tj ET"), []string{"ANNUAL REPORT 2024"}},
		"digits drawn last to first":  {onePage(oneByOne(100, 700, -5.56, 0, "0521")), []string{"1250"}},
		"cells that touch a border":   {onePage(show(72, 700, "12"), show(84, 700, "37"), "83.5 695 m 83.5 710 l S"), []string{"12 | 37"}},
		"struck and underlined numbers": {
			onePage(show(72, 700, "Fee 500650"), "92 703 m 108.7 703 l S 108.7 698.5 m 125.4 698.5 l S"), []string{"Fee ~~500~~650"},
		},
		"a grid line through a label": {onePage(show(72, 700, "500"), "20 703 m 300 703 l S"), []string{"500"}},
		"a word of one letter": {
			onePage("BT /F1 10 Tf 72 700 Td [(is) -270 (a) -270 (delay)] TJ ( here) Tj ET"), []string{"is a delay here"},
		},
		"the text behind a scan":       {onePage("BT 3 Tr /F1 10 Tf -2.9 Tw 72 700 Td (12 37) Tj ET"), []string{"12 37"}},
		"a leader":                     {onePage(show(72, 700, "Revenue..............1,200")), []string{"Revenue | 1,200"}},
		"a mark raised by text rise":   {onePage("BT /F1 10 Tf 72 700 Td (125) Tj /F1 6 Tf 4 Ts (3) Tj /F1 10 Tf 0 Ts ( units) Tj ET"), []string{"125^3 units"}},
		"bold by printing lines twice": {onePage(table, "1 0 0 1 0.4 0 cm\n", table), rows},
		"bold by printing letters twice": {
			onePage("BT /F1 10 Tf 72 700 Td [(1) 460 (1) 96 (1) 460 (1) 96 (0) 460 (0)] TJ ET"), []string{"110"},
		},
		"vertical text": {
			mapped(japanese, oneByOne(285, 700, 0, -10, "DEA"), oneByOne(300, 700, 0, -10, "ABD")), []string{"日本語", "語文日"},
		},
		"a column of ideographs": {
			mapped(japanese, oneByOne(72, 700, 0, -13, "ABD"), oneByOne(150, 700, 0, -13, "123")), []string{"日 | 1", "本 | 2", "語 | 3"},
		},
		"a lone letter of a missing font": {
			inFont("/Subtype /Type0 /Encoding /UniJIS-UCS2-H /DescendantFonts [<< /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 "+
				"/CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>]", onePage("BT /F1 10 Tf 72 700 Td <4e09> Tj ET")),
			[]string{"三"},
		},
		"text that is clipped away": {figure, []string{"The page's own text", "Axis", "[hidden: Cut away]"}},
	}
	for _, meaning := range []string{"00ad", "0000", "0002", "0020", "200b", "feff", "fffd", "f02d", "2011"} {
		c := cases["a leader"]
		c.file, c.want = mapped("<2d> <"+meaning+">", show(72, 700, "-250 in 10-12")), []string{"-250 in 10-12"}
		cases["a hyphen that means U+"+meaning] = c
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			result, text := parseWith(t, parser, c.file.Bytes(), generousLimits())
			assert.Equal(t, "--- page 1 ---\n"+strings.Join(c.want, "\n")+"\n", text)
			assert.Empty(t, result.Reason)
		})
	}

	for name, file := range map[string]fixture.PDF{
		"a private code":  mapped("<35> <e123>", show(72, 700, "Pay 150")),
		"a control code":  mapped("<35> <0007>", show(72, 700, "Pay 150")),
		"an unknown name": inFont("/Encoding << /Differences [53 /g17] >>", onePage(show(72, 700, "Pay 150"))),
	} {
		t.Run(name, func(t *testing.T) {
			result, text := parseWith(t, parser, file.Bytes(), generousLimits())
			assert.Contains(t, text, "Pay 1\ufffd0")
			assert.Equal(t, artifact.Ready, result.Status)
			assert.Contains(t, result.Reason, "could not be decoded (page 1)")
		})
	}
}

func TestPDFLinksAndAttachments(t *testing.T) {
	link := func(action string) string { return "<< /Subtype /Link /Rect [0 0 9 9] /A << " + action + " >> >>" }
	file := onePage(fixture.Show(72, 700, "See the terms, or example.org/faq."))
	file.Pages[0].Entries = "/Annots [" + link("/S /URI /URI (https://example.org/terms)") + link("/S /URI /URI (https://example.org/terms)") +
		link("/S /URI /URI (https://example.org/faq)") + link("/S /GoTo /D [0 /Fit]") + link("/S /GoToR /F (annex.pdf) /D [0 /Fit]") +
		"<< /Subtype /FileAttachment /Rect [0 0 9 9] /FS << /F (note.txt) /EF << /F 4 0 R >> >> >>]"
	file.Catalog = "/Names << /EmbeddedFiles << /Names [(a) << /F (inner.pdf) /EF << /F 3 0 R >> >> (b) << /F (bad.pdf) /EF << /F 5 0 R >> >>] >> >>"
	file.Objects = []string{fixture.Stream(string(fixture.TextPDF("Inside"))), fixture.Stream("Pinned"), fixture.Stream("%PDF-1.7\nnoise")}

	result, text := parse(t, file.Bytes())
	assert.Equal(t, artifact.Ready, result.Status)
	assert.True(t, result.Truncated)
	assert.Contains(t, text, `--- page 1 ---
See the terms, or example.org/faq.
[link] https://example.org/terms
[link] annex.pdf
[attachment] inner.pdf
[page 1]
Inside
[attachment] bad.pdf
[not read] the file is cut off: submit a complete copy
[attachment] note.txt
Pinned
`)
}
