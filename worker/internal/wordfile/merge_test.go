package wordfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/wordfile"
)

func TestTextMerges(t *testing.T) {
	const long = "The board met on Monday and approved the plan for next year."
	for name, c := range map[string]struct{ base, theirs, mine, want string }{
		"paragraphs":          {"One.\nTwo.", "One!\nTwo.", "One.\nTwo!", "One!\nTwo!"},
		"sentences":           {"Sales rose. Costs fell.", "Sales rose 4%. Costs fell.", "Sales rose. Costs fell 2%.", "Sales rose 4%. Costs fell 2%."},
		"both append":         {"One.", "One. Theirs came.", "One. Mine too.", "One. Theirs came. Mine too."},
		"append and delete":   {"Keep it. Drop it.", "Keep it.", "Keep it. Drop it. Add this.", "Keep it. Add this."},
		"both delete":         {"Keep it. Drop it. Cut that.", "Keep it. Drop it.", "Keep it. Cut that.", "Keep it."},
		"Chinese":             {"销售上升。", "销售上升。成本下降。", "销售上升。利润不变。", "销售上升。成本下降。利润不变。"},
		"both add":            {"One.", "One.\nTheirs.", "One.\nMine.", "One.\nTheirs.\nMine."},
		"both add at the top": {"One.", "Theirs.\nOne.", "Mine.\nOne.", "Theirs.\nMine.\nOne."},
		"the same addition":   {"One.\nTwo.", "One!\nTwo.\nNew.", "One.\nTwo.\nNew.", "One!\nTwo.\nNew."},
		"move and edit":       {long + "\nTwo.\nThree.", "Two.\nThree.\n" + long, long + " Good.\nTwo.\nThree.", "Two.\nThree.\n" + long + " Good."},
		"split and edit":      {long + " Costs fell a lot.", long + "\nCosts fell a lot.", long + " Costs fell a bit.", long + "\nCosts fell a bit."},
		"empty paragraphs":    {"A.\n\nB.\n\nC.\nD.", "A.\nB.\n\nC.\n\nD.", "A.\n\nB.\n\nNew.\nC.\nD.", "A.\nB.\nNew.\nC.\nD."},
		"repeats, far apart":  {"A\nopen\nB\nopen", "A\nclosed\nB\nopen", "A\nopen\nB\nlate", "A\nclosed\nB\nlate"},
		"cells":               {"k|v\na|1\nb|2", "k|v\nA|1\nb|2", "k|v\na|9\nb|2", "k|v\nA|9\nb|2"},
		"within a cell":       {"k|One./Two.", "k|One!/Two.", "k|One./Two!", "k|One! Two!"},
		"rows":                {"k|v\na|1\nb|2", "k|v\nb|2\nc|3", "k|v\na|1\nb|5\nd|4", "k|v\nb|5\nc|3\nd|4"},
		"column and row":      {"k|v\na|1", "k|n|v\na|x|1", "k|v\na|2\nb|3", "k|n|v\na|x|2\nb||3"},
		"a form":              {"k|v\n|\n|\n|\n|", "k|v\na|\n|\nc|\n|", "k|v\n|1\nb|\n|\n|", "k|v\na|1\nb\nc"},
		"two new tables":      {"One.", "One.\nk|v\na|1", "One.\nk|v\nb|2", "One.\nk|v\na|1\nk|v\nb|2"},
	} {
		for _, program := range []string{"", "another"} {
			t.Run(name+" "+program, func(t *testing.T) {
				merged := mustMerge(t, docx(text(c.base)), docx(text(c.theirs)), docx(text(c.mine), parts{"program": program}))
				if got := linesOf(t, merged); got != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
				expectMarkup(t, merged, "!</tbl><tbl>", "!<tc/>")
			})
		}
	}
}

