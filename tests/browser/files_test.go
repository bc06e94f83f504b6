package browser

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/tests/harness"
)

// download fetches the zip that a link leads to.
func (b *tab) download(selector string) map[string]string {
	b.t.Helper()
	return harness.Unzip(b.t, await[[]byte](b, `btoa(String.fromCharCode(...new Uint8Array(await (await fetch(document.querySelector(%s).href)).arrayBuffer())))`, selector))
}

func TestALargeFolderIsSortedFilteredAndKeepsThePlace(t *testing.T) {
	w := newBusyWorkspace(t)
	many := files{"busy/Zurich/a.md": "x\n"}
	for i := 1; i <= 1100; i++ {
		many[fmt.Sprintf("busy/Invoice %d.md", i)] = "x\n"
	}
	put(w.mira, "Add", many)
	w.browse("busy")
	w.see("1,103 items")
	assert.Equal(t, []string{"Zurich", "clerk.md", "Invoice 1.md", "Invoice 2.md", "Invoice 3.md"}, w.texts(".entry")[:5])
	w.click("Show more")
	w.click("Invoice 350.md")
	w.see("Download", "Earlier versions")
	w.back()
	await[bool](w.tab, `[...document.querySelectorAll(".entry")].some((entry) => {
		const { top, bottom } = entry.getBoundingClientRect();
		return entry.textContent === "Invoice 350.md" && top >= 0 && bottom <= innerHeight + 1;
	})`)

	w.fill("Filter by name", "1099 inv")
	w.see("1 item")
	w.click("Invoice 1099.md")
	w.see("Earlier versions")
	w.back()
	w.see("1 item")
	w.fill("Search", "zurich\r")
	w.see("File names", "busy/Zurich/a.md")
}

func TestSeveralFilesAreMovedDownloadedAndDeleted(t *testing.T) {
	w := newBusyWorkspace(t)
	agent := w.agent("analyst", "night-7")
	put(w.mira, "Start", files{"a.md": "a\n", "b.pdf": "%PDF\x00", "c.md": "c\n", "Old/x.md": "x\n", "Old/in/y.md": "y\n"})
	w.browse("")
	w.clickLabelled("Select a.md")
	w.clickLabelled("Select b.pdf")
	put(agent, "Add", files{"aa.md": "new\n"})
	w.see("aa.md", "2 items selected")
	w.screenshot("selection")
	assert.Equal(t, map[string]string{"a.md": "a\n", "b.pdf": "%PDF\x00"}, w.download(".selection a"))

	w.click("Move…")
	w.clickLabelled("Folders in files/Old")
	w.clickLabelled("New folder in files/Old…")
	w.press("Q3\r")
	await[bool](w.tab, `document.activeElement.value === "files/Old/Q3"`)
	w.screenshot("move")
	w.checkAccessibility("move")
	w.click("Move here")
	w.see("Done, as version")
	w.gone("b.pdf")
	w.run(`["dragstart c.md", "dragover Old", "drop Old"].map((step) => step.split(" ")).forEach(([type, name]) =>
		[...document.querySelectorAll(".entry")].find((entry) => entry.textContent === name)
			.dispatchEvent(new DragEvent(type, { bubbles: true, cancelable: true, dataTransfer: new DataTransfer() })))`)
	w.gone("c.md")
	assert.Equal(t, []string{"Old/Q3/a.md", "Old/Q3/b.pdf", "Old/c.md", "Old/in/y.md", "Old/x.md"}, w.paths("Old"))

	w.click("Old")
	w.see("x.md")
	assert.Len(t, w.download(".page-header [download]"), 5)
	w.click("Delete")
	w.see("This deletes 5 files")
	put(agent, "Add", files{"Old/in/new.md": "new\n"})
	w.click("Delete")
	w.see("This is the new preview", "This deletes 6 files", "Old/in/new.md")
	w.screenshot("delete")
	assert.Len(t, w.paths("Old"), 6)
	w.click("Delete")
	w.see("aa.md")
	assert.Empty(t, w.paths("Old"))
}

func TestAMoveLandsOnNothingAndASelectionOutlastsTheFilter(t *testing.T) {
	w := newBusyWorkspace(t)
	agent := w.agent("analyst", "night-7")
	put(w.mira, "Start", files{"d/a.md": "a\n", "d/b.md": "b\n", "d/c.md": "c\n", "e/x.md": "x\n"})
	w.browse("d")
	w.click("Rename")
	w.fill("New name", "E\r")
	w.seeBeside("New name", "is there already")
	w.fill("New name", "e/d\r")
	w.seeBeside("New name", "cannot have a slash")
	w.click("Cancel")

	w.clickLabelled("Select a.md")
	w.run(`((box) => { box.value = "b.md"; box.dispatchEvent(new Event("input")) })(document.querySelector(".folder-tools input"))`)
	w.see("1 item selected, 1 not shown")
	w.clickLabelled("Select b.md")
	w.click("Move…")
	w.run(`document.querySelector("dialog [value=files]").click()`)
	submit(agent, "Tidy", object{"op": "delete", "path": "d/a.md"})
	w.click("Move here")
	w.see("has moved or deleted a.md already")
	w.click("Move here")
	w.see("Done, as version")
	assert.Equal(t, "b\n", w.read("b.md"))

	w.browse("d")
	move(agent, "d", "later")
	w.see("d has been moved")
	w.open(pages + "history?path=later")
	w.see("Tidy")
	w.run(`[...document.querySelectorAll(".versions a")].findLast((link) => link.textContent === "View").click()`)
	w.see("You are looking at version", "c.md")
	w.open(pages + "browse?version=999999")
	w.see("Not found")
	w.open(pages + "search?q=git")
	w.see("Nothing found")
	assert.NotContains(t, w.text(), ".gitignore")
}

func TestADropSendsOnlyWhatChangedAndAllThatFits(t *testing.T) {
	w := newBusyWorkspace(t)
	content := files{"Q3/a.md": "one\n", "Q3/b.md": "two\n", "Q3/in/c.png": barChart(t, 10)}
	w.browse("")
	w.drop(filepath.Join(onDisk(t, content), "Q3"))
	w.see("Uploaded 3 files.")
	content["Q3/b.md"] = "TWO\n"
	w.drop(filepath.Join(onDisk(t, content), "Q3"))
	w.see("1 file is here already", "Q3/b.md")
	w.click("Replace")
	w.see("Uploaded 1 file. 2 files had not changed.")

	w.mira.Do(http.MethodPatch, api+"/contract", object{"max_lfs_bytes": 50_000, "max_file_bytes": 200_000}).Want(http.StatusOK)
	scan := func(size int) string { return strings.Repeat("\x00", size) }
	w.drop(filepath.Join(onDisk(t, files{"in/1.bin": scan(10), "in/2.bin": scan(60_000), "in/3.bin": scan(20), "in/4.bin": scan(300_000), "in/5.md": "x\n"}), "in"))
	w.see("Uploaded 3 files.", "in/2.bin: There is no room: the limit on “Documents and large files” is 50 KB", "in/4.bin: It has 300 KB")
	w.screenshot("upload-limit")
	assert.Equal(t, []string{"in/1.bin", "in/3.bin", "in/5.md"}, w.paths("in"))
}
