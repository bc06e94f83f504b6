package read

import (
	"slices"
	"strings"

	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/problem"
)

// Selection says which files to search.
type Selection struct {
	// Paths are files and folders. With none, everything is searched.
	Paths []string
	// Globs are patterns as in .gitignore, in any letter case. The last one that
	// matches a file or a folder above it decides, and one that starts with "!" leaves out.
	Globs []string
}

// selected returns a selection's files, sorted by path.
func (r *Reader) selected(s Selection) (files []listedFile, err error) {
	admits, err := s.filter()
	if err != nil {
		return nil, err
	}
	if len(s.Paths) == 0 {
		s.Paths = []string{""}
	}
	for _, scope := range slices.Compact(slices.Sorted(slices.Values(s.Paths))) {
		within, err := r.listing(r.resolve(scope))
		if err != nil {
			return nil, err
		}
		files = append(files, slices.DeleteFunc(within, func(file listedFile) bool { return !admits(file.path) })...)
	}
	slices.SortFunc(files, func(a, b listedFile) int { return strings.Compare(a.path, b.path) })
	return slices.CompactFunc(files, func(a, b listedFile) bool { return a.path == b.path }), nil
}

func (s Selection) filter() (admits func(path string) bool, _ error) {
	globs := make([]pathrule.Glob, len(s.Globs))
	otherwise := true
	for i, typed := range s.Globs {
		pattern, excludes := strings.CutPrefix(typed, "!")
		if inside, isText := strings.CutPrefix(pattern, pathrule.ParsedDir+"/"); isText && !excludes {
			pattern = "/" + strings.TrimSuffix(inside, ".txt")
		}
		globs[i] = pathrule.NewSearchGlob(pathrule.Fold(strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")))
		if !globs[i].Valid() {
			return nil, problem.New(problem.InvalidRequest, "%q is not a valid pattern", typed).WithHint(`Write one such as "*.pdf", "reports/**" or "!*.csv".`)
		}
		otherwise = otherwise && excludes
	}
	return func(path string) bool {
		for i, glob := range slices.Backward(globs) {
			for part := pathrule.Fold(path); part != ""; part = part[:max(strings.LastIndexByte(part, '/'), 0)] {
				if glob.Match(part) {
					return !strings.HasPrefix(s.Globs[i], "!")
				}
			}
		}
		return otherwise
	}, nil
}
