package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

// pick chooses a side at one place of a conflict.
func (b *tab) pick(place int, side string) {
	b.t.Helper()
	b.run(`document.querySelectorAll("fieldset")[%s].querySelector("[value=" + %s + "]").click()`, place, side)
}

func TestEachClashIsSettledInPlaceAndTheRestIsKept(t *testing.T) {
	w := newBusyWorkspace(t)
	agent := w.agent("analyst", "night-7")
	page := func(first, last, others string) string {
		var text strings.Builder
		fmt.Fprintf(&text, "The price is %s. The term is %s years.\n", first, last)
		for i := range 40 {
			fmt.Fprintf(&text, "\nSite %d is %s.\n", i, others)
		}
		return text.String()
	}
	put(w.mira, "Start", files{"plan.md": page("10", "2", "open")})
	w.open(pages + "edit?path=plan.md")
	w.run(`(document.querySelector(".editor").value = %s)`, page("12", "3", "open"))
	put(agent, "Work", files{"plan.md": page("11", "4", "closed")})
	move(agent, "plan.md", "done/plan.md")
	w.see("has changed this file, which is now done/plan.md")
	w.click("Save")
	w.see("also changed 2 places")
	w.pick(0, "mine")
	w.pick(1, "theirs")
	w.screenshot("edit-conflict")
	w.checkAccessibility("conflict")

	// A choice is only for the words that were shown.
	put(agent, "More", files{"done/plan.md": page("15", "4", "sold")})
	w.click("Save with these choices")
	w.see("also changed 1 place", "The price is 15.")
	w.pick(0, "mine")
	w.click("Save with these choices")
	w.see("Saved in done/plan.md", "The price is 12.", "Download")
	assert.Equal(t, page("12", "4", "sold"), w.read("done/plan.md"))
	w.mira.Do("GET", api+"/file?path=plan.md", nil).Want(404)
}

func TestUnsavedTextIsNeverDroppedWithoutAsking(t *testing.T) {
	w := newBusyWorkspace(t)
	put(w.mira, "Start", files{"plan.md": "one\n"})
	w.open(pages + "edit?path=plan.md")
	w.fill("Text", "An hour of work")
	w.click("Cancel")
	w.click("Keep it")
	w.click("Files")
	w.see("You have an unsaved draft of plan.md")
	w.screenshot("draft")
	w.click("Sign out")
	w.see("Discard 1 unsaved draft?")
	w.click("Cancel")

	other := w.another()
	other.open(pages + "history")
	other.click("Go on editing")
	assert.Equal(t, "An hour of work", await[string](other, `document.querySelector(".editor")?.value`))
	other.click("Cancel")
	other.click("Discard")
	other.see("Download")
	assert.NotContains(t, other.text(), "draft")
	assert.Equal(t, "one\n", w.read("plan.md"))
}

func TestAnEditOutlivesTheCompactionOfItsBase(t *testing.T) {
	w := newBusyWorkspace(t)
	put(w.mira, "Start", files{"plan.md": "One.\n\nTwo.\n"})
	w.open(pages + "edit?path=plan.md")
	w.fill("Text", "First.\r\rTwo.\r")
	var last int64
	for i := range 6 {
		last = put(w.mira, "Change", files{"plan.md": fmt.Sprintf("One.\n\nTwo, %d.\n", i)})
	}
	w.compactPast(last - 3)
	w.click("Save")
	w.see("merged with a newer change")
	assert.Equal(t, "First.\n\nTwo, 5.\n", w.read("plan.md"))
}

func TestAClashThatNoChoiceSettlesShowsTheirChanges(t *testing.T) {
	w := newBusyWorkspace(t)
	put(w.mira, "Start", files{"t.csv": "id,size,owner\n1,10,Ann\n2,20,Bo\n"})
	w.open(pages + "edit?path=t.csv")
	w.fill("Text", "id,size,owner\r1,10,Cy\r2,25,Bo\r")
	put(w.agent("analyst", "night-7"), "Drop a column", files{"t.csv": "id,size\n1,10\n2,20\n3,30\n"})
	w.click("Save")
	w.see("Change your text to fit theirs", "3,30")
	assert.NotContains(t, w.text(), "Keep yours")
	w.screenshot("edit-tangle")
	w.fill("Text", "id,size,owner\r1,10,Ann\r2,25,Bo\r")
	w.click("Save")
	w.see("merged with a newer change")
	assert.Equal(t, "id,size\n1,10\n2,25\n3,30\n", w.read("t.csv"))
}

func TestTwoTabsOnOneFileEachKeepTheirText(t *testing.T) {
	w := newBusyWorkspace(t)
	put(w.mira, "Start", files{"plan.md": "one\n"})
	w.open(pages + "edit?path=plan.md")
	w.fill("Text", "From the first tab")
	other := w.another()
	other.open(pages + "edit?path=plan.md")
	other.fill("Text", "From the second tab")
	other.click("Save")
	other.see("Download")

	w.run(`(location.hash = %s)`, pages+"browse")
	w.click("Go on editing")
	assert.Equal(t, "From the first tab", await[string](w.tab, `document.querySelector(".editor")?.value`))
	w.click("Sign out")
	w.press(kb.Escape)
	w.gone("Discard 1 unsaved draft?")
	w.click("Sign out")
	w.click("Discard and sign out")
	w.see("Sign in")
	assert.NotContains(t, await[string](w.tab, `JSON.stringify(localStorage)`), "first tab")
}
