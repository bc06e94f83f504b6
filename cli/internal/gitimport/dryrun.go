package gitimport

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
)

// dryRunner asks the server which files of each step it would refuse. A dry run applies to the head, on which
// the earlier steps have not landed. So each request also repeats those earlier changes that affect the answer.
type dryRunner struct {
	repo    *bothy.Repo
	base    int64
	convert func(ctx context.Context, c change, base int64) (models.Change, error)
	atHead  map[string]bool

	// attributes holds the earlier steps' last change to each attributes file, and large their files in LFS.
	attributes, large map[string]models.Change
	// outdated holds the head's files that earlier steps replace or delete.
	outdated map[string]bool
}

func (im *importer) newDryRunner(head []models.TreeItem) *dryRunner {
	d := &dryRunner{
		repo: im.repo, base: im.Version, convert: im.convert,
		atHead: map[string]bool{}, attributes: map[string]models.Change{}, large: map[string]models.Change{}, outdated: map[string]bool{},
	}
	for _, file := range head {
		d.atHead[file.Path] = true
	}
	return d
}

// check returns the violations of the next step's changes, apart from those of the repository's totals.
func (d *dryRunner) check(ctx context.Context, changes []change) ([]models.Violation, error) {
	request := maps.Clone(d.attributes)
	if slices.ContainsFunc(changes, func(c change) bool { return path.Base(c.path) == attributesFile }) {
		maps.Copy(request, d.large)
	}
	for _, c := range changes {
		converted, err := d.convert(ctx, c, d.base)
		if err != nil {
			return nil, err
		}
		request[c.path] = converted
		d.remember(converted)
	}
	err := d.submit(ctx, request)
	// An outdated file may be the cause, as when a later file takes its name. There can be many, so they are sent only now.
	if len(d.outdated) > 0 && (bothy.HasCode(err, bothy.CodeContractViolation) || bothy.HasCode(err, bothy.CodeConflict)) {
		for filePath := range d.outdated {
			if _, sent := request[filePath]; !sent && !isShared(filePath) {
				request[filePath] = models.Change{Op: models.ChangeOpDelete, Path: filePath}
			}
		}
		err = d.submit(ctx, request)
	}
	return d.collect(ctx, request, err)
}

func (d *dryRunner) remember(c models.Change) {
	delete(d.large, c.Path)
	if c.LFS != nil {
		d.large[c.Path] = c
	}
	if path.Base(c.Path) == attributesFile {
		d.attributes[c.Path] = c
	}
	if d.atHead[c.Path] {
		d.outdated[c.Path] = true
	}
}

// collect gathers violations, starting with those in the request's first answer. One refusal need not
// list them all, so it sends the request again without the refused files until it learns nothing new.
func (d *dryRunner) collect(ctx context.Context, request map[string]models.Change, answer error) ([]models.Violation, error) {
	var found []models.Violation
	for {
		refusal, ok := errors.AsType[*bothy.Problem](answer)
		if !ok || refusal.Code != bothy.CodeContractViolation {
			return found, answer
		}
		sent := len(request)
		for _, violation := range refusal.Violations {
			if violation.Remedy == bothy.RemedyRaiseLimit {
				continue // The totals of a request that leaves out earlier steps mean nothing.
			}
			found = append(found, violation)
			if violation.Path != "" {
				maps.DeleteFunc(request, func(filePath string, c models.Change) bool {
					return c.Op == models.ChangeOpPut && pathrule.Within(filePath, violation.Path)
				})
			}
		}
		if len(request) == sent {
			return found, nil
		}
		answer = d.submit(ctx, request)
	}
}

func (d *dryRunner) submit(ctx context.Context, request map[string]models.Change) error {
	var deletions, puts []models.Change
	for _, filePath := range slices.Sorted(maps.Keys(request)) {
		if c := request[filePath]; c.Op == models.ChangeOpPut {
			puts = append(puts, c)
		} else if d.atHead[filePath] {
			deletions = append(deletions, c)
		}
	}
	if len(deletions)+len(puts) == 0 {
		return nil
	}
	_, err := d.repo.Submit(ctx, models.Submission{
		DryRun: true, Base: &d.base, OnStale: models.OnStaleReplay, AllowMassDelete: true, Changes: append(deletions, puts...),
	})
	return err
}
