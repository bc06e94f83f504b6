package contract

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"

	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/sizedcache"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// maxPatterns bounds the work that one attributes file adds to every changed path.
const maxPatterns = 10_000

// AttributesCache holds parsed attributes files by content, for any number of repositories.
type AttributesCache = sizedcache.Cache[gitstore.ID, *filterRules]

// NewAttributesCache returns a cache that holds roughly the given number of bytes.
func NewAttributesCache(bytes int) *AttributesCache {
	return sizedcache.New[gitstore.ID, *filterRules](bytes)
}

// filterRules is what one attributes file says about the "filter" attribute.
type filterRules struct {
	managed  map[string]bool
	users    []byte
	patterns []filterPattern
}

type filterPattern struct {
	glob pathrule.Glob
	// extension is set for the usual "*.ext", in lower case, to rule most paths out at once.
	extension string
	lfs       bool
}

func parseRules(content []byte) *filterRules {
	rules := &filterRules{}
	rules.managed, rules.users = SplitManaged(content)
	for line := range bytes.Lines(bytes.TrimPrefix(rules.users, []byte(byteOrderMark))) {
		// Git, too, overlooks a line that it cannot read.
		parsed, err := gitattributes.ParseAttributesLine(string(line), nil, false)
		if err != nil {
			continue
		}
		for _, attribute := range parsed.Attributes {
			if attribute.Name() == "filter" {
				rules.patterns = append(rules.patterns, newFilterPattern(parsed.Name, bytes.HasPrefix(line, []byte(`"`)), attribute.Value() == "lfs"))
			}
		}
	}
	return rules
}

// newFilterPattern does not use go-git's own matcher, which knows neither
// "[[:space:]]", which git-lfs writes, nor quoting, and panics on a trailing slash.
func newFilterPattern(glob string, quoted, lfs bool) filterPattern {
	if unquoted, err := strconv.Unquote(`"` + glob + `"`); quoted && err == nil {
		glob = unquoted
	}
	pattern := filterPattern{glob: pathrule.NewGlob(glob), lfs: lfs}
	extension := path.Ext(glob)
	for letter := 'a'; letter <= 'z' && strings.Contains(extension, "["); letter++ {
		extension = strings.ReplaceAll(extension, anyCase(string(letter)), string(letter))
	}
	if !strings.ContainsAny(extension, `*?[]\`) {
		pattern.extension = strings.ToLower(extension)
	}
	return pattern
}

// decide applies the last pattern that matches. The path is relative to the folder of the attributes file.
func (r *filterRules) decide(below string) (lfs, decided bool) {
	extension := strings.ToLower(path.Ext(below))
	for _, pattern := range slices.Backward(r.patterns) {
		if pattern.extension != "" && pattern.extension != extension {
			continue
		}
		if pattern.glob.Match(below) {
			return pattern.lfs, true
		}
	}
	return false, false
}

// Attributes answers, for one tree, which paths stock Git would send to LFS.
type Attributes struct {
	objects *gitstore.Reader
	cache   *AttributesCache
	find    func(path string) (gitstore.File, error)
	folders map[string]*filterRules
}

// NewAttributes reads attributes files through find, each once.
func NewAttributes(objects *gitstore.Reader, cache *AttributesCache, find func(path string) (gitstore.File, error)) *Attributes {
	return &Attributes{objects: objects, cache: cache, find: find, folders: map[string]*filterRules{}}
}

// AttributesOf is NewAttributes for a stored tree.
func AttributesOf(objects *gitstore.Reader, cache *AttributesCache, tree gitstore.ID) *Attributes {
	return NewAttributes(objects, cache, func(path string) (gitstore.File, error) {
		entry, err := objects.Lookup(tree, path)
		return gitstore.File{Entry: entry}, err
	})
}

// Managed returns the paths in the managed block, the part of the top .gitattributes
// that the service writes. The caller must not change the map.
func (a *Attributes) Managed() (map[string]bool, error) {
	rules, err := a.rules("")
	if err != nil {
		return nil, err
	}
	return rules.managed, nil
}

// ByPattern reports whether the users' own lines send a path to LFS, and whether any of them matched it.
// It ignores the managed block. The attributes file in the nearest folder wins.
func (a *Attributes) ByPattern(filePath string) (lfs, decided bool, err error) {
	if pathrule.IsGitSettings(filePath) {
		return false, true, nil
	}
	for folder := filePath; folder != "" && !decided; {
		folder = FolderOf(folder)
		rules, err := a.rules(folder)
		if err != nil {
			return false, false, err
		}
		lfs, decided = rules.decide(strings.TrimPrefix(filePath[len(folder):], "/"))
	}
	return lfs, decided, nil
}

// InLFS reports whether a path is sent to LFS, by the users' lines or by the managed block.
func (a *Attributes) InLFS(filePath string) (bool, error) {
	lfs, decided, err := a.ByPattern(filePath)
	if err != nil || decided {
		return lfs, err
	}
	managed, err := a.Managed()
	return managed[filePath], err
}

func (a *Attributes) rules(folder string) (*filterRules, error) {
	if known, ok := a.folders[folder]; ok {
		return known, nil
	}
	file, err := a.find(path.Join(folder, AttributesFile))
	if err != nil {
		return nil, err
	}
	rules, cached := a.cache.Get(file.ID)
	switch {
	case !file.IsFile():
		rules = &filterRules{}
	case file.ID.IsZero():
		rules = parseRules(file.Content)
	case !cached:
		content, err := a.objects.Blob(file.ID)
		if err != nil {
			return nil, err
		}
		rules = parseRules(content)
		a.cache.Add(file.ID, rules, 3*len(content))
	}
	a.folders[folder] = rules
	return rules, nil
}

// FolderOf returns the folder of a path, "" for the top one.
func FolderOf(filePath string) string { return filePath[:max(strings.LastIndexByte(filePath, '/'), 0)] }
