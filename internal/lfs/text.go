package lfs

import "fmt"

// MaxTextSize is how large a file may grow once it is stored as text. Moving it to LFS would end its merging for every other writer.
const MaxTextSize = 32 << 20

// MayBeRenamed reports whether a new text file of some size may be a removed one under another name, and so stays out of LFS too.
func MayBeRenamed(removedSize, size int64) bool { return size <= 4*removedSize }

// TextTooLarge words the refusal of a text file that would pass MaxTextSize.
func TextTooLarge(path string, size int64) (message, fix string) {
	return fmt.Sprintf("%q would have %d bytes, and shared text can grow to at most %d MiB", path, size, MaxTextSize>>20),
		"Continue in a new file. Or save the whole text under a new name, which puts it in LFS, where it does not merge."
}
