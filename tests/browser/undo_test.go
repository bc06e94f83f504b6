package browser

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTwoAgentsRunsWithOneIDAreUndoneApart(t *testing.T) {
	w := newWorkspace(t)
	w.mira.Do(http.MethodPost, "/projects/acme/repos", map[string]string{"name": "brain", "kind": "knowledge"}).Want(http.StatusCreated)
	analyst := w.agent("analyst", "nightly")
	put(analyst, "Analyse", files{"a.md": "## Weather\n\n- rain\n"})
	put(w.agent("editor", "nightly"), "Add snow", files{"a.md": "## Weather\n\n- rain\n- snow\n"})
	analyst.Do(http.MethodPut, "/repos/acme/brain/file?path=memory.md", "a\n").Want(http.StatusOK)
	w.open(pages + "history")
	w.click("Undo run…")
	w.see("Undo run nightly of editor?", "1 file will change")
	assert.NotContains(t, w.text(), "other repositories")
	w.click("Cancel")

	w.open(pages + "changes?run=nightly")
	w.see("Undo editor for mira…")
	w.screenshot("run-shared")
	w.click("Undo analyst for mira…")
	w.see("others have written under it", "a.md: ## Weather", "Review brain")
	w.click("Undo the run")
	w.see("Undone in v3")
	w.screenshot("history-undone")
	assert.Equal(t, "## Weather\n\n- snow\n", w.read("a.md"))

	w.mira.Do(http.MethodPost, api+"/undo", `{"run":"nightly","agent":"editor"}`).Want(http.StatusOK)
	w.see("Undone in v4")
	assert.NotContains(t, w.text(), "Undo run…")
}

func TestAnUndoDoesOnlyWhatItsPreviewShowed(t *testing.T) {
	w := newWorkspace(t)
	agent := w.agent("analyst", "night-7")
	put(w.mira, "Start", files{"a.md": "Sales rose 4%. We hired.\n"})
	put(agent, "Update", files{"a.md": "Sales rose 5%. We hired.\n"})
	w.open(pages + "history")
	w.click("Undo run…")
	w.see("1 file will change", "Changed a.md")
	put(agent, "Add", files{"b.md": "b\n"})
	put(w.mira, "Correct", files{"a.md": "Sales rose 6%. We hired.\n"})
	w.click("Undo the run")
	w.see("This is the new preview", "Deleted b.md", "Line 1, changed by mira", "Before Sales rose 4%.", "To undo Sales rose 5%.", "Now Sales rose 6%.")
	w.screenshot("undo-fresh-preview")
	assert.Equal(t, "b\n", w.read("b.md"))
	w.click("Undo the rest")
	w.see("Done, as version 5.", "Partly undone in v5")
}

func TestARunWithNothingLeftIsMarkedAsUndone(t *testing.T) {
	w := newWorkspace(t)
	put(w.agent("analyst", "night-7"), "Add", files{"a.md": "a\n"})
	w.mira.Do(http.MethodPost, api+"/submit", `{"base":1,"changes":[{"op":"delete","path":"a.md"}]}`).Want(http.StatusOK)
	w.open(pages + "history")
	w.click("Undo run…")
	w.click("Mark as undone")
	w.see("No file needed to change", "Undone in v3", "No file changed")
	w.click("Undone in v3")
	w.see("Version 3", "No file changed.")
}

func TestAFileShowsWhoWroteEachSentence(t *testing.T) {
	w := newWorkspace(t)
	put(w.mira, "Start", files{"a.md": "# Q3\n\nSales rose. We hired.\n\n- tar\n"})
	put(w.agent("analyst", "night-7"), "Update", files{"a.md": "# Q3\n\nSales <b>fell</b>. We hired.\n\n- tar\n- rope\n"})
	w.browse("a.md")
	w.click("Authors")
	w.see("mira v1 just now We hired.", "v2 just now Sales <b>fell</b>.")
	w.screenshot("authors")
	w.click("v2")
	w.see("Version 2")
}

func TestTheEditorShowsPlacesAndSaysWhenBothWereKept(t *testing.T) {
	w := newWorkspace(t)
	agent := w.agent("analyst", "night-7")
	put(w.mira, "Start", files{"a.csv": "id,price\n1,10\n"})
	w.open(pages + "edit?path=a.csv")
	w.fill("Text", "id,price\r1,10\r2,20\r")
	put(agent, "Add", files{"a.csv": "id,price\n1,10\n3,30\n"})
	w.click("Save")
	w.see("both were kept", "Download")

	w.click("Edit")
	w.fill("Text", "id,price\r1,12\r3,30\r2,20\r")
	put(agent, "Raise", files{"a.csv": "id,price\n1,11\n3,30\n2,20\n"})
	w.click("Save")
	w.see("Line 2, in 1 > price, changed by analyst", "Before 10 Keep yours 12 Keep theirs 11")
	w.screenshot("edit-places")
}
