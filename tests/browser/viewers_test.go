package browser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func (b *tab) seeMarkOnScreen(want string) {
	b.t.Helper()
	assert.Equal(b.t, want, strings.Join(b.texts(".target"), ""))
	await[bool](b, `((mark) => {
		const { x, y, height } = mark.getClientRects()[0];
		return mark.contains(document.elementFromPoint(x + 3, y + height / 2));
	})(document.querySelector(".target"))`)
}

func TestAHitIsMarkedOnItsPrintedPageOrInItsCell(t *testing.T) {
	w := newBusyWorkspace(t)
	filler := strings.Repeat("The tenant keeps the premises in repair.\n", 45)
	rows := make([][]any, 1500)
	for i := range rows {
		rows[i] = []any{fmt.Sprint("Site ", i+1), i, "open"}
	}
	rows[1233][2] = "indemnity due"
	put(w.mira, "Add", files{"lease.pdf": pdfFile(filler, filler+"The indemnity is capped", filler), "sites.xlsx": sheetOf(t, rows...)})
	w.awaitParsing()
	w.open(pages + "search?q=indemnity")
	w.click("Page 2")
	await[bool](w.tab, `document.querySelector(".printed img")?.naturalWidth > 0`)
	w.seeMarkOnScreen("The indemnity is capped")
	w.screenshot("hit-pdf")
	w.back()
	w.click("Page 1")
	w.seeMarkOnScreen("indemnity due")
	w.screenshot("hit-cell")

	wide := slices.Repeat([]any{"filler"}, 120)
	wide[110] = "far right"
	put(w.mira, "Add", files{"wide.xlsx": sheetOf(t, wide)})
	w.awaitParsing()
	w.open(pages + "search?q=far+right")
	w.click("Page 1")
	w.see("Download")
	assert.Contains(t, strings.Join(w.texts(".target"), ""), "far right")
}

func TestOfficeChangesAreMarkedCellsAndRedlines(t *testing.T) {
	w := newBusyWorkspace(t)
	heading := []any{"Region", "Units", "Price"}
	put(w.mira, "Start", files{
		"m.xlsx":     sheetOf(t, heading, []any{"North", 4, 10}, []any{"South", 5, 20}, []any{"East", 6, 30}, []any{"West", 7, 40}),
		"lease.docx": wordFile(t, "The rent is 4,000 a month, paid in advance.", "It ends in March.", "The deposit is 9 000.", "Keys are at the desk.", "Pets are not allowed."),
	})
	version := put(w.agent("analyst", "night-7"), "Update", files{
		"m.xlsx":     sheetOf(t, heading, []any{"North", 4, 10}, []any{"East", 6, 35}, []any{"West", 7, 40}),
		"lease.docx": wordFile(t, "The rent is 4,400 a month, paid yearly in advance.", "It ends in March.", "The deposit is 9000.", "Keys are at the desk."),
	})
	w.open(fmt.Sprint(pages, "changes?version=", version))
	w.see("1 Region Units Price 3 East 6 30 35", "row 3: deleted", "3 South 5 20")
	assert.Equal(t, []string{"4,000", "9 000", "Pets are not allowed."}, w.texts(".redline del"))
	assert.Equal(t, []string{"4,400", "yearly ", "9000"}, w.texts(".redline ins"))
	assert.Contains(t, w.texts(".redline p"), "The rent is 4,0004,400 a month, paid yearly in advance.\n")
	w.screenshot("office-diff")
	w.checkAccessibility("office-diff")

	put(w.mira, "Mine", files{"m.xlsx": sheetOf(t, heading, []any{"North", 9, 10}, []any{"East", 6, 35}, []any{"West", 7, 40})})
	w.click("Undo this change…")
	w.see("2 files will change", "row 3: inserted", "35 30")
	assert.Equal(t, []string{"4,000", "9 000", "Pets are not allowed."}, w.texts("dialog .redline ins"))
	w.screenshot("office-undo")
}

func TestCodeHasColoursAndEveryCharacter(t *testing.T) {
	w := newBusyWorkspace(t)
	code := "def f(a):\n    \"\"\"One <b> &amp;\n\n    'two'.\"\"\"\n    return a < 1"
	put(w.mira, "Add", files{"f.py": code, "wide.csv": "\xff\xfea\x00,\x00b\x00\n\x00\xf6\x00,\x001\x00"})
	w.browse("f.py")
	assert.Equal(t, []string{"def", "return"}, w.texts(".hljs-keyword"))
	assert.Equal(t, strings.Split(code, "\n"), w.texts(".code > div"))
	w.awaitParsing()
	w.browse("wide.csv")
	assert.Equal(t, []string{"ö", "1"}, w.texts("td"))
}
