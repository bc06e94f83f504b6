package shell

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// memoLifetime is also how long the server recognises a write's key.
const memoLifetime = 24 * time.Hour

// Memos are small values that one command leaves for a later one, in the user's cache folder. They last for a day.
type Memos struct{ dir string }

// Memos returns those of one kind.
func (s *Shell) Memos(kind string) Memos {
	if dir := s.userDir("XDG_CACHE_HOME", ".cache"); dir != "" {
		return Memos{filepath.Join(dir, kind)}
	}
	return Memos{}
}

// path hashes the name, which may hold a token.
func (m Memos) path(name string) string {
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(m.dir, hex.EncodeToString(sum[:16]))
}

// Prune drops the memos that have expired, and reports whether any is left.
func (m Memos) Prune() (found bool) {
	entries, _ := os.ReadDir(m.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > memoLifetime {
			_ = os.Remove(filepath.Join(m.dir, entry.Name())) // The next command tries again.
		} else {
			found = true
		}
	}
	return found
}

// Load reads a memo into value, and reports whether there is one.
func (m Memos) Load(name string, value any) bool { return m.Prune() && m.read(name, value) }

func (m Memos) read(name string, value any) bool {
	content, err := os.ReadFile(m.path(name))
	return err == nil && json.Unmarshal(content, value) == nil
}

// Take is Load, and removes the memo. If several commands try at once, only one gets it.
func (m Memos) Take(name string, value any) bool {
	return m.Load(name, value) && os.Remove(m.path(name)) == nil
}

// Store saves a memo.
func (m Memos) Store(name string, value any) error {
	if m.dir == "" {
		return errors.New("there is no cache folder, because HOME is not set")
	}
	return writePrivate(m.path(name), value)
}
