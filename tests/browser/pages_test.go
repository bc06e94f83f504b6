package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/tests/harness"
)

const readme = `# Acme due diligence

What we know so far. Start with the [Q3 summary](notes/Q3%20summary.md#open-questions) or the [figures](data/revenue.csv).

- [x] Collect the supplier contracts
- [ ] Check the lease terms
`

func summary(growth string) string {
	return "# Q3 summary\n\nRevenue grew **" + growth + "** on the quarter, led by the north.\n\n![Revenue](../data/revenue.png)\n\n" +
		"| Region | Revenue |\n|---|--:|\n| North | 4,287 |\n| South | 3,950 |\n\n## Open questions\n\n> Does the lease renew by itself?\n\nRun `forecast.py` again.\n"
}

// addSampleWork fills the workspace with versions by people, followed by versions by two agents.
func (w workspace) addSampleWork() {
	noor := w.server.Admin().CreateUser("noor")
	w.mira.SetMember("acme", "noor", "writer")
	put(w.mira, "Add the data room", files{
		"contracts/Supply.pdf": pdfFile("Supply agreement\n\nThe supplier delivers every Monday.", "Signed in Leith."),
		"README.md":            readme, "contracts/Lease.docx": wordFile(w.t, "Lease of 14 Harbour Road", "The rent is 4,000 a month.", "The lease ends in March."),
		"data/budget.xlsx": workbook(w.t, 12), "data/revenue.png": barChart(w.t, 50, 70, 64, 110), "contracts/damaged.pdf": "%PDF-1.7\n\x00",
		"data/revenue.csv": "\ufeffRegion;Revenue;Note\r\nNorth;4287,5;\"Strong; new site\"\r\nSouth;3950;Flat\r\n",
	})
	put(noor, "Draft the Q3 summary", files{"notes/Q3 summary.md": summary("6%"), "forecast.py": "def forecast(revenue):\n    return revenue * 1.06\n"})
	w.open(pages + "history")
	w.see("So far")
	analyst, librarian := w.agent("analyst", "night-7"), w.agent("librarian", "tidy-12")
	put(librarian, "Index the contracts", files{"contracts/index.md": "- Lease.docx\n"})
	put(analyst, "Correct the growth figure from the ledger", files{"notes/Q3 summary.md": summary("8.5%"), "forecast.py": "def forecast(revenue):\n    return revenue * 1.085\n"})
	put(analyst, "Note the new rent", files{
		"contracts/Lease.docx": wordFile(w.t, "Lease of 14 Harbour Road", "The rent is 4,400 a month.", "The lease ends in March."),
		"notes/risks.md":       "# Risks\n\nThe rent rises by a tenth.\n",
	})
	w.awaitParsing()
}

func TestPagesMarkChangedWordsAndSayWhenLettersAreAGuess(t *testing.T) {
	w := newWorkspace(t)
	long := strings.Repeat("word ", 2000)
	put(w.mira, "Start", files{"a.csv": "name\nM\xfcller\n", "b.md": "😀 one two\nthree four\n", "c.txt": long + "early\n", "d.txt": "last"})
	put(w.mira, "Change", files{"a.csv": "name\nM\xf6ller\n", "b.md": "😀 1 two three\n4\n", "c.txt": long + "late\n", "d.txt": "last\n",
		"wide.txt": "\xff\xfeK\x00\xf6\x00l\x00n\x00"})

	w.mira.Do("GET", api+"/manifest?wait=60", nil) // UTF-16 is stored as a large file, and shows once it is parsed.
	w.open(pages + "changes?version=2")
	w.see("are a guess", "Köln", "(no line end)")
	assert.Equal(t, "Müller,Möller,one,four,1,4,early,late",
		await[string](w.tab, `[...document.querySelectorAll(".diff mark")].map((mark) => mark.textContent).join()`))
	w.screenshot("words")
	w.browse("a.csv")
	w.see("are a guess", "Möller")
	w.browse("wide.txt")
	w.see("Köln")
	assert.NotContains(t, w.text(), "guess")
}

