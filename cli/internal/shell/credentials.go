package shell

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"bothy.example/bothy/gen/models"
)

// credentialFiles is the SDK's credential cache: a file for each server, token and repository.
type credentialFiles struct {
	dir, owner string
}

func (s *Shell) credentialsDir() string {
	if dir := s.userDir("XDG_CACHE_HOME", ".cache"); dir != "" {
		return filepath.Join(dir, "credentials-v1")
	}
	return ""
}

// ForgetCredentials removes every cached credential.
func (s *Shell) ForgetCredentials() error { return os.RemoveAll(s.credentialsDir()) }

func (c credentialFiles) path(repo string) string {
	sum := sha256.Sum256([]byte(c.owner + "\n" + repo))
	return filepath.Join(c.dir, hex.EncodeToString(sum[:16]))
}

func (c credentialFiles) Load(repo string) (location models.Location, ok bool) {
	content, err := os.ReadFile(c.path(repo))
	return location, err == nil && json.Unmarshal(content, &location) == nil
}

func (c credentialFiles) Store(repo string, location models.Location) {
	// Each agent run has a token of its own, so files would otherwise pile up.
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.Remove(filepath.Join(c.dir, entry.Name()))
		}
	}
	_ = writePrivate(c.path(repo), location) // If this fails, the next command fetches a new credential.
}
