package gitimport

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"
)

const attributesFile = ".gitattributes"

// filters holds what the source's attributes files say about "filter", by their folder,
// which is "" or ends in a slash. A file that they give another filter cannot be in LFS.
type filters map[string][]filterRule

type filterRule struct {
	glob string
	lfs  bool
}

func (f filters) set(file string, content []byte) {
	var rules []filterRule
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
		parsed, _ := gitattributes.ParseAttributesLine(line, nil, false) // Git, too, overlooks a line that it cannot read.
		glob, anchored := strings.CutPrefix(strings.ReplaceAll(parsed.Name, "[:space:]", " "), "/")
		if !anchored && !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		for _, attribute := range parsed.Attributes {
			if attribute.Name() == "filter" {
				rules = append(rules, filterRule{glob: glob, lfs: attribute.Value() == "lfs"})
			}
		}
	}
	folder, _ := path.Split(file)
	f[folder] = rules
}

// exempting returns the attributes file that keeps a path out of LFS, or "".
func (f filters) exempting(filePath string) string {
	for folder := filePath; folder != ""; {
		folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		for _, rule := range slices.Backward(f[folder]) {
			if matched, _ := doublestar.Match(rule.glob, filePath[len(folder):]); matched && rule.lfs {
				return ""
			} else if matched {
				return folder + attributesFile
			}
		}
	}
	return ""
}

// checkAttributes looks at the files in LFS that a step changes, or at all of them if it changes attributes.
func (r *rehearsal) checkAttributes(changes []change) {
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.path)
		if path.Base(change.path) == attributesFile {
			paths = slices.Sorted(maps.Keys(r.files))
			break
		}
	}
	for _, filePath := range paths {
		if r.files[filePath].LFSBytes == 0 {
			continue
		}
		if exempting := r.filters.exempting(filePath); exempting != "" {
			r.violate("attributes", filePath, "Leave out either with --exclude PATH.", `"%s" is binary or large, but %s keeps it out of LFS`, filePath, exempting)
		}
	}
}

func (r *rehearsal) readFilters(s step) (err error) {
	for _, change := range s.changes {
		if path.Base(change.path) != attributesFile {
			continue
		}
		var content []byte
		if change.blob != nil && change.blob.upload == nil {
			content, err = r.source.read(plumbing.BlobObject, change.id)
			if err != nil {
				return err
			}
		}
		r.filters.set(change.path, content)
	}
	return nil
}
