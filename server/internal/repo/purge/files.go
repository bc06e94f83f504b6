package purge

import (
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/purgemark"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/journal"
)

// file is one file through all of its moves.
type file struct {
	born   int64
	paths  []string
	purged bool
}

// tenancy says which file has been at a path since a version.
type tenancy struct {
	since int64
	file  *file
}

// files follows every file of a repository, by its journal.
type files map[string][]tenancy

// at returns the file that a version has at a path, or that was last there.
func (all files) at(filePath string, version int64) *file {
	tenancies := all[filePath]
	if i := sort.Search(len(tenancies), func(i int) bool { return tenancies[i].since > version }); i > 0 {
		return tenancies[i-1].file
	}
	return nil
}

func (all files) isPurged(filePath string, version int64) bool {
	found := all.at(filePath, version)
	return found != nil && found.purged
}

// follow takes in a change of the next version, and returns the file that it is about.
func (all files) follow(change journal.Change, version int64) *file {
	found := all.at(change.Path, version)
	if found != nil && change.Op != journal.Add && change.Op != journal.Move {
		return found
	}
	found = all.at(change.From, version-1)
	if found == nil {
		found = &file{born: version}
	}
	found.paths = append(found.paths, change.Path)
	all[change.Path] = append(all[change.Path], tenancy{version, found})
	return found
}

// renamer gives each path that has a purged text a new one, the same in every version.
type renamer struct {
	texts   *texts
	renamed map[string]string
	// taken has the folded paths with the mark that files or folders have had.
	taken map[string]bool
}

// reserve keeps a path that exists, and the folders above it, from being given to another file.
func (r *renamer) reserve(existing string) {
	for ; strings.Contains(existing, purgemark.Mark); existing = path.Dir(existing) {
		r.taken[pathrule.Fold(existing)] = true
	}
}

func (r *renamer) pathOf(original string) (string, error) {
	if !r.texts.areIn(original) {
		return original, nil
	}
	if known, found := r.renamed[original]; found {
		return known, nil
	}
	folder, name := path.Split(original)
	folder, err := r.pathOf(strings.TrimSuffix(folder, "/"))
	if err != nil {
		return "", err
	}
	renamed := path.Join(folder, name)
	if masked := r.texts.masked(renamed); masked != renamed {
		renamed = masked
		extension := path.Ext(masked)
		for n := 2; r.taken[pathrule.Fold(renamed)]; n++ {
			renamed = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(masked, extension), n, extension)
		}
		r.taken[pathrule.Fold(renamed)] = true
	}
	if pathrule.Check(renamed) != nil || r.texts.areIn(renamed) {
		return "", cannotRename(renamed)
	}
	r.renamed[original] = renamed
	return renamed, nil
}

func cannotRename(renamed string) error {
	return problem.New(problem.InvalidRequest, "a path with a text to purge cannot become %.300q", renamed).WithHint("Nothing was changed. Purge that file as a whole.")
}

// withoutNames returns a message with the mark wherever it has one of some paths, or their last parts, as whole words.
func withoutNames(message string, paths []string) string {
	var names []string
	for _, each := range paths {
		if name := path.Base(each); each != "" && strings.Contains(message, name) {
			names = append(names, each, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) })
	for _, name := range names {
		message = withoutWord(message, name)
	}
	return message
}

func withoutWord(message, word string) string {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var done strings.Builder
	for {
		before, after, found := strings.Cut(message, word)
		done.WriteString(before)
		if !found {
			return done.String()
		}
		if inWord(utf8.DecodeLastRuneInString(done.String())) || inWord(utf8.DecodeRuneInString(after)) {
			done.WriteString(word)
		} else {
			done.WriteString(purgemark.Mark)
		}
		message = after
	}
}
