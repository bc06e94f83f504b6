package work

import (
	"context"
	"slices"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
)

// version reads a version's number or a tag's name. It returns nil if nothing was typed.
func (p *place) version(ctx context.Context, typed string) (*int64, error) {
	if typed == "" {
		return nil, nil
	}
	client, err := p.sh.ClientFor(p.URL)
	if err != nil {
		return nil, err
	}
	version, err := shell.Target{Client: client, Repo: client.Repo(p.Project, p.Repo)}.Version(ctx, typed)
	return &version, err
}

func (p *place) readsFailure(stale *checkout.ReadsChangedError, report checkout.Report) *shell.Failure {
	failure := &shell.Failure{
		Status: shell.StatusConflict, Code: bothy.CodeConflict, Facts: map[string]any{"conflicts": slices.Concat(stale.Conflicts, report.Conflicts)},
		Detail: "nothing was submitted: " + stale.Error(),
		Hint: "The checkout now has their change. Check your work against it, and submit again. " +
			"If you were claiming a task, it is not yours: bothy status shows what is left of the claim, and bothy discard PATH gives that up.",
	}
	if len(report.Landings) > 0 {
		failure.Detail = "the rest was not submitted: " + stale.Error()
	}
	for _, conflict := range stale.Conflicts {
		what := ": changed"
		if !conflict.Theirs.Exists {
			what = ": moved or deleted"
		}
		failure.Lines = append(failure.Lines, p.name(conflict.Path)+what+credit(conflict))
	}
	if len(report.Conflicts) > 0 {
		others := p.conflictFailure(report.Conflicts)
		failure.Lines, failure.Hint = append(failure.Lines, others.Lines...), failure.Hint+"\nhint: "+others.Hint
	}
	return failure
}