func TestConflictsCanBeSettled(t *testing.T) {
	const intro = "The board met on Monday and approved the plan."
	reply := parts{"comments": comment(1, "Ana", "Why?") + comment(2, "Bo", "Because."), "commentsExtended": `<w15:commentEx w15:paraId="00000002" w15:paraIdParent="00000001"/>`}
	asked := parts{"comments": comment(1, "Ana", "Why?")}
	headings := parts{"styles": style("H", "heading 1", "")}
	// A line of one letter is a heading.
	headed := func(lines ...string) (body string) {
		for _, line := range lines {
			body += p(map[bool]string{true: styled("H")}[len(line) == 1], line)
		}
		return body
	}
	type side struct {
		body  string
		parts parts
	}
	for name, c := range map[string]struct {
		base, theirs, mine           side
		reason, withTheirs, withMine string
	}{
		"one sentence": {side{text("Sales rose 4%."), nil}, side{text("Sales fell 4%."), nil}, side{text("Sales rose 7%."), nil}, office.BothEdited, "Sales fell 4%.", "Sales rose 7%."},
		"one cell":     {side{text("a|1"), nil}, side{text("a|2"), nil}, side{text("a|3"), nil}, office.BothEdited, "a|2", "a|3"},
		"deleted row":  {side{text("k|v\na b c|1"), nil}, side{text("k|v"), nil}, side{text("k|v\na b c|3"), nil}, office.BothEdited, "k|v", "k|v\na b c|3"},
		"repeats": {side{text("Top.\nTo do.\nTo do.\nFoot."), nil}, side{text("Top.\nTo do.\nFoot."), nil}, side{text("Top.\nTo do now.\nTo do.\nFoot."), nil},
			"", "Top.\nTo do.\nFoot.", ""},
		"format of a repeat": {side{text("Top.\nTo do.\nTo do.\nFoot."), nil}, side{text("Top.\nTo do.\nFoot."), nil}, side{p("Top.") + p(run("To do.", bold)) + text("To do.\nFoot."), nil},
			office.Ambiguous, "Top.\nTo do.\nFoot.", "Top.\nTo do.\nTo do.\nFoot."},
		"edit of the other repeat": {side{text("Top.\nTo do.\nTo do.\nFoot."), nil}, side{text("Top.\nTo do.\nFoot."), nil}, side{text("Top.\nTo do.\nTo do now.\nFoot."), nil},
			"", "Top.\nTo do.\nFoot.", ""},
		"comment on a removed paragraph": {side{text("Top.\nNew."), nil}, side{p("Top.") + p(commented(1, run("New."))), asked}, side{text("Top."), nil},
			office.BothEdited, "Top.\nNew.\ncomment by Ana: Why?", "Top."},
		"comment on removed words": {side{p("It is very good."), nil}, side{p("It is ", commented(1, run("very")), " good."), asked}, side{p("It is good."), nil},
			office.BothEdited, "It is very good.\ncomment by Ana: Why?", "It is good.\ncomment by Ana: Why?"},
		"reply to a removed comment": {side{p(commented(1, run("Top."))), asked}, side{p(commented(1, commented(2, run("Top.")))), reply}, side{p("Top."), nil},
			office.BothEdited, "Top.\ncomment by Ana: Why?\ncomment by Bo: Because.", "Top."},
		"edit of a removed note": {side{p("Top.", noteAt(1)), footnotes("See one.")}, side{p("Top.", noteAt(1)), footnotes("See two.")}, side{p("Top."), nil},
			office.BothEdited, "Top.[^footnote]\nfootnote 1: See two.", "Top."},
		"edit of a removed text box": {side{p("Top.", textBox("In a box.")), nil}, side{p("Top.", textBox("In a big box.")), nil}, side{p("Top."), nil},
			office.BothEdited, "Top.\ntext box: In a big box.", "Top."},
		"format of removed words": {side{p("It is very good."), nil}, side{p("It is ", run("very", bold), " good."), nil}, side{p("It is good."), nil},
			office.BothEdited, "It is very good.", "It is good."},
		"addition to a removed section": {side{headed("A", "B", "Old.") + headed("C", "End."), headings}, side{headed("A") + headed("C", "End."), headings},
			side{headed("A", "B", "Old.", "New.") + headed("C", "End."), headings}, office.BothEdited, "A\nC\nEnd.", "A\nB\nNew.\nC\nEnd."},
		"two colours": {side{p("Top."), nil}, side{p(run("Top.", `<w:color w:val="FF0000"/>`)), nil}, side{p(run("Top.", `<w:color w:val="00FF00"/>`)), nil},
			office.BothEdited, "Top.", "Top."},
		"two new headers": {side{p("Top."), nil}, side{p("Top.") + withHeader, parts{"header1": p("Draft")}}, side{p("Top.") + withHeader, parts{"header1": p("Final")}},
			office.BothEdited, "Top.\nheader: Draft", "Top.\nheader: Final"},
	} {
		for _, program := range []string{"", "another"} {
			t.Run(name+" "+program, func(t *testing.T) {
				base := docx(text(intro+" It rained.")+c.base.body, c.base.parts)
				theirs := docx(text(intro+" It snowed.")+c.theirs.body, c.theirs.parts)
				mine := docx(text("Title\n"+intro+" It rained.")+c.mine.body, c.mine.parts, parts{"program": program})
				result := merge(t, base, theirs, mine, office.Choices{})
				if len(result.Places) != 1 || result.Content != nil || c.reason != "" && result.Conflict != c.reason {
					t.Fatalf("got %s %+v", result.Conflict, result.Places)
				}
				for side, want := range map[office.Side]string{office.Theirs: c.withTheirs, office.Mine: c.withMine} {
					settled := merge(t, base, theirs, mine, office.Choices{ByID: map[string]office.Side{result.Places[0].ID(): side}})
					if settled.Conflict != "" {
						t.Fatalf("with %s: %+v", side, settled.Places)
					}
					if got := linesOf(t, settled.Content); want != "" && got != "Title\n"+intro+" It snowed.\n"+want {
						t.Errorf("with %s: got %q, want it to end in %q", side, got, want)
					}
				}
			})
		}
	}
}

