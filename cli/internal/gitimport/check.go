package gitimport

import (
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
)

const leaveOut = "Leave it out with --exclude PATH, or all such files with --skip-refused."

// rehearsal plays steps on a picture of the repository, to find all that its contract would refuse.
type rehearsal struct {
	source   *source
	contract models.Contract
	files    map[string]models.Usage
	usage    models.Usage
	// names holds each file and folder, by its folded path.
	names   map[string]*name
	filters filters

	commit     string
	violations []models.Violation
	reported   map[[2]string]bool
}

type name struct {
	spelling string
	folder   bool
	files    int
}

func rehearse(source *source, contract models.Contract, head []models.TreeItem, done, steps []step) ([]models.Violation, error) {
	r := rehearsal{source: source, contract: contract, files: map[string]models.Usage{}, names: map[string]*name{}, filters: filters{}, reported: map[[2]string]bool{}}
	for _, file := range head {
		r.add(file.Path, file.Size, file.LFS)
	}
	for _, step := range done {
		if err := r.readFilters(step); err != nil {
			return nil, err
		}
	}
	for _, step := range steps {
		if err := r.readFilters(step); err != nil {
			return nil, err
		}
		before := r.usage
		r.commit = step.commit
		for _, change := range step.changes {
			r.remove(change.path)
			if change.deletes() {
				continue
			}
			if ok, err := r.checkFile(change); err != nil {
				return nil, err
			} else if ok && r.checkNames(change.path) {
				r.add(change.path, change.blob.size, change.blob.upload != nil)
			}
		}
		r.checkAttributes(step.changes)
		r.checkTotal("max_files", before.Files, r.usage.Files, contract.MaxFiles)
		r.checkTotal("max_tree_bytes", before.TreeBytes, r.usage.TreeBytes, contract.MaxTreeBytes)
		r.checkTotal("max_lfs_bytes", before.LFSBytes, r.usage.LFSBytes, contract.MaxLFSBytes)
	}
	return r.violations, nil
}

// violate reports each rule once for a path, in the first commit that breaks it.
func (r *rehearsal) violate(rule, path, fix, format string, args ...any) {
	if key := [2]string{rule, path}; !r.reported[key] {
		r.reported[key] = true
		message := fmt.Sprintf(format, args...) + " (commit " + r.commit[:10] + ")"
		r.violations = append(r.violations, models.Violation{Rule: rule, Path: path, Commit: r.commit, Message: message, Fix: fix})
	}
}

func (r *rehearsal) checkFile(c change) (ok bool, err error) {
	refuse := func(rule, fix, why string) (bool, error) {
		r.violate(rule, c.path, fix, `"%s" %s`, shell.Line(c.path), why)
		return false, nil
	}
	if err := pathrule.Check(c.path); err != nil {
		return refuse("path", leaveOut, err.Error())
	}
	switch {
	case c.blob == nil:
		return refuse("submodule", leaveOut, "is a submodule")
	case isSettings(c.path) && (c.blob.upload != nil || c.mode == filemode.Symlink):
		return refuse("mode", leaveOut, "must be an ordinary, short file of UTF-8 text")
	case c.mode == filemode.Symlink && c.blob.upload != nil:
		return refuse("link", leaveOut, "is a link whose target is no path")
	case c.mode == filemode.Symlink:
		target, err := r.source.read(plumbing.BlobObject, c.id)
		if err != nil {
			return false, err
		}
		if err := pathrule.CheckLink(c.path, string(target)); err != nil {
			return refuse("link", leaveOut, err.Error())
		}
	case c.blob.damagedPointer:
		return refuse("pointer", leaveOut, "is a damaged LFS pointer")
	case c.blob.upload == nil:
	case r.contract.TextOnly:
		return refuse("text_only", leaveOut, "is binary or large, and a knowledge repository holds only text pages")
	case c.blob.size > r.contract.MaxFileBytes:
		return refuse("max_file_bytes", leaveOut, fmt.Sprintf("has %d bytes, and the limit is %d", c.blob.size, r.contract.MaxFileBytes))
	case c.blob.absent:
		return refuse("pointer", "Run git lfs fetch --all in the source.", "is an LFS pointer whose content the source does not hold")
	}
	return true, nil
}

func (r *rehearsal) checkNames(path string) bool {
	for _, prefix := range prefixes(path) {
		switch taken := r.names[pathrule.Fold(prefix)]; {
		case taken == nil:
		case taken.spelling != prefix:
			r.violate("name_collision", prefix, leaveOut, `"%s" differs from "%s" only in letter case or Unicode form`, prefix, taken.spelling)
			return false
		case taken.folder != (prefix != path):
			r.violate("path", prefix, leaveOut, `"%s" would be both a file and a folder`, prefix)
			return false
		}
	}
	return true
}

func (r *rehearsal) checkTotal(rule string, before, after, limit int64) {
	if after > max(before, limit) {
		r.violate(rule, "", "Have an owner raise it with bothy contract set, or leave folders out with --exclude.", "the repository would reach %d, and its %s is %d", after, rule, limit)
	}
}

func (r *rehearsal) add(path string, size int64, inLFS bool) {
	usage := models.Usage{Files: 1, TreeBytes: size}
	if inLFS {
		pointer := lfs.Pointer{OID: strings.Repeat("0", 64), Size: size}
		usage.TreeBytes = int64(len(pointer.Bytes()))
		usage.LFSBytes = size
	}
	r.files[path] = usage
	r.count(path, usage, 1)
}

func (r *rehearsal) remove(path string) {
	if usage, ok := r.files[path]; ok {
		delete(r.files, path)
		r.count(path, usage, -1)
	}
}

func (r *rehearsal) count(path string, usage models.Usage, sign int64) {
	r.usage.Files += sign
	r.usage.TreeBytes += sign * usage.TreeBytes
	r.usage.LFSBytes += sign * usage.LFSBytes
	for _, prefix := range prefixes(path) {
		folded := pathrule.Fold(prefix)
		if r.names[folded] == nil {
			r.names[folded] = &name{spelling: prefix, folder: prefix != path}
		}
		r.names[folded].files += int(sign)
		if r.names[folded].files == 0 {
			delete(r.names, folded)
		}
	}
}

// prefixes returns the folders above a path, outermost first, and then the path.
func prefixes(path string) []string {
	var all []string
	for i := range len(path) {
		if path[i] == '/' {
			all = append(all, path[:i])
		}
	}
	return append(all, path)
}
