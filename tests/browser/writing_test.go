package browser

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
)

func TestEditsMergeOrShowTheConflict(t *testing.T) {
	w := newWorkspace(t)
	agent := w.agent("analyst", "night-7")
	put(w.mira, "Start", files{"plan.md": "\ufeffone\r\ntwo\nthree\r\nfour", "latin.txt": "caf\xe9\n"})
	w.browse("plan.md")
	w.click("Edit")
	w.fill("Text", "ONE\rtwo\rthree\rfour")
	put(agent, "Change the end", files{"plan.md": "\ufeffone\r\ntwo\nthree\r\nFOUR"})
	w.click("History")
	w.see("Change the end")
	w.back()
	w.see("This is your unsaved draft")
	w.click("Save")
	w.see("merged with a newer change", "Download")
	assert.Equal(t, "\ufeffONE\r\ntwo\nthree\r\nFOUR", w.read("plan.md"), "both edits, and every line's own ending")

	put(w.mira, "Add", files{"price.md": "The price is 10.\n"})
	conflict := func(mine, theirs string) {
		w.open(pages + "edit?path=price.md")
		w.fill("Text", mine)
		put(agent, "Change the price", files{"price.md": theirs})
		w.click("Save")
		w.see("Not saved yet", "analyst", theirs)
		assert.Equal(t, theirs, w.read("price.md"))
	}
	conflict("The price is 12.", "The price is 11.")
	w.click("Save mine as a copy")
	w.see("price (mira ", "The price is 12.", "Download")
	assert.Equal(t, "The price is 11.", w.read("price.md"))
	conflict("The price is 14.", "The price is 13.")
	w.pick(0, "mine")
	w.click("Save with these choices")
	w.see("The price is 14.", "Download")
	assert.Equal(t, "The price is 14.", w.read("price.md"))

	w.open(pages + "edit?path=latin.txt")
	w.see("cannot be edited here")
	w.open(pages + "edit")
	w.fill("Name", "price.md\r")
	w.see("is there already")
	w.fill("Name", "notes/new.md\r")
	w.click("Rename")
	w.fill("New name", "newer.md\r")
	w.see("Done", "newer.md", "This file is empty")
	w.click("Delete")
	w.see("Delete newer.md?", "This deletes 1 file")
	w.click("Delete")
	w.see("latin.txt")
	w.mira.Do(http.MethodGet, api+"/tree?path=notes", nil).Want(http.StatusNotFound)
}

func TestTheEditorIsReadOnlyWhileItSaves(t *testing.T) {
	w := newWorkspace(t)
	put(w.mira, "Start", files{"plan.md": "one\n"})
	w.open(pages + "edit?path=plan.md")
	w.fill("Text", "mine")
	put(w.mira, "Change", files{"plan.md": "theirs\n"})
	await[bool](w.tab, `(XMLHttpRequest.prototype.send = new Proxy(XMLHttpRequest.prototype.send, {
		apply: (send, xhr, body) => (window.release = () => send.apply(xhr, body)),
	}), true)`)
	w.click("Save")
	await[bool](w.tab, `document.querySelector(".editor").readOnly && (release(), true)`)
	w.see("Not saved yet")
	await[bool](w.tab, `!document.querySelector(".editor").readOnly`)
}

func TestADraftOutlivesItsFile(t *testing.T) {
	w := newWorkspace(t)
	put(w.mira, "Start", files{"plan.md": "one\n"})
	w.open(pages + "edit?path=plan.md")
	w.fill("Text", "An hour of work")
	w.click("History")
	w.see("Start")
	w.agent("analyst", "night-7").Do(http.MethodPost, api+"/submit", `{"base":1,"changes":[{"op":"delete","path":"plan.md"}]}`).Want(http.StatusOK)
	w.back()
	w.see("This is your unsaved draft")
	w.click("Save")
	w.see("deleted this file")
	w.click("Bring it back with my text")
	w.see("An hour of work", "Download")
	assert.Equal(t, "An hour of work", w.read("plan.md"))
}

func TestTwoUsersRunsWithOneIDStayApart(t *testing.T) {
	w := newWorkspace(t)
	noor := w.server.Admin().CreateUser("noor")
	w.mira.SetMember("acme", "noor", "writer")
	put(w.agent("analyst", "nightly"), "Work for Mira", files{"a.md": "a\n"})
	put(w.server.As(noor.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "editor", Run: "nightly"}).Token), "Work for Noor", files{"b.md": "b\n"})
	w.open(pages + "history")
	w.see("Agent for noor · 1 version", "Agent for mira · 1 version")
	w.click("Review")
	w.see("working for noor")
	assert.NotContains(t, w.text(), "Work for Mira")
	w.click("Undo run…")
	w.see("1 file will change", "Deleted b.md")
}

