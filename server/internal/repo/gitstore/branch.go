package gitstore

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bothy.example/bothy/server/internal/storage/fence"
)

// firstSpare is where the first release kept the branch's spare file.
const firstSpare = "next-branch"

func (s *Store) branchPath() string { return filepath.Join(s.dir, filepath.FromSlash(Branch)) }

// MoveBranch points the branch at a commit that is in a pack, unless the lock has been passed over. The ref is not synced
// to disk: the journal is, and the next start moves the branch again.
func (s *Store) MoveBranch(commit ID, held *fence.Lock) error {
	spare, err := held.WriteSpare([]byte(commit.String()+"\n"), fileMode)
	// Exchanging two files needs no new inode, so it is quick, and works on a full disk.
	if err == nil && exchange(spare, s.branchPath()) != nil {
		err = os.Rename(spare, s.branchPath())
	}
	if err != nil {
		return held.Explain(err)
	}
	return nil
}

// ReadBranch returns the commit that the branch points at.
func (s *Store) ReadBranch() (ID, error) {
	content, err := os.ReadFile(s.branchPath())
	if err != nil {
		return ID{}, err
	}
	return ParseID(strings.TrimSpace(string(content)))
}

// ForgetEarlierBranch deletes the spare files, which name commits from before the branch's.
func (s *Store) ForgetEarlierBranch(held *fence.Lock) error {
	return errors.Join(held.RemoveSpares(), os.RemoveAll(filepath.Join(s.dir, firstSpare)))
}

// OmitsBranch reports whether a list of refs that Git wrote lacks the branch or HEAD, although the prefixes ask for it.
func OmitsBranch(list []byte, prefixes []string) bool {
	listed := map[string]bool{}
	for line := range packetLines(bytes.NewReader(list)) {
		fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == 0 || r == '\n' })
		if len(fields) > 1 && fields[0] != "unborn" {
			listed[fields[1]] = true
		}
	}
	return slices.ContainsFunc([]string{"HEAD", Branch}, func(name string) bool {
		return !listed[name] && (len(prefixes) == 0 || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }))
	})
}
