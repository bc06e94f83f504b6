package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnOwnerPurgesAfterAPreview(t *testing.T) {
	w := newWorkspace(t)
	put(w.mira, "Set up", files{"setup.md": "The key is quokka-7731.\n", "anna.txt": "A passport.\n"})
	w.open(pages + "settings")
	w.click("Purge…")
	w.fill("Files and folders", "anna.txt")
	w.fill("Texts", "quokka-7731")
	w.click("Preview")
	w.see("Purge for good?", "anna.txt", "setup.md")
	w.screenshot("purge")
	w.fill("Type “purge” to confirm", "purge")
	w.click("Purge")
	w.see("Version 2 records it.")
	w.click("Done")
	w.open(pages + "history")
	w.see("History does not say what was purged")
	assert.NotContains(t, w.text(), "anna.txt")
	w.open(pages + "browse?path=setup.md&version=1")
	w.see("The key is [purged].")
}
