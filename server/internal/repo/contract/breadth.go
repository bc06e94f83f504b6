package contract

import (
	"io/fs"

	"bothy.example/bothy/server/internal/repo/gitstore"
)

const (
	// maxPathBytes bounds the paths that one commit adds or alters, all of which its version records.
	maxPathBytes = 64 << 20
	// freeInspection is how much memory an inspection may take before it is known to end,
	// and pathOverhead what it spends on a path besides its text.
	freeInspection, pathOverhead = 4 << 20, 400
)

// admitBreadth goes through the commit's paths and keeps none, since a few pushed
// trees that name each other can stand for billions.
func (in *inspection) admitBreadth(before Usage) (bool, error) {
	paths, pathBytes := 4*(before.Files+in.Contract.MaxFiles)+maxViolations, maxPathBytes
	err := in.Objects.Diff(in.before, in.after, func(d gitstore.Difference) error {
		if paths--; d.After.Exists() {
			pathBytes -= len(d.Path)
		}
		if paths < 0 || pathBytes < 0 {
			return fs.SkipAll
		}
		return nil
	})
	switch {
	case paths < 0:
		in.violate("max_files", "", "Put fewer files and folders in one repository.", "the commit changes far more paths than the limit of %d files", in.Contract.MaxFiles)
	case pathBytes < 0:
		in.violate("path", "", "Make it several commits, or use shorter names.", "the commit adds or alters more than %d MiB of paths", maxPathBytes>>20)
	}
	return paths >= 0 && pathBytes >= 0, err
}
