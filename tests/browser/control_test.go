package browser

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAVersionIsNamedAndFoundByItsName(t *testing.T) {
	w := newWorkspace(t)
	put(w.mira, "Make the offer", files{"offer.md": "The price is 4.\n"})
	put(w.mira, "Raise the price", files{"offer.md": "The price is 5.\n"})
	w.open(pages + "changes?version=1")
	w.click("Name this version…")
	w.fill("Name", "sent to client")
	w.click("Save")
	w.see("Version 1 is now sent-to-client.")
	w.open(pages + "history")
	w.see("sent-to-client")
	w.click("Named versions")
	w.see("Name the latest version")
	w.screenshot("tags")
	w.click("Changes since")
	w.see("Changes since version 1", "The price is 5.")
	w.open(pages + "browse?path=offer.md&version=sent-to-client")
	w.see("You are looking at version 1.", "The price is 4.")
	w.open(pages + "tags")
	w.click("Delete")
	w.see("Version 1 stays")
	w.click("Delete")
	w.see("No version has a name")
	w.open(pages + "browse?version=sent-to-client")
	w.see("is named “sent-to-client”")
}

func TestAContractorSeesOnlyTheirFolder(t *testing.T) {
	w := newWorkspace(t)
	put(w.mira, "Start on globex too", files{"clients/own/plan.md": "Ours.\n", "clients/globex/plan.md": "Theirs.\n"})
	put(w.mira, "More on globex", files{"clients/globex/plan.md": "More.\n"})
	w.mira.Do(http.MethodPost, "/projects/acme/repos", `{"name": "brain"}`).Want(http.StatusCreated)
	kit := w.server.Admin().CreateUser("kit")
	w.open(pages + "members")
	w.click("Add a user")
	w.fill("User name", "kit")
	w.choose("Can see", "Only some folders")
	w.clickLabelled("Folders in files")
	w.clickLabelled("Folders in files/clients")
	w.clickLabelled("files/clients/own")
	w.clickLabelled("New folder in files/clients…")
	w.press("new\r")
	await[bool](w.tab, `document.activeElement.checked`)
	w.screenshot("read-paths-dialog")
	w.click("Add")
	w.see("Sees only files/clients/new, files/clients/own")

	contractor := workspace{tab: openTab(t, w.server.URL)}
	contractor.signIn(kit.Token)
	for page, want := range map[string]string{
		"browse": "You have access to clients/new, clients/own.", "browse?path=clients/new": "No files yet", "history": "Also changed files that you cannot see",
		"changes?version=1": "Ours.", "changes?version=2": "It changed none of the files that you can see", "members": "kit (you)", "settings": "Largest file",
	} {
		contractor.open(pages + page)
		contractor.see(want)
		assert.NotContains(t, contractor.text(), "globex", page)
		contractor.screenshot("contractor-" + page[:4] + page[len(page)-1:])
	}

	w.mira.Do(http.MethodPut, "/projects/acme/members/kit", `{"role": "reader", "read_paths": ["brain/new"]}`).Want(http.StatusOK)
	contractor.open(pages + "browse")
	contractor.see("You have access to new.")
}
