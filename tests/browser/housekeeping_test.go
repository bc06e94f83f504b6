package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnOwnerRenamesDeletesAndReadsTheAuditLog(t *testing.T) {
	w := newWorkspace(t)
	put(w.agent("analyst", "night-7"), "Start", files{"plan.md": "a\n"})
	w.mira.Do("POST", "/projects/acme/repos", `{"name": "brain", "kind": "knowledge"}`).Want(201)
	w.mira.Do("PATCH", "/repos/acme/files/contract", `{"max_file_bytes": 2000000, "keep_both": ["<b>*.md"]}`).Want(200)
	w.open(pages + "agents")
	w.see("Last used", "just now")
	w.screenshot("agents-used")

	w.click("Settings")
	w.click("Rename…")
	w.fill("New name", "apex\r")
	w.see("A former name", "/git/apex/brain.git")
	w.click("Delete repository…")
	w.fill("Type brain to confirm", "brain\r")
	w.see("Deleted just now", "stored in all")
	await[bool](w.tab, "(scrollTo(0, 9999), true)")
	w.screenshot("project-settings")
	w.click("Bring back")
	w.click("Bring it back")
	w.see("/git/apex/brain.git")

	w.browse("plan.md")
	w.see("Download")
	assert.Equal(t, "#/p/apex/files/browse?path=plan.md", await[string](w.tab, "location.hash"))
	w.click("Settings")
	w.click("Release…")
	w.click("Release the name")
	await[bool](w.tab, `!document.body.innerText.includes("A former name")`)

	w.click("Audit log")
	w.see("Released the former name acme", "Brought back the repository brain", "Changed the limits in files", "5 GB → 2 MB", `["<b>*.md"]`)
	w.screenshot("audit")
	w.emulate(390, 800, "dark")
	assert.Equal(t, 390, await[int](w.tab, "document.documentElement.scrollWidth"))
	assert.Equal(t, "fits", await[string](w.tab, `[...document.querySelectorAll(".scroll, .sections")].every((e) => e.scrollWidth <= e.clientWidth) ? "fits" : "scrolls"`))
	w.screenshot("audit-phone")
}
