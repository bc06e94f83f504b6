package shell

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"bothy.example/bothy/internal/fsync"
)

const loginsFormat = 1

// Logins is what `bothy login` saved.
type Logins struct {
	Format int `json:"format"`
	// Current is the server of the last login.
	Current string `json:"current"`
	// Tokens are keyed by server, so that none is ever sent to another.
	Tokens map[string]string `json:"tokens"`
}

// userDir returns the program's folder below an XDG one, or "" for a user with no home.
func (s *Shell) userDir(variable, belowHome string) string {
	if dir := s.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "bothy")
	}
	if home := s.Getenv("HOME"); filepath.IsAbs(home) {
		return filepath.Join(home, belowHome, "bothy")
	}
	return ""
}

// LoginsPath returns where logins are saved, or "" for a user with no home.
func (s *Shell) LoginsPath() string {
	if dir := s.userDir("XDG_CONFIG_HOME", ".config"); dir != "" {
		return filepath.Join(dir, "logins.json")
	}
	return ""
}

// Logins reads the saved logins, of which there may be none.
func (s *Shell) Logins() (Logins, error) {
	logins := Logins{Format: loginsFormat}
	content, err := os.ReadFile(s.LoginsPath())
	if err == nil {
		err = json.Unmarshal(content, &logins)
	}
	switch {
	case logins.Format > loginsFormat:
		return Logins{}, Failf("%s was written by a newer bothy", s.LoginsPath()).WithHint("Upgrade bothy, or set BOTHY_URL and BOTHY_TOKEN.")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Logins{}, Failf("cannot read %s: %v", s.LoginsPath(), err).WithHint("Remove that file, and run bothy login again.")
	case logins.Tokens == nil:
		logins.Tokens = map[string]string{}
	}
	return logins, nil
}

// SaveLogins replaces the saved logins, in a file that only this user can read.
func (s *Shell) SaveLogins(logins Logins) error {
	if s.LoginsPath() == "" {
		return Failf("there is no home folder to save a login in").WithHint("Set HOME, or set BOTHY_URL and BOTHY_TOKEN instead.")
	}
	if err := writePrivate(s.LoginsPath(), logins); err != nil {
		return fmt.Errorf("save the login: %w", err)
	}
	return nil
}

func writePrivate(path string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return fsync.ReplaceFile(path, filepath.Dir(path), 0o600, bytes.NewReader(append(content, '\n')))
}
