// Package rename is the one rule, for the server and the CLI, that says which files were renamed.
//
// A wrong pair would send someone's edit to the wrong file, and a missed one only makes it a
// conflict. So files are paired only if no other pairing is possible.
package rename

import (
	"bytes"
	"errors"
	"slices"
	"strings"
)

// File is a file before or after a change.
type File struct {
	Path string
	// ID is equal for files with the same content. It is empty for a file that shows nothing
	// of where it came from: an empty one, or a link, whose target depends on its folder.
	ID   string
	Size int64
	// Read returns the content. It is nil for a file that is not to be compared as text.
	Read func() ([]byte, error)
}

// Folder lists the paths of the files that were directly in a folder before the change, and Open describes one of them.
// They show which text is only a template's.
type Folder struct {
	List func(dir string) ([]string, error)
	Open func(path string) (File, error)
}

// Move is one renamed file.
type Move struct{ From, To string }

// namesCompared is how many names at the end of a path can tell identical files apart.
const namesCompared = 3

// Pair returns the renames among removed and added files, sorted by From. It pairs
// identical files first, and then those whose text is similar.
func Pair(removed, added []File, folder Folder) ([]Move, error) {
	if len(removed) == 0 || len(added) == 0 {
		return nil, nil
	}
	var moves []Move
	for names := namesCompared; names >= 0; names-- {
		found := pairIdentical(removed, added, names)
		removed, added = without(removed, added, found)
		moves = append(moves, found...)
	}
	// Identical files that are left over are ambiguous, and their text cannot change that.
	if slices.ContainsFunc(removed, unlikeAll(added)) && slices.ContainsFunc(added, unlikeAll(removed)) {
		similar, err := findSimilar(removed, added, folder)
		if err != nil {
			return nil, err
		}
		moves = append(moves, pairSimilar(similar)...)
	}
	slices.SortFunc(moves, func(a, b Move) int { return strings.Compare(a.From, b.From) })
	return moves, nil
}

// Displaced finds the paths that now hold another file, because theirs has gone to another path, as in a
// swap. It maps each to that other path. before and after are the two sides of every changed path.
func Displaced(before, after []File, folder Folder) (map[string]string, error) {
	displaced := map[string]string{}
	if len(after) < 2 {
		return displaced, nil
	}
	similar, err := findSimilar(before, after, folder)
	if err != nil {
		return nil, err
	}
	present, byID := map[string]File{}, map[string][]string{}
	for _, file := range after {
		present[file.Path] = file
		if file.ID != "" {
			byID[file.ID] = append(byID[file.ID], file.Path)
		}
	}
	for _, file := range before {
		identical, alike := byID[file.ID], similar[file.Path]
		now, isPresent := present[file.Path]
		copies := slices.Concat(identical, alike)
		if !isPresent || len(copies) == 0 || slices.Contains(copies, file.Path) {
			continue
		}
		grew, err := onlyGrew(file, now)
		if err != nil {
			return nil, err
		}
		if !grew {
			displaced[file.Path] = copies[0]
		}
	}
	return displaced, nil
}

// onlyGrew reports whether a file was appended to. It is then the same file, however much was added and whatever else resembles it.
func onlyGrew(before, after File) (bool, error) {
	if !before.isText() || !after.isText() || after.Size <= before.Size || after.Size > maxReadBytes {
		return false, nil
	}
	old, oldErr := before.Read()
	now, nowErr := after.Read()
	return bytes.HasPrefix(now, old), errors.Join(oldErr, nowErr)
}

// pairIdentical pairs the files that are alone in having their content and the last names of their path.
func pairIdentical(removed, added []File, names int) []Move {
	type likeness struct{ id, ending string }
	group := func(files []File) map[likeness][]string {
		groups := map[likeness][]string{}
		for _, file := range files {
			if file.ID != "" {
				key := likeness{file.ID, lastNames(file.Path, names)}
				groups[key] = append(groups[key], file.Path)
			}
		}
		return groups
	}
	var moves []Move
	targets := group(added)
	for key, sources := range group(removed) {
		if len(sources) == 1 && len(targets[key]) == 1 {
			moves = append(moves, Move{From: sources[0], To: targets[key][0]})
		}
	}
	return moves
}

func lastNames(path string, names int) string {
	start := len(path)
	for ; names > 0 && start >= 0; names-- {
		start = strings.LastIndexByte(path[:start], '/')
	}
	return path[min(start+1, len(path)):]
}

// pairSimilar pairs the files that resemble only each other. Among several, the one that kept its name counts.
func pairSimilar(similar map[string][]string) []Move {
	claims := map[string]int{}
	for _, targets := range similar {
		for _, to := range targets {
			claims[to]++
		}
	}
	var moves []Move
	for from, targets := range similar {
		if len(targets) > 1 {
			targets = slices.DeleteFunc(targets, func(to string) bool { return lastNames(to, 1) != lastNames(from, 1) })
		}
		if len(targets) == 1 && claims[targets[0]] == 1 {
			moves = append(moves, Move{From: from, To: targets[0]})
		}
	}
	return moves
}

func without(removed, added []File, moves []Move) (otherRemoved, otherAdded []File) {
	if len(moves) == 0 {
		return removed, added
	}
	paired := map[string]bool{}
	for _, move := range moves {
		paired[move.From], paired[move.To] = true, true
	}
	isPaired := func(file File) bool { return paired[file.Path] }
	return slices.DeleteFunc(slices.Clone(removed), isPaired), slices.DeleteFunc(slices.Clone(added), isPaired)
}

// unlikeAll returns a test for a text file that is identical to none of the others.
func unlikeAll(others []File) func(File) bool {
	ids := make(map[string]bool, len(others))
	for _, other := range others {
		ids[other.ID] = true
	}
	return func(file File) bool { return file.isText() && !ids[file.ID] }
}

func (f File) isText() bool { return f.ID != "" && f.Read != nil }
