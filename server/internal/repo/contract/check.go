package contract

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/dustin/go-humanize"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// MaxViolations is the most violations that one refusal lists.
const MaxViolations = 1000

// Checker inspects commits against one contract.
type Checker struct {
	Contract Contract
	Objects  *gitstore.Reader
	Cache    *AttributesCache
	// Rollback says that the commit brings back earlier files, which may be text that had grown.
	Rollback bool
}

// Change is a file that a commit adds, alters or deletes.
type Change struct {
	gitstore.Difference
	// Blob describes the file afterwards.
	Blob gitstore.BlobInfo
	// ManagedOnly is set when only the service's own attribute lines changed.
	ManagedOnly bool
}

// Report is what one commit does.
type Report struct {
	Changes []Change
	// Trees are the folders that the commit adds or alters.
	Trees []gitstore.ID
	// Rechecked counts the files that were looked at again because an attributes file changed.
	Rechecked  int
	Usage      Usage
	Violations []models.Violation
	// Partial is set when a violation left part of the tree unseen. That part may be of any size.
	Partial bool
}

type inspection struct {
	Checker
	Report
	before, after gitstore.ID
	attributes    *Attributes
	// added holds the new names of each folder.
	added map[string][]string
	// written has the index in Changes of each file whose content is still to be checked. That waits
	// until removed is complete, which tells the files that only moved from the new ones.
	written []int
	removed map[gitstore.ID]bool
	// largestRemoved is the inline size of the largest file that the commit removes.
	largestRemoved int64
}

// Check inspects the change from one tree to another. usage holds the totals of the first tree. The cost
// is proportional to the change, unless it changes the attributes of a whole folder.
func (c Checker) Check(before, after gitstore.ID, usage Usage) (Report, error) {
	in := inspection{Checker: c, before: before, after: after, added: map[string][]string{}, removed: map[gitstore.ID]bool{}}
	in.attributes = AttributesOf(c.Objects, c.Cache, after)
	in.Usage = usage
	in.Trees = []gitstore.ID{after}
	spent, admitted := 0, false
	err := c.Objects.Diff(before, after, func(d gitstore.Difference) (err error) {
		spent += pathOverhead + len(d.Path)
		if spent > inspectionBudget && !admitted {
			admitted, err = in.checkBreadth(usage)
		}
		if spent > inspectionBudget && !admitted || len(in.Violations) > MaxViolations || err != nil {
			in.Partial = true
			return cmp.Or(err, fs.SkipAll)
		}
		if d.IsFolder() {
			return in.visitFolder(d)
		}
		return in.visitFile(d)
	})
	for _, i := range in.written {
		if err == nil {
			err = in.checkFile(in.Changes[i])
		}
	}
	if err == nil {
		err = in.checkNewNames()
	}
	if err == nil && !in.Partial {
		err = in.checkChangedAttributes()
		in.checkTotals(usage)
	}
	if errors.Is(err, gitstore.ErrTooLarge) {
		in.violate("max_inline_bytes", "", "Store large files in LFS, and spread huge folders over several.", "%v", err)
		in.Partial = true
		err = nil
	}
	return in.Report, err
}

func (in *inspection) violate(rule, path, fix, format string, args ...any) {
	in.Violations = append(in.Violations, models.Violation{Rule: rule, Path: path, Message: fmt.Sprintf(format, args...), Fix: fix})
}

// CheckPath returns the violation of a path that no repository may hold, if any.
func CheckPath(path string) []models.Violation {
	if err := pathrule.Check(path); err != nil {
		return []models.Violation{{Rule: "path", Path: path, Message: fmt.Sprintf("%.300q %v", path, err), Fix: "Rename it."}}
	}
	return nil
}

// checkName checks a path that is new, and reports whether it is valid, so that its content should be checked too.
func (in *inspection) checkName(d gitstore.Difference) bool {
	if d.Before.Exists() {
		return true
	}
	violations := CheckPath(d.Path)
	in.Violations = append(in.Violations, violations...)
	in.added[FolderOf(d.Path)] = append(in.added[FolderOf(d.Path)], d.Path)
	return violations == nil
}