func TestEachPlaceHasItsOwnChoice(t *testing.T) {
	base, theirs, mine := docx(text("Sales rose 4%.\nSo.\nSales rose 4%.")), docx(text("Sales rose 5%.\nSo.\nSales rose 5%.")), docx(text("Sales rose 6%.\nSo.\nSales rose 6%."))
	places := merge(t, base, theirs, mine, office.Choices{}).Places
	want := office.Place{Line: 3, Within: "paragraph 3", Base: "Sales rose 4%.", Theirs: "Sales rose 5%.", Mine: "Sales rose 6%."}
	if len(places) != 2 || places[1] != want {
		t.Fatalf("got %+v", places)
	}
	choices := office.Choices{ByID: map[string]office.Side{places[0].ID(): office.Mine}}
	if left := merge(t, base, theirs, mine, choices).Places; !slices.Equal(left, places[1:]) {
		t.Errorf("after one choice: %+v", left)
	}
	choices.Others = office.Theirs
	if got := linesOf(t, merge(t, base, theirs, mine, choices).Content); got != "Sales rose 6%.\nSo.\nSales rose 5%." {
		t.Errorf("got %q", got)
	}
}

func style(id, name, properties string) string {
	return fmt.Sprintf(`<w:style w:type="paragraph" w:styleId=%q><w:name w:val=%q/><w:rPr>%s</w:rPr></w:style>`, id, name, properties)
}

func styled(id string) string { return `<w:pPr><w:pStyle w:val="` + id + `"/></w:pPr>` }

func list(number int, marker string) string {
	return fmt.Sprintf(`<w:abstractNum w:abstractNumId="%d"><w:lvl w:ilvl="0"><w:numFmt w:val=%q/></w:lvl></w:abstractNum>`+
		`<w:num w:numId="%[1]d"><w:abstractNumId w:val="%[1]d"/></w:num>`, number, marker)
}

