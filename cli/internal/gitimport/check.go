package gitimport

import (
	"context"
	"fmt"
	"strings"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/phrase"
)

const leaveOut = "Leave it out with --exclude PATH, or all such files with --skip-refused."

// rehearsal finds everything that would stop an import, before anything lands. The server judges each file, in dry runs.
// A dry run cannot carry a whole history, so the rehearsal itself tracks what builds up over many steps: names and totals.
type rehearsal struct {
	server   *dryRunner
	contract models.Contract
	files    map[string]models.Usage
	usage    models.Usage
	// names holds each file and folder, by its case-folded path.
	names map[string]*name

	commit     string
	violations []models.Violation
	reported   map[[2]string]bool
}

type name struct {
	spelling string
	folder   bool
	files    int
}

func rehearse(ctx context.Context, server *dryRunner, contract models.Contract, head []models.TreeItem, steps []step, progress func(done, total int)) ([]models.Violation, error) {
	r := rehearsal{server: server, contract: contract, files: map[string]models.Usage{}, names: map[string]*name{}, reported: map[[2]string]bool{}}
	for _, file := range head {
		r.add(file.Path, file.Size, file.LFS)
	}
	for i, step := range steps {
		if err := r.play(ctx, step); err != nil {
			return nil, err
		}
		progress(i+1, len(steps))
	}
	return r.violations, nil
}

func (r *rehearsal) play(ctx context.Context, s step) error {
	before := r.usage
	r.commit = s.commit
	var sendable []change
	for _, c := range s.changes {
		r.remove(c.path)
		if c.deletes() {
			sendable = append(sendable, c)
		} else if r.checkSendable(c) && r.checkNames(c.path) {
			r.add(c.path, c.blob.size, c.blob.upload != nil)
			sendable = append(sendable, c)
		}
	}
	refused, err := r.server.check(ctx, sendable)
	if err != nil {
		return err
	}
	for _, violation := range refused {
		r.remove(violation.Path)
		if violation.Remedy == bothy.RemedyTrackInLFS {
			r.violate(violation.Rule, violation.Path, "Leave out either with --exclude PATH.", `"%s" is binary or large, but .gitattributes keeps it out of LFS`, violation.Path)
		} else {
			r.violate(violation.Rule, violation.Path, leaveOut, "%s", violation.Message)
		}
	}
	for _, c := range sendable {
		if _, kept := r.files[c.path]; kept && !c.deletes() && c.blob.absent {
			r.remove(c.path)
			r.violate("pointer", c.path, "Run git lfs fetch --all in the source.", `"%s" is an LFS pointer whose content the source does not hold`, c.path)
		}
	}
	r.checkTotal("max_files", before.Files, r.usage.Files, r.contract.MaxFiles)
	r.checkTotal("max_tree_bytes", before.TreeBytes, r.usage.TreeBytes, r.contract.MaxTreeBytes)
	r.checkTotal("max_lfs_bytes", before.LFSBytes, r.usage.LFSBytes, r.contract.MaxLFSBytes)
	return nil
}

// violate reports each rule once for a path, in the first commit that breaks it.
func (r *rehearsal) violate(rule, path, fix, format string, args ...any) {
	if key := [2]string{rule, path}; !r.reported[key] {
		r.reported[key] = true
		message := fmt.Sprintf(format, args...) + " (commit " + r.commit[:10] + ")"
		r.violations = append(r.violations, models.Violation{Rule: rule, Path: path, Commit: r.commit, Message: message, Fix: fix})
	}
}

// checkSendable refuses the files that cannot be put into a submit at all, so that the server cannot be asked about them.
func (r *rehearsal) checkSendable(c change) bool {
	refuse := func(rule, why string) bool {
		r.violate(rule, c.path, leaveOut, `"%s" %s`, phrase.Line(c.path), why)
		return false
	}
	if err := pathrule.Check(c.path); err != nil {
		return refuse("path", err.Error())
	}
	switch {
	case c.blob == nil:
		return refuse("submodule", "is a submodule")
	case pathrule.IsGitSettings(c.path) && (c.blob.upload != nil || c.mode == modeSymlink):
		return refuse("mode", "must be an ordinary, short file of UTF-8 text")
	}
	return true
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
