package contract

import (
	"io/fs"

	"bothy.example/bothy/server/internal/repo/gitstore"
)

const (
	// maxPathBytes bounds the total length of the paths that one commit adds or alters, since its version records them all.
	maxPathBytes = 64 << 20
	// inspectionBudget is how much memory an inspection may use before checkBreadth must confirm that the commit has a
	// bounded number of paths. pathOverhead is the memory that one path takes besides its text.
	inspectionBudget, pathOverhead = 4 << 20, 400
)

// checkBreadth reports whether the commit changes few enough paths to be inspected. It only counts them,
// because a few pushed trees that refer to each other can expand to billions of paths.
func (in *inspection) checkBreadth(before Usage) (bool, error) {
	paths, pathBytes := 4*(before.Files+in.Contract.MaxFiles)+MaxViolations, maxPathBytes
	err := in.Objects.Diff(in.before, in.after, func(d gitstore.Difference) error {
		paths--
		if d.After.Exists() {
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