func TestEveryPageAtDesktopAndPhoneWidth(t *testing.T) {
	w := newWorkspace(t)
	w.addSampleWork()
	for _, page := range []struct{ name, hash, shows string }{
		{"files", pages + "browse", "Collect the supplier contracts"},
		{"history", pages + "history", "Since your last visit: 3 versions"},
		{"run", pages + "changes?run=night-7", "Note the new rent"},
		{"version", pages + "changes?version=4", "Version 4"},
		{"since", pages + "changes?from=2", "3 versions, taken together"},
		{"markdown", pages + "browse?path=notes/Q3+summary.md", "Revenue grew 8.5% on"},
		{"old-markdown", pages + "browse?path=notes/Q3+summary.md&version=2", "Revenue grew 6% on"},
		{"table", pages + "browse?path=data/revenue.csv", "North 4287,5 Strong; new site"},
		{"code", pages + "browse?path=forecast.py&line=2", "return revenue * 1.085"},
		{"authors", pages + "browse?path=notes/Q3+summary.md&authors=true", "Revenue grew"},
		{"image", pages + "browse?path=data/revenue.png", "Download"},
		{"document", pages + "browse?path=contracts/Lease.docx", "The lease ends in March."},
		{"pdf", pages + "browse?path=contracts/Supply.pdf", "every Monday"},
		{"workbook", pages + "browse?path=data/budget.xlsx", "Travel budget"},
		{"file-history", pages + "history?path=forecast.py", "Restore…"},
		{"tags", pages + "tags", "No version has a name"},
		{"audit", pages + "audit", "Added the member"},
		{"unreadable", pages + "browse?path=contracts/damaged.pdf", "The file is stored as it came"},
		{"edit", pages + "edit?path=README.md", "What did you change?"},
		{"documents", pages + "documents", "budget.xlsx data Readable 12"},
		{"search", pages + "search?q=LEASE", "could not be searched"},
		{"question", pages + "search?mode=question&q=How+much+is+the+rent", "4,400"},
		{"bad-search", pages + "search?mode=regex&q=(", "missing closing )"},
		{"members", pages + "members", "noor writer"},
		{"agents", pages + "agents", "tidy-12"},
		{"settings", pages + "settings", "of 200,000"},
		{"missing", pages + "browse?path=gone.md", "Not found"},
		{"no-project", "#/p/other", "Not found"},
		{"projects", "#/", "acme"},
		{"account", "#/account", "Personal tokens"},
		{"api", "#/api", "Land changes as one version"},
	} {
		w.emulate(desktopWidth, desktopHeight, "light")
		w.open(page.hash)
		w.see(page.shows)
		await[bool](w.tab, `[...document.images].every((image) => image.naturalWidth)`)
		if page.name == "image" || page.name == "markdown" {
			await[bool](w.tab, `!!document.querySelector("main img")?.naturalWidth`)
		}
		w.screenshot(page.name)
		w.checkAccessibility(page.name)
		w.emulate(desktopWidth, desktopHeight, "dark")
		w.screenshot("dark-" + page.name)
		w.emulate(375, 740, "dark")
		w.checkAccessibility(page.name + ", dark and narrow")
		assert.Equal(t, 375, await[int](w.tab, "document.documentElement.scrollWidth"), "%s should not scroll sideways", page.name)
		w.screenshot("phone-" + page.name)
	}

	w.emulate(desktopWidth, desktopHeight, "dark")
	await[bool](w.tab, `(document.querySelectorAll(".routes > details").forEach((route) => (route.open = true)), true)`)
	w.see("changes[].op", "Idempotency-Key (header)")
	assert.Equal(t, "[]", await[string](w.tab, `"[" + (document.querySelector("[role=alert]")?.innerText ?? "") + "]"`), "every route should draw")
	w.screenshot("api-open")

	w.browse("")
	w.click("Q3 summary")
	assert.Equal(t, "Open questions", await[string](w.tab, `document.querySelector(".target").innerText`))
	w.press("/")
	await[bool](w.tab, `document.activeElement.type === "search"`)
	w.fill("Search", "12000\r")
	w.click("Page 12")
	assert.Equal(t, []string{"12000"}, w.texts(".target"))
	w.click("Plain text")
	w.click("Show more pages")
	w.see("Sheet1 ", "Sheet12")
}

