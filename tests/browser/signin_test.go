package browser

import (
	"bufio"
	"io"
	"net/url"
	"regexp"
	"testing"

	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const (
	otters = "seven otters rowing"
	herons = "nine herons wading"
)

func invite(owner *harness.Client, project string) string {
	return harness.Decode[models.OneTimeLink](owner.Do("POST", "/projects/"+project+"/invitations", `{"role": "writer"}`).Want(201)).URL
}

func signInLink(admin *harness.Client, user string) string {
	return harness.Decode[models.OneTimeLink](admin.Do("POST", "/users/"+user+"/signin-links", nil).Want(201)).URL
}

func (b *tab) signOut() {
	b.t.Helper()
	b.click("Sign out")
	b.see("paste a token")
}

func TestAPersonWithOnlyASessionIsNeverLockedOut(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	admin.CreateUser("noor")
	admin.CreateProject("acme")
	admin.CreateProject("apex")
	b := openTab(t, server.URL)
	b.open(signInLink(admin, "noor"))
	b.see("You have no password yet")
	b.click("Sign out")
	b.fill("New password", otters+"\tanother one\r")
	b.see("The two passwords differ")
	b.screenshot("sign-out")
	b.fill("Repeat the password", otters)
	b.click("Save and sign out")

	// A new invitation takes her own name, or lets her sign in and come back.
	b.see("paste a token")
	b.open(invite(admin, "acme"))
	b.fill("Choose a user name", "noor\t"+herons+"\t"+herons+"\r")
	b.see("There is already a user")
	b.fill("Password", otters+"\t"+otters+"\r")
	b.see("No files yet", "acme")
	assert.NotContains(t, b.text(), "no password")
	b.signOut()
	b.open(invite(admin, "apex"))
	b.click("Sign in")
	b.fill("User name", "Noor\t"+otters+"\r")
	b.click("Join as noor")
	b.see("No files yet", "apex")
	b.signOut()

	b.open(signInLink(admin, "noor"))
	b.see("Forgot your password?")
	b.screenshot("reset")
	b.click("Choose a new one")
	b.fill("New password", herons+"\t"+herons+"\r")
	b.see("Your password is saved")
	b.signOut()
	b.fill("User name", "noor\t"+otters+"\r")
	b.see("The user name or the password is wrong")
	b.fill("Password", herons+"\r")
	b.see("Sign out")

	for _, elsewhere := range []string{"https://example.com/", "//example.com", `/\example.com`, "javascript:alert(1)", "blob:" + server.URL + "/x", server.URL + "@example.com"} {
		b.open("#/signin?next=" + url.QueryEscape(elsewhere))
		await[bool](b, "location.href === %s", server.URL+"/#/")
	}
}

func TestBothyLoginThroughTheProvider(t *testing.T) {
	provider, options := harness.OIDCProvider(t)
	server := harness.Start(t, options)
	admin := server.Admin()
	admin.CreateProject("acme")
	b := openTab(t, server.URL)
	b.see("Sign in with")
	b.screenshot("sign-in-provider")
	b.click("Sign in with")
	b.see("No account here is connected to")
	b.screenshot("provider-refused")
	b.open(invite(admin, "acme"))
	b.see("Join acme")
	b.screenshot("invitation-provider")
	b.click("Join with")
	b.see("No files yet", "jane.doe")
	b.signOut()

	box := harness.NewSandbox(t, server.As(""))
	login := box.Command("bothy", "login", "--browser")
	notes, err := login.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, login.Start())
	shown, err := bufio.NewReader(notes).ReadString('+')
	require.NoError(t, err, shown)
	b.open(regexp.MustCompile(`http\S+`).FindString(shown))
	b.click("Sign in with")
	b.fill("Code", regexp.MustCompile(`\w{4}-\w{4}-\w{4}`).FindString(shown))
	b.screenshot("login")
	b.click("Approve")
	b.see("go back to your terminal")
	_, _ = io.Copy(io.Discard, notes)
	require.NoError(t, login.Wait())
	assert.Contains(t, box.Run("bothy", "whoami"), "jane.doe at")

	b.open("#/")
	b.signOut()
	b.open(signInLink(admin, "admin"))
	b.click("admin")
	boss := &mockoidc.MockUser{Subject: "boss", Email: "boss@example.com"}
	provider.QueueUser(boss)
	b.click("Connect")
	b.see("Connected to boss@example.com")
	b.screenshot("account")
	b.signOut()
	provider.QueueUser(boss)
	b.click("Sign in with")
	b.see("Administrator")
}
