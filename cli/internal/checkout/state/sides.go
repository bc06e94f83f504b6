package state

import (
	"crypto/sha256"
	"encoding/hex"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

// ConflictsDir holds a folder for each path in conflict, with the sides that are not in the working file.
const ConflictsDir = pathrule.StateDir + "/conflicts"

// The names of the files that are kept for a conflict.
const (
	MineSide   = "mine"
	TheirsSide = "theirs"
	BaseSide   = "base"
	CopySide   = "copy"
	EditedSide = "edited"
	MarkedSide = "marked"
)

const maxExtension = 16

// PathKey returns a short hash of a path, for use as a file name.
func PathKey(path string) string {
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:6])
}

// SidesDir is the folder that holds the sides of a file's conflict.
func SidesDir(file string) string { return ConflictsDir + "/" + PathKey(file) }

// SidePath is where one side of a file's conflict is saved. It keeps the extension, by which programs know how to open the file.
func SidePath(file, side string) string {
	if _, extension := pathset.SplitExtension(file); len(extension) <= maxExtension {
		side += extension
	}
	return SidesDir(file) + "/" + side
}

// SaveSide writes one side of a conflict and returns its path. A link is
// written as a plain file, since its target would mean something else in that folder.
func SaveSide(tree *worktree.Tree, file, side string, mode worktree.Mode, data []byte) (string, error) {
	saved := SidePath(file, side)
	if mode == worktree.Symlink {
		mode = worktree.Regular
	}
	if err := tree.Remove(saved); err != nil {
		return "", err
	}
	if err := tree.Create(saved, mode, data); err != nil {
		return "", err
	}
	if err := tree.Inherit(saved, file); err != nil || side != MineSide && side != CopySide {
		return saved, err
	}
	return saved, tree.Flush(saved)
}