func TestLongNamesFitTheTopBarOfAPhone(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	long := strings.Repeat("northern-", 6) + "audit"
	user := server.Admin().CreateUser(long)
	user.CreateProject(long)
	user.Do(http.MethodPost, "/projects/"+long+"/repos", object{"name": long}).Want(http.StatusCreated)
	b := openTab(t, server.URL)
	b.signIn(user.Token)
	b.emulate(320, 640, "light")
	for _, page := range []string{"#/", "#/p/" + long + "/" + long} {
		b.open(page)
		edges := await[[]float64](b, `[...document.querySelectorAll(".top :is(a, select, nav button)")].filter((each) => each.checkVisibility())
			.flatMap((each) => [each.getBoundingClientRect().left, each.getBoundingClientRect().right])`)
		assert.IsNonDecreasing(t, append(edges, 320), page)
	}
	b.screenshot("phone-long-names")
}

func TestALongWordProcessorFileShowsAndAHitOpensAtItsLine(t *testing.T) {
	w := newWorkspace(t)
	put(w.mira, "Add", files{"long.rtf": `{\rtf1{\info\nofpages40}` + strings.Repeat(`A clause\par `, 1500) + `The signature\par}`})
	w.browse("long.rtf")
	w.see("40 pages", "A clause")
	w.open(pages + "search?q=signature")
	w.click("Line 1501")
	assert.Equal(t, "The signature", await[string](w.tab, `document.querySelector(".target").textContent.trim()`))
}

func TestKeyboardAloneUndoesARun(t *testing.T) {
	w := newWorkspace(t)
	put(w.agent("analyst", "night-7"), "Add a note", files{"note.md": "x\n"})
	tabTo := func(label string) {
		for range 40 {
			w.press(kb.Tab)
			if strings.HasPrefix(await[string](w.tab, `document.activeElement.innerText + "."`), label) {
				w.press(kb.Enter)
				return
			}
		}
		t.Fatalf("Tab never reaches %q", label)
	}
	w.open(pages + "history")
	w.see("Add a note")
	tabTo("Undo run")
	w.see("1 file will change")
	w.press(kb.Escape)
	await[bool](w.tab, `!document.querySelector("dialog") && document.activeElement.innerText.startsWith("Undo run")`)
	w.press(kb.Enter)
	w.see("1 file will change")
	tabTo("Undo the run")
	w.see("Done, as version 2.")
}

func TestLongListsPageAndPagesOutliveARestart(t *testing.T) {
	w := newWorkspace(t)
	many := files{}
	for i := range 10_000 {
		many[fmt.Sprintf("note-%05d.md", i)] = "x\n"
	}
	put(w.mira, "Add many notes", many)
	w.browse("")
	w.see("note-00100.md")
	assert.LessOrEqual(t, await[int](w.tab, `document.querySelectorAll("tbody tr").length`), 200)
	w.click("Show more")
	w.see("note-00300.md")

	w.click("History")
	w.see("and 9,997 more files")
	w.server.Restart()
	put(w.mira, "After the restart", files{"a.md": "x\n"})
	w.see("After the restart")

	w.server.Stop()
	w.click("Files")
	w.see("The server cannot be reached")
	w.screenshot("offline")
	w.server.Start()
	w.click("Try again")
	w.see("a.md")
}

func TestAWebPageWithNoTextShowsItsSource(t *testing.T) {
	w := newWorkspace(t)
	put(w.mira, "Start", files{"app.html": "<script>draw()</script>"})
	w.browse("app.html")
	w.see("<script>draw()</script>")
}
