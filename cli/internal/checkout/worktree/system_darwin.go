package worktree

import "golang.org/x/sys/unix"

func renameExchange(oldDir int, oldName string, newDir int, newName string) error {
	return unix.RenameatxNp(oldDir, oldName, newDir, newName, unix.RENAME_SWAP)
}

func renameExclusive(oldDir int, oldName string, newDir int, newName string) error {
	return unix.RenameatxNp(oldDir, oldName, newDir, newName, unix.RENAME_EXCL)
}

// macOS has no way to tell.
func (t *Tree) writers(string) Writers { return UnknownWriters }
