package state

import (
	"errors"
	"io"
	"os"
	"syscall"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

// openUnshared opens one of the state's files, and first replaces it with a copy if it has another hard link.
// After "cp -al", two checkouts would otherwise append to one state, and each would take the other's syncs for its own.
func openUnshared(tree *worktree.Tree, path string, flags int) (*os.File, error) {
	file, err := tree.OpenFile(path, flags)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && !hasOtherLinks(info) {
		return file, nil
	}
	defer file.Close()
	if err != nil {
		return nil, err
	}
	if err := replaceWithCopy(tree, path, file); err != nil {
		return nil, errors.Join(err, tree.Remove(draftFile))
	}
	return tree.OpenFile(path, flags)
}

func hasOtherLinks(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}

func replaceWithCopy(tree *worktree.Tree, path string, content io.Reader) error {
	draft, err := createDraft(tree)
	if err != nil {
		return err
	}
	_, err = io.Copy(draft, content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := tree.Overwrite(draftFile, path); err != nil {
		return err
	}
	return tree.Flush(pathrule.StateDir)
}

// createDraft never reuses the draft of a killed command, which another checkout may have a link to.
func createDraft(tree *worktree.Tree) (*os.File, error) {
	if err := tree.Remove(draftFile); err != nil {
		return nil, err
	}
	return tree.OpenFile(draftFile, os.O_RDWR|os.O_CREATE|os.O_EXCL)
}
