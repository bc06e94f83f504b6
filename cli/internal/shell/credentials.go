package shell

import (
	"os"

	"bothy.example/bothy/gen/models"
)

// credentialFiles is the SDK's credential cache: a memo for each server, token and repository.
type credentialFiles struct {
	memos Memos
	owner string
}

func (s *Shell) credentials() Memos { return s.Memos("credentials-v1") }

// ForgetCredentials removes every cached credential.
func (s *Shell) ForgetCredentials() error { return os.RemoveAll(s.credentials().dir) }

func (c credentialFiles) name(repo string) string { return c.owner + "\n" + repo }

// Load does not look for old memos, since every command calls it, and a credential says when it expires.
func (c credentialFiles) Load(repo string) (location models.Location, ok bool) {
	ok = c.memos.read(c.name(repo), &location)
	return location, ok
}

func (c credentialFiles) Store(repo string, location models.Location) {
	c.memos.Prune()                           // Each agent run has a token of its own, so files would otherwise pile up.
	_ = c.memos.Store(c.name(repo), location) // If this fails, the next command fetches a new credential.
}
