package wordfile_test

import (
	"strings"
	"testing"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/wordfile"
)

func TestEdit(t *testing.T) {
	tracking := parts{"settings": "<w:trackRevisions/>"}
	link := `<w:hyperlink w:anchor="a">` + run("the site", `<w:u w:val="single"/>`) + `</w:hyperlink>`
	for name, c := range map[string]struct {
		file           []byte
		old, new, want string
		markup         []string
	}{
		"across runs": {docx(p("Sa", "les ", run("rose", bold), " 4", "% ", run("today", italic))), "Sales rose 4% today", "Costs rose 7% today", "Costs rose 7% today",
			[]string{`<b/></rPr><t>rose</t>`, `<i/></rPr><t>today</t>`}},
		"a bold word":      {docx(p("It ", run("rose", bold), ".")), "It rose.", "It fell.", "It fell.", []string{`<b/></rPr><t>fell</t>`}},
		"part of a word":   {docx(p("Reports")), "port", "sult", "Results", nil},
		"other spellings":  {docx(p("Cafe\u0301 at 5\u00a0km is op\u00aden")), "Café at 5 km is open", "Café at 5 km is shut", "Cafe\u0301 at 5\u00a0km is shut", nil},
		"text stays text":  {docx(p("One")), "One", "<b> & **x**\t{PAGE}", "<b> & **x**\t{PAGE}", []string{`&lt;b&gt; &amp;`, `<tab/>`}},
		"a cell":           {docx(text("a|1\nb|2")), "2", "3", "a|1\nb|3", nil},
		"a header":         {docx(p("One")+withHeader, parts{"header1": p("Draft")}), "Draft", "Final", "One\nheader: Final", nil},
		"a note":           {docx(p("One", noteAt(1)), footnotes("Ibid")), "Ibid", "See", "One[^footnote]\nfootnote 1: See", nil},
		"a text box":       {docx(p("One", textBox("Boxed"))), "Boxed", "Framed", "One\ntext box: Framed", nil},
		"around a note":    {docx(p("It rose", noteAt(1), " today."), footnotes("x")), "rose today", "rose fast now", "It rose[^footnote] fast now.\nfootnote 1: x", nil},
		"a new paragraph":  {docx(p(`<w:pPr><w:jc w:val="right"/></w:pPr>`, "One.")), "One.", "One.\r\nTwo.", "One.\nTwo.", []string{`"right".*</p><p>.*"right"`}},
		"two paragraphs":   {docx(text("One\nTwo\nThree")), "One\nTwo", "One and two", "One and two\nThree", nil},
		"a paragraph gone": {docx(p(`<w:pPr><w:jc w:val="right"/></w:pPr>`, "One") + p("Two")), "One\n", "", "Two", []string{`!right`, `!</p><p>`}},
		"after a link":     {docx(p("See ", link)), "site", "site now", "See the site now", []string{`</hyperlink><r><t> now`}},
		"inside a link":    {docx(p("See ", link)), "the site", "our site", "See our site", []string{`<hyperlink[^>]*><r><rPr><u [^>]*></rPr><t>our site`}},
		"beside a field":   {docx(p("See ", field("REF a", "Table 1"), ".")), "See Table 1.", "Read Table 1 too.", "Read Table 1 too.", []string{`"end"/></r><r><t> too`}},
		"anchors": {docx(p("It ", bookmark("b", commented(1, run("rose"))), "."), parts{"comments": comment(1, "Ana", "rose?")}), "rose", "fell", "It fell.\ncomment by Ana: rose?",
			[]string{`bookmarkStart.*commentRangeStart id="1"/><r><t>fell</t></r><commentRangeEnd.*bookmarkEnd`}},
		"a placeholder":      {docx(p(control("<w:showingPlcHdr/>", run("Name")))), "Name", "Ana", "Ana", []string{"!showingPlcHdr", "<sdtContent><r><t>Ana"}},
		"an emptied control": {docx(p("Hi ", control("", run("Name")))), " Name", "", "Hi", []string{"<sdtContent/>"}},
		"tracked":            {docx(p("It rose 4% today."), tracking), "rose 4% today", "fell 7% today", "It {-rose 4-}{+fell 7+}% today.", []string{`<del id="\d+" author="Bothy"><r><delText>`, `!id="0".*id="0"`}},
		"tracked paragraph":  {docx(p("One."), tracking), "One.", "One.\nTwo.", "One.\n{+Two.+}", []string{`<pPr><rPr><ins [^>]*/></rPr></pPr><r><t>One`}},
		"tracked join":       {docx(text("One\nTwo"), tracking), "One\nTwo", "One Two", "One{+ +}\nTwo", []string{`<pPr><rPr><del `}},
		"after a deletion":   {docx(p("It ", tracked("del", "rose"), tracked("ins", "grew"), ".")), "It grew", "We grew", "We {-rose-}{+grew+}.", nil},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := wordfile.Edit(c.file, office.Edit{Old: c.old, New: c.new})
			if err != nil || result.Conflict != "" {
				t.Fatal(err, result.Why)
			}
			if got := linesOf(t, result.Content); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			expectMarkup(t, result.Content, c.markup...)
		})
	}
}

func TestEditsThatAreRefused(t *testing.T) {
	for _, c := range []struct {
		file                  []byte
		old, new, reason, why string
	}{
		{docx(p("One")), "Two", "x", office.NoMatch, "is not in"},
		{docx(p("aaa")), "aa", "x", office.NoMatch, "2 times"},
		{docx(p("Draft")+withHeader, parts{"header1": p("Draft")}), "Draft", "x", office.NoMatch, "2 times"},
		{docx(p(tracked("del", "gone"))), "gone", "x", office.NoMatch, "is not in"},
		{docx(p(run("secret", "<w:vanish/>"))), "secret", "x", office.NoMatch, "is not in"},
		{docx("<w:tbl><w:tr>" + control(`<w:lock w:val="contentLocked"/>`, "<w:tc>"+p("Fixed")+"</w:tc>") + "</w:tr></w:tbl>"), "Fixed", "x", office.Invalid, "locked"},
		{docx(text("a|b")), "a\nb", "x", office.NoMatch, "one table cell"},
		{docx(p("One")), "", "x", office.Invalid, "empty"},
		{docx(p("One")), "One", "a\x00", office.Invalid, "control character"},
		{docx(p(field("REF a", "Table 1"))), "Table", "x", office.Invalid, "REF field"},
		{docx(p(control(`<w:dataBinding w:xpath="/a"/>`, run("Title")))), "Title", "x", office.Invalid, "fills from"},
		{docx(p(control("", run("Name")))), "Name", "a\nb", office.Invalid, "one paragraph"},
		{docx(p("One"), parts{"origin": "x"}), "One", "x", office.Invalid, "signature"},
	} {
		result, err := wordfile.Edit(c.file, office.Edit{Old: c.old, New: c.new})
		if err != nil || result.Conflict != c.reason || !strings.Contains(result.Why, c.why) || result.Content != nil {
			t.Errorf("%q: got %v, %s, %s", c.old, err, result.Conflict, result.Why)
		}
	}
}
