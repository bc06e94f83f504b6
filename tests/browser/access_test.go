package browser

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// seeBeside waits for an error that stands with the field of this label.
func (b *tab) seeBeside(label, text string) {
	b.t.Helper()
	await[bool](b, `[...document.querySelectorAll(".field")].some((field) => field.firstChild.textContent === %s && field.querySelector(".field-error")?.innerText.includes(%s))`, label, text)
}

func TestTheMembersPageDoesOnlyWhatItSays(t *testing.T) {
	w := newBusyWorkspace(t)
	w.server.Admin().CreateUser("noor")
	w.mira.SetMember("acme", "noor", "owner")
	w.mira.SetMember("acme", "admin", "owner")
	w.open(pages + "members")
	w.see("An administrator owns every project")
	w.click("Add a user")
	w.fill("User name", "Noor\r")
	w.see("noor is a member of acme already, with the role owner")
	w.click("Cancel")

	w.run(`[...document.querySelectorAll("tbody tr")].at(-1).querySelector("button").click()`)
	w.see("Role of noor")
	w.mira.SetMember("acme", "noor", "writer")
	w.click("Save")
	w.see("with the role writer now")
	w.click("Dismiss")

	w.run(`[...document.querySelectorAll("tbody tr")].at(-1).querySelector("button").click()`)
	w.see("Role of noor")
	w.mira.Do(http.MethodPut, "/projects/acme/members/noor", object{"role": "writer", "read_paths": []string{"files/Q3"}}).Want(http.StatusOK)
	w.click("Save")
	w.see("with other folders now", "Sees only files/Q3")
	w.click("Dismiss")

	w.run(`[...document.querySelectorAll("tbody tr")].at(-1).querySelector("button").click()`)
	w.see("Role of noor")
	w.mira.Do(http.MethodDelete, "/projects/acme/members/noor", nil).Want(http.StatusNoContent)
	w.choose("Role", "Reader: reads and searches")
	w.click("Save")
	w.see("noor is no longer a member")
	assert.NotContains(t, string(w.mira.Do(http.MethodGet, "/projects/acme/members", nil).Body), "noor")
}

func TestATokensFoldersArePicked(t *testing.T) {
	w := newBusyWorkspace(t)
	put(w.mira, "Start", files{"Reports/a.md": "a\n"})
	w.open(pages + "agents")
	w.click("New token")
	w.fill("Agent name", "two words\r")
	w.seeBeside("Agent name", "no spaces")
	w.fill("Agent name", "reporter")
	w.choose("Can change", "Only some folders")
	w.click("Create")
	w.seeBeside("Can change", "No folder is chosen")
	w.clickLabelled("New folder in files…")
	w.press("reports\r")
	await[bool](w.tab, `document.activeElement.value === "files/Reports" && document.activeElement.checked`)
	w.screenshot("token")
	w.checkAccessibility("token")
	w.choose("Access", "Read only")
	w.click("Create")
	token := harness.Decode[models.Identity](w.server.As(w.secret()).Do(http.MethodGet, "/me", nil)).Token
	assert.Equal(t, []string{"files/Reports"}, token.ReadPaths)
	assert.True(t, token.ReadOnly)
	w.emulate(375, 740, "light")
	w.see("Read only", "Sees only files/Reports")
}

func TestAFileLeavesTheScreenWithTheAccessToIt(t *testing.T) {
	w := newBusyWorkspace(t)
	put(w.mira, "Start", files{"deal.md": "The price is secret.\n", "open/a.md": "Anyone may read this.\n"})
	noor := w.server.Admin().CreateUser("noor")
	w.mira.SetMember("acme", "noor", "writer")
	hers := openTab(t, w.url)
	hers.signIn(noor.Token)
	hers.open(pages + "browse?path=deal.md")
	hers.see("The price is secret.")
	w.mira.Do(http.MethodPut, "/projects/acme/members/noor", `{"role": "writer", "read_paths": ["files/open"]}`).Want(http.StatusOK)
	hers.see("Not found")
	hers.open(pages + "browse?path=open/a.md")
	hers.click("Delete")
	hers.see("Anyone may read this.", "This deletes 1 file")
	w.mira.Do(http.MethodDelete, "/projects/acme/members/noor", nil).Want(http.StatusNoContent)
	hers.see("Not found")
	assert.NotContains(t, hers.text(), "a.md")

	w.browse("deal.md")
	w.see("The price is secret.")
	second := w.another()
	second.click("Sign out")
	w.see("paste a token")
	assert.NotContains(t, w.text(), "The price is secret.")
}

func TestErrorsSpeakOfThePageAndStandByTheirField(t *testing.T) {
	w := newBusyWorkspace(t)
	w.open(pages + "settings")
	w.click("Change limits")
	assert.Equal(t, "2.15 GB", await[string](w.tab, `((box) => box.value + " " + box.nextSibling.value)(document.querySelector("[name=max_tree_bytes]"))`))
	w.fill("Largest file", "9\r")
	w.seeBeside("Largest file", "at most 5 GB")
	w.screenshot("limits")
	w.fill("Largest file", "1.5\r")
	w.see("Largest file 1.5 GB")
	assert.EqualValues(t, 1<<31, harness.Decode[models.Contract](w.mira.Do(http.MethodGet, api+"/contract", nil)).MaxTreeBytes)

	const jargon = `_bytes|allow_|openapi|Authorization|bothy |` + "`" + `|\d bytes|LFS|List the`
	w.open(pages + "edit")
	w.fill("Name", "a/../b.md\r")
	w.seeBeside("Name", "")
	w.fill("Text", "-----BEGIN RSA "+"PRIVATE KEY-----\r"+"MIIEpAIBAAKCAQEAq7BFUpkGp3LQmlQYx2eqzDV5NbQ7cXk1sJ2wR8tHn0uVbC3d")
	w.fill("Name", "key.md\r")
	w.see("Files that may hold keys and tokens")
	assert.NotRegexp(t, jargon, w.text())
	for page, want := range map[string]string{"browse?path=never.md": "Not found", "search?mode=ask&q=Why": "whoever runs this server", "changes?version=99999": "99999"} {
		w.open(pages + page)
		w.see(want)
		assert.NotRegexp(t, jargon, w.text())
	}
	w.open("#/")
	w.click("New project")
	w.fill("Name", "My Project\r")
	w.seeBeside("Name", "lower-case")
	w.run(`await fetch("/api/v1/session", { method: "DELETE" })`)
	w.fill("Name", "mine\r")
	w.see("You are no longer signed in")
	assert.NotRegexp(t, jargon, w.text())
}