func item(number int, words string) string {
	return p(fmt.Sprintf(`<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="%d"/></w:numPr></w:pPr>`, number), words)
}

func bookmark(name, contents string) string {
	return `<w:bookmarkStart w:id="1" w:name="` + name + `"/>` + contents + `<w:bookmarkEnd w:id="1"/>`
}

func TestWhatTextBringsIsCarried(t *testing.T) {
	link := func(words string) string { return `<w:hyperlink r:id="hyperlink1">` + run(words) + `</w:hyperlink>` }
	two := p("One.") + p("Two.")
	landscape := `<w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/>`
	for name, c := range map[string]struct {
		base, theirs, mine []byte
		want               string
		markup             []string
	}{
		"format beside an edit": {docx(p("Sales rose 4% in May.")), docx(p(run("Sales", bold), " rose 4% in May.")), docx(p("Sales rose 7% in ", run("May", italic), ".")),
			"Sales rose 7% in May.", []string{`<b/></rPr><t>Sales</t>`, `<r><t> rose 7% in </t>`, `<i/></rPr><t>May</t>`}},
		"two formats of one word": {docx(p("One.")), docx(p(run("One.", italic))), docx(p(`<w:pPr><w:jc w:val="center"/></w:pPr>`, run("One.", bold))),
			"One.", []string{`<jc val="center"/>.*<b/><i/>`}},
		"comments": {docx(two), docx(p(commented(1, run("One.")))+p("Two!"), parts{"comments": comment(1, "Ana", "Why?")}),
			docx(p("One.")+p(commented(1, commented(2, run("Two"))), "."), parts{"comments": comment(1, "Bo", "How?") + comment(2, "Cy", "So."),
				"commentsExtended": `<w15:commentEx w15:paraId="00000002" w15:paraIdParent="00000001" w15:done="1"/>`}),
			"One.\nTwo!\ncomment by Ana: Why?\ncomment by Bo: How?\ncomment by Cy: So.", []string{`<t>Two</t></r><commentRangeEnd`, `paraIdParent="\w+" w15:done="1"`, `!paraId="00000001">.*paraId="00000001">`}},
		"footnotes": {docx(two), docx(p("One.")+p("Two.", noteAt(1)), footnotes("Theirs.")), docx(p("One.", noteAt(1))+p("Two."), footnotes("Mine.")),
			"One.[^footnote]\nTwo.[^footnote]\nfootnote 1: Mine.\nfootnote 2: Theirs.", nil},
		"a note and its sentence": {docx(p("It rose.", noteAt(1)), footnotes("See one.")), docx(p("It rose fast.", noteAt(1)), footnotes("See one.")), docx(p("It rose.", noteAt(1)), footnotes("See two.")),
			"It rose fast.[^footnote]\nfootnote 1: See two.", nil},
		"pictures": {docx(two), docx(p(picture(1))+two, parts{"image1": "their pixels"}), docx(two+p(picture(2)), parts{"image1": "my pixels"}),
			"[picture]\nOne.\nTwo.\n[picture]", []string{"their pixels", "my pixels", `!docPr id="1".*docPr id="1"`, `!embed="image1".*embed="image1"`}},
		"a resized picture": {docx(p("See ", picture(1)), parts{"image1": "x"}), docx(p("Now see ", picture(1)), parts{"image1": "x"}), docx(p("See ", picture(5)), parts{"image1": "x"}),
			"Now see [picture]", []string{`cx="500000"`}},
		"links": {docx(two), docx(p(link("One."))+p("Two."), parts{"hyperlink1": "https://a.example"}), docx(p("One.")+p(link("Two.")), parts{"hyperlink1": "https://b.example"}),
			"One.\nTwo.", []string{`https://a.example`, `https://b.example`, `!id="hyperlink1">.*id="hyperlink1">`}},
		"bookmarks and fields": {docx(two), docx(p(bookmark("a", run("One."))) + p("Two.")), docx(p("One.") + p(bookmark("b", run("Two.")), " See ", field("REF b", "Two"))),
			"One.\nTwo. See Two", []string{`name="a"`, `name="b"`, `REF b`, `!bookmarkStart id="1".*bookmarkStart id="1"`}},
		"tracked changes": {docx(p("It rose. It fell.")), docx(p("It ", tracked("del", "rose"), tracked("ins", "grew"), ". It fell.")), docx(p("It rose. It fell", tracked("ins", " again"), ".")),
			"It {-rose-}{+grew+}. It fell{+ again+}.", []string{`<delText>rose`, `!id="1" author.*id="1" author`}},
		"styles with one id": {docx(two), docx(p(styled("S"), "Theirs.")+two, parts{"styles": style("S", "Alert", bold)}), docx(two+p(styled("S"), "Mine."), parts{"styles": style("S", "Aside", italic)}),
			"Theirs.\nOne.\nTwo.\nMine.", []string{`"Alert"/><rPr><b/>`, `"Aside"/><rPr><i/>`, `styleId="S1"`, `pStyle val="S1"`, `pStyle val="S"`}},
		"a changed style": {docx(p(styled("S"), "One."), parts{"styles": style("S", "Alert", "")}), docx(p(styled("T"), "One!"), parts{"styles": style("T", "Alert", italic)}),
			docx(p(styled("S"), "One."), parts{"styles": style("S", "Alert", bold)}), "One!", []string{`"Alert"/><rPr><b/><i/>`}},
		"a renumbered list": {docx(item(1, "One."), parts{"numbering": list(1, "decimal")}), docx(item(7, "One.")+item(7, "Theirs."), parts{"numbering": list(7, "decimal")}),
			docx(item(1, "One.")+item(1, "Mine."), parts{"numbering": list(1, "decimal")}), "One.\nTheirs.\nMine.", []string{`!<numId val="1"/>.*<numId val="7"/>`, `!<numId val="7"/>.*<numId val="[^7]"/>`}},
		"two new lists": {docx(two), docx(item(1, "Theirs.")+two, parts{"numbering": list(1, "decimal")}), docx(two+item(1, "Mine."), parts{"numbering": list(1, "bullet")}),
			"Theirs.\nOne.\nTwo.\nMine.", []string{`<numId val="1"/>`, `<numId val="2"/>`, `decimal`, `bullet`, `!<num .*<abstractNum `}},
		"a restyled list": {docx(item(1, "One."), parts{"numbering": list(1, "decimal")}), docx(item(1, "One.")+item(1, "Two."), parts{"numbering": list(1, "decimal")}),
			docx(item(1, "One."), parts{"numbering": strings.Replace(list(1, "decimal"), "</w:lvl>", `<w:lvlJc w:val="right"/></w:lvl>`, 1)}), "One.\nTwo.", []string{`lvlJc`, `!numId="2"`}},
		"two new shapes": {docx(two), docx(p("One.", drawing(1, "<a:circle/>")) + p("Two.")), docx(p("One.") + p("Two.", drawing(1, "<a:square/>"))), "One.[shape]\nTwo.[shape]", []string{`circle.*square`}},
		"a header": {docx(two+withHeader, parts{"header1": p("Acme. Draft.")}), docx(two+withHeader, parts{"header1": p("Acme grows. Draft.")}), docx(two+withHeader, parts{"header1": p("Acme. Final.")}),
			"One.\nTwo.\nheader: Acme grows. Final.", nil},
		"a new header and a page size": {docx(two), docx(two + `<w:sectPr>` + landscape + `</w:sectPr>`), docx(two+withHeader, parts{"header1": p("Draft")}),
			"One.\nTwo.\nheader: Draft", []string{`<headerReference [^>]*/><pgSz`}},
		"a new section": {docx(two+withHeader, parts{"header1": p("Draft")}), docx(two+withHeader, parts{"header1": p("Final")}),
			docx(p("One.")+p("<w:pPr>"+withHeader+"</w:pPr>", "Two.")+p("Wide.")+`<w:sectPr>`+landscape+`</w:sectPr>`, parts{"header1": p("Draft")}),
			"One.\nTwo.\n[section break]\nWide.\nheader: Final", []string{`<sectPr><headerReference [^>]*/></sectPr></pPr><r><t>Two`, `<sectPr><pgSz`, `!Draft`}},
		"a split section": {docx(two), docx(two+strings.Replace(withHeader, "</", landscape+"</", 1), parts{"header1": p("Draft")}), docx(p("<w:pPr><w:sectPr/></w:pPr>", "One.") + p("Two.")),
			"One.\n[section break]\nTwo.\nheader: Draft", []string{`<headerReference [^>]*/><pgSz [^>]*/></sectPr></pPr>.*<pgSz`}},
		"a text box": {docx(p("Top.", textBox("One.\nTwo."))), docx(p("Top!", textBox("One!\nTwo."))), docx(p("Top.", textBox("One.\nTwo!"))), "Top!\ntext box: One!\ntext box: Two!", nil},
		"a content control": {docx(control(`<w:tag w:val="a"/>`, two)), docx(control(`<w:tag w:val="a"/>`, p("One!")+p("Two."))), docx(control(`<w:tag w:val="a"/>`, two+p("Three."))),
			"One!\nTwo.\nThree.", []string{`!<sdt>.*<sdt>`, `Three.</t></r></p></sdtContent>`}},
		"a control in a paragraph": {docx(p(control("", run("It rose. It fell.")))), docx(p(control("", run("It grew. It fell.")))), docx(p(control("", run("It rose. It sank.")))),
			"It grew. It sank.", []string{`!<sdt>.*<sdt>`}},
		"macros and settings": {docx(two), docx(two, parts{"settings": `<w:trackRevisions/>`}), docx(p("One!")+p("Two."), parts{"vbaProject": "code", "settings": `<w:evenAndOddHeaders/>`}),
			"One!\nTwo.", []string{`code`, `<trackRevisions/><evenAndOddHeaders/>`}},
	} {
		t.Run(name, func(t *testing.T) {
			merged := mustMerge(t, c.base, c.theirs, c.mine)
			if got := linesOf(t, merged); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			expectMarkup(t, merged, c.markup...)
			if !bytes.Equal(merged, mustMerge(t, c.base, c.theirs, c.mine)) {
				t.Error("a second merge gave other bytes")
			}
			// Taking one side's changes out again leaves the other's.
			for name, sides := range map[string][2][]byte{"mine": {c.mine, c.theirs}, "theirs": {c.theirs, c.mine}} {
				if got, want := linesOf(t, mustMerge(t, sides[0], merged, c.base)), linesOf(t, sides[1]); got != want {
					t.Errorf("without %s: got %q, want %q", name, got, want)
				}
			}
		})
	}
}

