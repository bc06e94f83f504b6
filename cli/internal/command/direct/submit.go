package direct

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/internal/phrase"
)

// options are the flags that these commands share.
type options struct {
	message             string
	base                *int64
	reads, mine, theirs []string
}

func addFlags(command *cobra.Command) *options {
	o := &options{}
	command.Flags().StringVarP(&o.message, "message", "m", "", "say what and why, for the history")
	shell.VersionFlag(command, &o.base, "base", "the `VERSION` at which you read the file; what others changed since is merged in")
	command.Flags().StringArrayVar(&o.reads, "reads", nil, "fail with status 3 if someone has changed this `PATH` since --base (repeatable)")
	return o
}

// withChoices adds the flags of the commands that can change an Office file.
func (o *options) withChoices(command *cobra.Command) *options {
	command.Flags().StringArrayVar(&o.mine, "mine", nil, "after a conflict in an Office file, keep your side at the place with this `ID`")
	command.Flags().StringArrayVar(&o.theirs, "theirs", nil, "take their side at the place with this `ID`")
	return o
}

func (o *options) submit(ctx context.Context, sh *shell.Shell, target shell.Target, path, verb string, change models.Change) error {
	submission, err := o.submission(ctx, target, path, verb, change)
	if err != nil {
		return err
	}
	return land(sh, target, write{
		submission: submission,
		send: func(key string) (models.WriteResult, error) {
			return target.Repo.Submit(ctx, submission, bothy.WithKey(key))
		},
	})
}

// submission completes a change with the path and the flags.
func (o *options) submission(ctx context.Context, target shell.Target, path, verb string, change models.Change) (_ models.Submission, err error) {
	if change.Path, err = target.File(path); err != nil {
		return models.Submission{}, err
	}
	if len(o.mine)+len(o.theirs) > 0 && !office.KindOf(change.Path).Merges() {
		return models.Submission{}, shell.Usagef("only a workbook or a Word file takes --mine and --theirs")
	}
	change.Choices = models.Choices{}
	for side, ids := range map[string][]string{"mine": o.mine, "theirs": o.theirs} {
		for _, id := range ids {
			if change.Choices[id] != "" && change.Choices[id] != side {
				return models.Submission{}, shell.Usagef("the place %q is given to both --mine and --theirs", id)
			}
			change.Choices[id] = side
		}
	}
	reads, err := o.checkedReads(ctx, target, change)
	return models.Submission{
		Base: o.base, OnStale: models.OnStaleReplay, Message: cmp.Or(o.message, verb+" "+change.Path), Reads: reads, Changes: []models.Change{change},
	}, err
}

// checkedReads refuses a path that would guard nothing, because it is most likely a typo.
func (o *options) checkedReads(ctx context.Context, target shell.Target, change models.Change) ([]string, error) {
	switch {
	case len(o.reads) > 0 && o.base == nil:
		return nil, shell.Usagef("--reads needs --base").WithHint("Pass the version at which you read those paths. " + whereVersion)
	case slices.Contains(o.reads, ""):
		return nil, shell.Usagef("a path is empty").WithHint("Write . for this folder.")
	}
	reads, err := target.Paths(o.reads)
	if err != nil {
		return nil, err
	}
	for i, path := range reads {
		if path == "" || path == change.Path || path == change.To {
			continue
		}
		if reads[i], err = spelling(ctx, target.Repo, path, o.base); bothy.HasCode(err, bothy.CodeNotFound) {
			// If someone has added it since, the server reports that as a conflict.
			reads[i], err = spelling(ctx, target.Repo, path, nil)
		}
		if problem, ok := errors.AsType[*bothy.Problem](err); ok && problem.Code == bothy.CodeNotFound && problem.Missing == "" {
			return nil, shell.Explain(err).WithHint("Nothing was changed. Check the name in --reads. To rely on a file's absence, name a folder above it.")
		} else if err != nil {
			return nil, err
		}
	}
	return reads, nil
}

// spelling returns a path as a version has it. A read finds a name that is typed in another normal form, but reads must have the exact one.
func spelling(ctx context.Context, repo *bothy.Repo, path string, version *int64) (string, error) {
	for item, err := range repo.Tree(ctx, models.ListTreeParams{Path: &path, Version: version, Limit: new(1)}) {
		names := strings.Split(item.Path, "/")
		return strings.Join(names[:min(len(names), strings.Count(path, "/")+1)], "/"), err
	}
	return path, nil
}

const whereVersion = "bothy cat PATH --json gives it with the file, and bothy log -n 1 shows the latest."

func explain(err error) error {
	problem, ok := errors.AsType[*bothy.Problem](err)
	if !ok || len(problem.Conflicts) == 0 {
		return err
	}
	failure, hint := shell.Explain(err), "Read the file again, and redo your change."
	switch conflict := problem.Conflicts[0]; {
	case conflict.Reason == "read_changed":
		hint = "Read those paths again, redo your change, and pass their new version as --base."
	case conflict.Reason == "no_base":
		failure.Lines = []string{conflict.Path + " has content that you may not have seen"}
		hint = "To replace it, read it and pass its version as --base. bothy cat PATH --json gives that, and so does bothy cat --cells."
	case conflict.Reason == "missing":
		hint = "Check the name. If someone has moved the file, bothy log says who."
	case phrase.TakesChoices(conflict):
		hint = "Run the command again, with --mine ID or --theirs ID for each place."
	}
	return failure.WithHint("Nothing was changed. %s", hint)
}
