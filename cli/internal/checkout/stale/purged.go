package stale

import (
	"bytes"
	"path"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/purgemark"
)

// minLineBytes keeps braces, rules and the like from making two files look alike.
const minLineBytes = 4

// Purged is what a checkout can tell of a purge, by comparing its bases with the heads. It must never be stored.
type Purged struct {
	texts map[string]bool
	sums  map[worktree.Sum]bool
	// binaryNames has the last names of the removed files that cannot be compared.
	binaryNames map[string]bool
	// lines has, for each line of a removed text file, the indexes into sizes of the files that have it.
	lines map[string][]int
	sizes []int
}

// NewPurged returns a Purged that knows of nothing.
func NewPurged() *Purged {
	return &Purged{texts: map[string]bool{}, sums: map[worktree.Sum]bool{}, binaryNames: map[string]bool{}, lines: map[string][]int{}}
}

// AddEdited takes in a file that may have had texts replaced.
func (p *Purged) AddEdited(before, after []byte) {
	for _, text := range purgemark.Replaced(before, after) {
		p.texts[text] = true
	}
}

// AddRemoved takes in a file that the purge has removed. data is its content, unless it is a large file.
func (p *Purged) AddRemoved(filePath string, content worktree.Content, data []byte) {
	if content.Size > 0 {
		p.sums[content.Sum] = true
	}
	if content.Pointer || lfs.IsBinary(data) {
		p.binaryNames[path.Base(filePath)] = true
		return
	}
	size := 0
	for line := range distinctLines(data) {
		p.lines[line] = append(p.lines[line], len(p.sizes))
		size += len(line)
	}
	p.sizes = append(p.sizes, size)
}

// IsIn reports whether an unsent file has purged content that its base lacks. A text is nil if the file is too large to compare.
func (p *Purged) IsIn(filePath string, base worktree.Content, baseText []byte, save Save) bool {
	if !base.Exists() && (p.sums[save.Sum] || p.binaryNames[path.Base(filePath)]) {
		return true
	}
	for text := range p.texts {
		if !base.Exists() && strings.Contains(filePath, text) || bytes.Count(save.Text, []byte(text)) > bytes.Count(baseText, []byte(text)) {
			return true
		}
	}
	known, shared := distinctLines(baseText), map[int]int{}
	for line := range distinctLines(save.Text) {
		if known[line] {
			continue
		}
		for _, file := range p.lines[line] {
			shared[file] += len(line)
			if 2*shared[file] > p.sizes[file] {
				return true
			}
		}
	}
	return false
}

func distinctLines(text []byte) map[string]bool {
	lines := map[string]bool{}
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) >= minLineBytes {
			lines[string(line)] = true
		}
	}
	return lines
}
