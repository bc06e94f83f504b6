// Package gitimport brings a Git repository's first-parent history into a Bothy
// repository, one version for each commit, through the public API.
package gitimport

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

// Options say what to import.
type Options struct {
	Dir string
	// Ref is a branch, a tag or a commit id.
	Ref string
	// Exclude names files and folders to leave out of every commit.
	Exclude     []string
	SkipRefused bool
	DryRun      bool
}

// Result says what an import did or, in a dry run, would do.
type Result struct {
	// Commits is the length of the source's line. Some may change nothing.
	Commits int `json:"commits"`
	// Imported counts new versions, and Already those that an earlier import made.
	Imported   int                `json:"imported"`
	Already    int                `json:"already_imported"`
	LargeFiles int                `json:"large_files"`
	LargeBytes int64              `json:"large_bytes"`
	Skipped    []models.Violation `json:"skipped"`
	Version    int64              `json:"version"`
	DryRun     bool               `json:"dry_run"`
	// Shallow says that the source lacks the commits before the first one of its line.
	Shallow bool `json:"shallow,omitempty"`
}

type importer struct {
	sh     *shell.Shell
	repo   *bothy.Repo
	source *source
	Result
}

// Run checks the whole history first. Then it lands the commits that an earlier import has not landed.
func Run(ctx context.Context, sh *shell.Shell, repo *bothy.Repo, options Options) (Result, error) {
	source, err := openSource(ctx, options.Dir)
	if err != nil {
		return Result{}, err
	}
	defer source.objects.close()
	im := importer{sh: sh, repo: repo, source: source, Result: Result{DryRun: options.DryRun, Skipped: []models.Violation{}}}
	steps, err := im.prepare(ctx, options)
	if err != nil {
		return im.Result, err
	}
	uploads := im.uploadsOf(steps)
	if options.DryRun {
		im.Imported = len(steps)
		return im.Result, nil
	}
	progress := sh.Progress("Uploading")
	err = repo.Upload(ctx, uploads, progress.Bytes)
	progress.Done()
	if err == nil {
		err = im.land(ctx, steps)
	}
	return im.Result, err
}

// prepare returns the steps that are left, once nothing stands in their way.
func (im *importer) prepare(ctx context.Context, options Options) ([]step, error) {
	commits, err := im.source.firstParents(ctx, options.Ref)
	if err != nil {
		return nil, err
	}
	contract, err := im.repo.Contract(ctx)
	if err != nil {
		return nil, err
	}
	history, err := im.history(ctx, models.ListHistoryParams{})
	if err != nil {
		return nil, err
	}
	im.Commits, im.Shallow = len(commits), commits[0].hasParent
	im.Version = history[len(history)-1].Version
	head, err := bothy.Collect(im.repo.Tree(ctx, models.ListTreeParams{Version: &im.Version, Recursive: new(true)}))
	if err != nil {
		return nil, err
	}
	progress := im.sh.Progress("Checking commits")
	defer progress.Done()
	planner := planner{source: im.source, inlineLimit: contract.MaxInlineBytes, exclude: map[string]bool{}, blobs: map[objectID]*blob{}}
	for _, path := range options.Exclude {
		planner.exclude[path] = true
	}
	for {
		steps, err := planner.plan(ctx, commits, progress.Steps)
		if err != nil {
			return nil, err
		}
		done, made, others := landed(steps, history)
		violations, err := rehearse(ctx, im.newDryRunner(head), contract, head, steps[done:], progress.Steps)
		if err != nil {
			return nil, err
		}
		if len(violations) == 0 {
			im.Already = made
			steps = withoutIdleDeletions(steps[done:], head)
			return steps, others.conflicts(steps)
		}
		skipped, excluded := len(im.Skipped), maps.Clone(planner.exclude)
		for _, violation := range violations {
			// Leaving a file out does not help if the repository holds it already.
			if options.SkipRefused && violation.Path != "" && !excluded[violation.Path] {
				im.Skipped = append(im.Skipped, violation)
				planner.exclude[violation.Path] = true
			}
		}
		if len(im.Skipped) == skipped {
			return nil, &bothy.Problem{Problem: models.Problem{
				Code: bothy.CodeContractViolation, Violations: violations, Hint: violations[0].Fix,
				Detail: fmt.Sprintf("nothing was imported: the contract of %s would be broken in %s", im.repo, phrase.Count(len(violations), "place")),
			}}
		}
	}
}

// history returns versions oldest first.
func (im *importer) history(ctx context.Context, params models.ListHistoryParams) ([]models.HistoryItem, error) {
	params.Limit = new(1000)
	items, err := bothy.Collect(im.repo.History(ctx, params))
	if err == nil && len(items) == 0 {
		err = fmt.Errorf("the server lists no versions of %s", im.repo)
	}
	slices.Reverse(items)
	return items, err
}

func (im *importer) uploadsOf(steps []step) []bothy.Upload {
	var uploads []bothy.Upload
	seen := map[*blob]bool{}
	for _, step := range steps {
		for _, change := range step.changes {
			if change.blob != nil && change.blob.upload != nil && !seen[change.blob] {
				seen[change.blob] = true
				uploads = append(uploads, *change.blob.upload)
				im.LargeFiles++
				im.LargeBytes = im.LargeBytes + change.blob.size
			}
		}
	}
	return uploads
}

func (im *importer) land(ctx context.Context, steps []step) error {
	progress := im.sh.Progress("Importing commits")
	defer progress.Done()
	for i, step := range steps {
		if err := im.landStep(ctx, step, steps[i+1:]); err != nil {
			failure := shell.Explain(err)
			failure.Detail = fmt.Sprintf("the import stopped at commit %s, after %s: %s", step.commit[:10], phrase.Count(im.Imported, "new version"), failure.Detail)
			failure.Hint = strings.TrimSpace(failure.Hint + " Another import carries on from that commit.")
			return failure
		}
		progress.Steps(i+1, len(steps))
	}
	return nil
}

func (im *importer) landStep(ctx context.Context, step step, later []step) error {
	base := im.Version
	submission, err := im.submission(ctx, step, base)
	if err != nil {
		return err
	}
	result, err := im.repo.Submit(ctx, submission)
	if err != nil {
		return err
	}
	lastOfOthers := result.Version
	im.Version = result.Version
	if result.Changed {
		im.Imported++
		lastOfOthers--
	}
	if lastOfOthers <= base {
		return nil
	}
	// Others wrote in between. The next step's base includes their work, so the server would not report a conflict with it.
	between, err := im.history(ctx, models.ListHistoryParams{SinceVersion: &base, Version: &lastOfOthers})
	if err != nil {
		return err
	}
	others := theirs{}
	for _, item := range between {
		others.add(item)
	}
	return others.conflicts(later)
}