func (in *inspection) visitFolder(d gitstore.Difference) error {
	if !d.After.Exists() {
		return nil
	}
	if !in.checkName(d) {
		in.Partial = true
		return fs.SkipDir
	}
	in.Trees = append(in.Trees, d.After.ID)
	tree, err := in.Objects.Tree(d.After.ID)
	if err == nil && tree.Len() == 0 {
		in.violate("path", d.Path, "Put a file in it, or remove it.", "%q is an empty folder", d.Path)
	}
	return err
}

func (in *inspection) visitFile(d gitstore.Difference) error {
	if d.After.Mode == gitstore.Submodule || d.Before.Mode == gitstore.Submodule {
		in.violate("submodule", d.Path, "Add its files themselves, or leave it out.", "%q is a submodule", d.Path)
		return nil
	}
	change := Change{Difference: d}
	if d.Before.Exists() {
		blob, err := in.Objects.Stat(d.Before.ID)
		if err != nil {
			return err
		}
		in.Usage.Count(blob, -1)
		if !d.After.Exists() && !blob.InLFS() {
			in.largestRemoved = max(in.largestRemoved, blob.Size)
		}
	}
	if d.After.Exists() {
		var err error
		change.Blob, err = in.Objects.Stat(d.After.ID)
		if err != nil {
			return err
		}
		in.Usage.Count(change.Blob, 1)
		if in.checkName(d) {
			in.written = append(in.written, len(in.Changes))
		}
	} else {
		in.removed[d.Before.ID] = true
	}
	in.Changes = append(in.Changes, change)
	return nil
}

// Count adds a file to the totals or, with a sign of -1, takes it out.
func (u *Usage) Count(blob gitstore.BlobInfo, sign int64) {
	u.Files += sign
	u.TreeBytes += sign * blob.Size
	u.LFSBytes += sign * blob.Pointer.Size
}

// checkTotals checks the limits on the whole repository. One that is over a limit
// already may still change, as long as it does not grow.
func (in *inspection) checkTotals(before Usage) {
	overLimit := func(rule, amount, limit string) {
		in.Violations = append(in.Violations, models.Violation{
			Rule: rule, Message: fmt.Sprintf("the repository would hold %s, and its limit is %s", amount, limit),
			Remedy: RemedyRaiseLimit, Fix: fmt.Sprintf("Delete what is not needed, or have an owner raise %s in the contract.", rule),
		})
	}
	if in.Usage.Files > max(in.Contract.MaxFiles, before.Files) {
		overLimit("max_files", fmt.Sprintf("%d files", in.Usage.Files), fmt.Sprint(in.Contract.MaxFiles))
	}
	if in.Usage.TreeBytes > max(in.Contract.MaxTreeBytes, before.TreeBytes) {
		overLimit("max_tree_bytes", size(in.Usage.TreeBytes)+" inline", size(in.Contract.MaxTreeBytes))
	}
	if in.Usage.LFSBytes > max(in.Contract.MaxLFSBytes, before.LFSBytes) && !in.Contract.TextOnly {
		overLimit("max_lfs_bytes", size(in.Usage.LFSBytes)+" in LFS", size(in.Contract.MaxLFSBytes))
	}
}

// CheckDeletes returns the violation of a write that deletes too many files, if any.
func (c Contract) CheckDeletes(deleted int) []models.Violation {
	if int64(deleted) <= c.MaxDeletes {
		return nil
	}
	return []models.Violation{{
		Rule:    "max_deletes",
		Message: fmt.Sprintf("this deletes %d files, and the limit for one write is %d", deleted, c.MaxDeletes),
		Fix:     "If you mean it, set `allow_mass_delete`.",
		Remedy:  RemedyAllowMassDelete,
	}}
}

func size(bytes int64) string { return humanize.Comma(bytes) + " bytes" }