func TestUndoLeavesNothingBehind(t *testing.T) {
	added := parts{"image1": "secret pixels", "comments": comment(1, "Ana", "secret remark"), "hyperlink1": "https://secret.example"}
	body := p(commented(1, run("New.")), noteAt(1), picture(1), `<w:hyperlink r:id="hyperlink1">`+run("link")+`</w:hyperlink>`) + text("a|b")
	after, head := docx(p("One.")+body, added, footnotes("secret note")), docx(p("One!")+body, added, footnotes("secret note"))
	undone := mustMerge(t, after, head, docx(p("One.")))
	expectMarkup(t, undone, "!secret", "!<tbl>", "One!")
}

func TestChangesThatCannotBeCarried(t *testing.T) {
	withChart := func(words, figure string) []byte {
		return docx(p(words)+p(drawing(1, `<c:chart r:id="chart1"/>`)), parts{"chart1": "<c:v>" + figure + "</c:v>"})
	}
	expectMarkup(t, mustMerge(t, withChart("One.", "1"), withChart("One!", "1"), withChart("One.", "3")), "<c:v>3", "!<c:v>1", "One!")
	for why, files := range map[string][3][]byte{
		"both sides changed the chart in paragraph 2": {withChart("One.", "1"), withChart("One.", "2"), withChart("One.", "3")},
		"both sides changed the macros":               {docx(p("One.")), docx(p("One."), parts{"vbaProject": "a"}), docx(p("One."), parts{"vbaProject": "b"})},
		"digital signature":                           {docx(p("One.")), docx(p("One."), parts{"origin": "x"}), docx(p("One!"))},
	} {
		result := merge(t, files[0], files[1], files[2], office.Choices{Others: office.Mine})
		if result.Conflict != office.Binary || !strings.Contains(result.Why, why) || result.Content != nil {
			t.Errorf("%s: got %s, %s", why, result.Conflict, result.Why)
		}
	}
}

