package gitstore

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"bothy.example/bothy/server/internal/storage/fence"
)

// firstSpare is where the first release kept the branch's spare file.
const firstSpare = "next-branch"

func (s *Store) branchPath() string { return filepath.Join(s.dir, filepath.FromSlash(Branch)) }

// MoveBranch points the branch at a commit that is in a pack, unless the lock has been passed over. The ref is not synced
// to disk: the journal is, and the next start moves the branch again.
func (s *Store) MoveBranch(commit ID, held *fence.Lock) error {
	file, err := os.OpenFile(held.Spare(), os.O_WRONLY|os.O_CREATE, fileMode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(commit.String() + "\n")
	err = errors.Join(err, file.Close(), held.Check())
	// Exchanging two files needs no new inode, so it is quick, and works on a full disk.
	if err == nil && exchange(held.Spare(), s.branchPath()) != nil {
		err = os.Rename(held.Spare(), s.branchPath())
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
