package state

import (
	"crypto/sha256"
	"encoding/hex"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/internal/pathrule"
)

// ConflictsDir holds a folder for each path in conflict, with the sides that are not in the working file.
const ConflictsDir = pathrule.StateDir + "/conflicts"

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