func TestKeptBothAndCarried(t *testing.T) {
	before, after := docx(text("One.\nTwo.")), docx(text("One.\nThe run wrote this.\nTwo."))
	if !merge(t, before, docx(text("One.\nOther.\nTwo.")), after, office.Choices{}).KeptBoth || merge(t, before, docx(text("Other.\nOne.\nTwo.")), after, office.Choices{}).KeptBoth {
		t.Error("KeptBoth is not for additions at one place alone")
	}
	carried := func(head string) []string { return merge(t, after, docx(text(head)), before, office.Choices{}).Carried }
	untouched, removed, rewritten := carried("One.\nThe run wrote this.\nTwo."), carried("One!\nTwo."), carried("One!\nThe run wrote this.\nTwo.\nMore.")
	if len(untouched) != 1 || len(removed) != 0 || !slices.Equal(rewritten, untouched) {
		t.Errorf("got %q, %q and %q", untouched, removed, rewritten)
	}
}

func TestUnreadableFiles(t *testing.T) {
	good := docx(p("One."))
	for name, file := range map[string][]byte{
		"not a zip": []byte("hello"), "cut short": good[:len(good)/2], "broken markup": docx("<w:p>"), "a cell outside a row": docx("<w:tc/>"),
		"nested too deeply": docx(strings.Repeat("<w:tbl><w:tr><w:tc>", 5000) + strings.Repeat("</w:tc></w:tr></w:tbl>", 5000)),
	} {
		_, merging := wordfile.Merge(good, good, file, office.Choices{})
		_, editing := wordfile.Edit(file, office.Edit{Old: "a", New: "b"})
		_, comparing := wordfile.Compare(file, good)
		for _, err := range []error{merging, editing, comparing} {
			if _, ok := errors.AsType[office.UnreadableError](err); !ok {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

// BenchmarkMerge merges edits on every tenth page of a document of 1,000 pages.
func BenchmarkMerge(b *testing.B) {
	version := func(edited int) []byte {
		var body strings.Builder
		for i := range 8000 {
			verb := map[bool]string{false: "rose", true: "fell"}[i%80 == edited]
			body.WriteString(p(fmt.Sprintf("In region %d sales %s during the last quarter of the year, as the board had expected. ", i, verb),
				run("Costs", bold), fmt.Sprintf(" stayed near %d, although the price of most materials went up again. ", i*7),
				"The figures have not been audited yet, and may still change a little before the annual report is printed. Questions go to the finance team."))
			if i%40 == 0 {
				body.WriteString(text(fmt.Sprintf("Region|Sales|Costs\nNorth %d|1|2\nSouth %[1]d|3|4\n", i)))
			}
		}
		return docx(body.String())
	}
	base, theirs, mine := version(-1), version(1), version(2)
	for b.Loop() {
		if result, err := wordfile.Merge(base, theirs, mine, office.Choices{}); err != nil || result.Conflict != "" {
			b.Fatal(err, result.Conflict)
		}
	}
}