func TestUndoNamesTheOtherRepositoriesOfARun(t *testing.T) {
	w := newWorkspace(t)
	for _, name := range []string{"brain", "untouched"} {
		w.mira.Do(http.MethodPost, "/projects/acme/repos", map[string]string{"name": name, "kind": "knowledge"}).Want(http.StatusCreated)
	}
	agent := w.agent("analyst", "night-7")
	put(agent, "Work", files{"a.md": "a\n"})
	agent.Do(http.MethodPut, "/repos/acme/brain/file?path=memory.md&message=Remember", "a\n").Want(http.StatusOK)
	w.open(pages + "history")
	w.click("Undo run…")
	w.see("also worked in other repositories")
	assert.NotContains(t, w.text(), "Review untouched")
	w.screenshot("undo-elsewhere")
	w.click("Review brain")
	w.see("Remember", "memory.md")
}

func TestUploadsNeverReplaceUnseenWork(t *testing.T) {
	w := newWorkspace(t)
	agent := w.agent("analyst", "night-7")
	put(agent, "Start", files{"plan.md": "a\nb\nc\n"})
	local := onDisk(t, files{"Plan.md": "A\nb\nc\n", "good.md": "fine\n", "git~1": "reserved", "film.mp4": strings.Repeat("\x00frame", 3<<20)})
	w.browse("")
	w.drop(filepath.Join(local, "Plan.md"))
	w.see("1 file is here already", "last changed by analyst")
	w.screenshot("upload-clash")
	w.click("Keep both")
	w.see("plan (2).md")
	assert.Equal(t, "a\nb\nc\n", w.read("plan.md"))

	w.drop(filepath.Join(local, "Plan.md"))
	w.see("is here already")
	put(agent, "Change the end", files{"plan.md": "a\nb\nC\n"})
	w.click("Replace")
	w.see("1 file merged with newer changes")
	assert.Equal(t, "A\nb\nC\n", w.read("plan.md"))

	w.drop(filepath.Join(local, "Plan.md"))
	w.see("is here already")
	put(w.agent("editor", "night-8"), "Rewrite", files{"plan.md": "a\nb\nrewritten\n"})
	w.click("Replace")
	w.see("last changed by editor", "You both changed plan.md", "rewritten")
	w.click("Cancel")
	assert.Equal(t, "a\nb\nrewritten\n", w.read("plan.md"))

	w.drop(filepath.Join(local, "good.md"), filepath.Join(local, "git~1"), filepath.Join(local, "film.mp4"))
	w.see("Uploaded 2 files.", "1 file could not be added", "git~1")
	w.screenshot("upload-refused")
	w.click("Close")
	w.see("good.md", "18.9 MB")
}

func TestAnUnreadableFileDoesNotStopAnUpload(t *testing.T) {
	w := newWorkspace(t)
	put(w.mira, "Start", files{"plan.md": "old\n"})
	local := onDisk(t, files{"plan.md": "new\n", "gone.md": "soon gone\n"})
	w.browse("")
	w.drop(filepath.Join(local, "plan.md"), filepath.Join(local, "gone.md"))
	w.see("is here already")
	require.NoError(t, os.Remove(filepath.Join(local, "gone.md")))
	w.click("Replace")
	w.see("Uploaded 1 file.", "gone.md: It could not be read")
	assert.Equal(t, "new\n", w.read("plan.md"))
}

func TestUndoKeepsLaterWorkAndRestoreGoesBack(t *testing.T) {
	w := newWorkspace(t)
	put(w.mira, "Start", files{"a.md": "first\n", "b.md": "first\n"})
	put(w.agent("analyst", "night-7"), "Rewrite both", files{"a.md": "agent\n", "b.md": "agent\n"})
	put(w.mira, "Improve b", files{"b.md": "better\n"})
	w.open(pages + "history")
	w.click("Undo run…")
	w.see("1 file will change", "1 file will be left alone", "b.md: changed by mira")
	w.screenshot("undo")
	w.click("Undo the rest")
	w.see("1 file left alone")
	assert.Equal(t, []string{"first\n", "better\n"}, []string{w.read("a.md"), w.read("b.md")})

	w.click("Rewrite both")
	w.click("Browse files")
	w.click("b.md")
	w.see("You are looking at version 2", "agent")
	w.click("Restore…")
	w.see("1 file will change", "better")
	w.screenshot("restore")
	w.click("Restore")
	w.see("Done, as version 5.")
	assert.Equal(t, []string{"first\n", "agent\n"}, []string{w.read("a.md"), w.read("b.md")})

	w.open(pages + "changes?version=5")
	w.click("Undo this change…")
	w.click("Undo the change")
	w.see("Done, as version 6.")
	assert.Equal(t, "better\n", w.read("b.md"))
}
