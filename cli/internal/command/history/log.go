// Package history has the commands that say who changed what, and that take changes back.
package history

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/report"
)

const (
	largestPage   = 1000
	pathsPerGroup = 10
)

// Commands returns the commands.
func Commands(sh *shell.Shell) []*cobra.Command {
	return []*cobra.Command{log(sh), show(sh), blame(sh), restore(sh), revert(sh), undo(sh), tag(sh), compaction(sh), purge(sh)}
}

func log(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "log [PATH]",
		Short: "List versions, or sum up what changed since one",
		Long: `List versions, newest first. A file is followed through moves, and filters combine.

With --since, print a digest instead: who changed which files, grouped by run. It reaches back
past compaction. A date is in the local zone unless it names one.`,
		Example: `  bothy log notes/plan.md
  bothy log --since 41
  bothy log --since 2026-12-01 --agent analyst
  bothy log --since 8h --repo acme/brain`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := command.Flags()
	since := flags.String("since", "", "sum up what came after `VERSION|DATE`, or in the last 8h, say")
	user := flags.String("user", "", "only versions by `USER` or their agents")
	agent := flags.String("agent", "", "only versions by the agent `NAME`")
	run := flags.String("run", "", "only versions of the run `ID`")
	limit := sh.LimitFlags(command, shell.ListLimit)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) (err error) {
		params := models.ListHistoryParams{User: shell.Optional(*user), Agent: shell.Optional(*agent), Run: shell.Optional(*run)}
		params.Path, err = target.Scope(args)
		if err != nil {
			return err
		}
		if !flags.Changed("since") {
			return listVersions(ctx, sh, target.Repo, params, limit.Most())
		}
		params.SinceVersion, params.SinceTime, err = resolveSince(ctx, target.Repo, *since)
		if err != nil {
			return err
		}
		return digest(ctx, sh, target.Repo, params, limit.Most())
	})
}

// resolveSince asks for a tag first, since one may be named after a date.
func resolveSince(ctx context.Context, repo *bothy.Repo, text string) (*int64, *time.Time, error) {
	if !shell.MayBeVersion(text) {
		return parseSince(text, time.Now())
	}
	version, err := repo.Version(ctx, text)
	if problem, ok := errors.AsType[*bothy.Problem](err); ok && problem.Missing == "tag" {
		return parseSince(text, time.Now())
	}
	return &version, nil, err
}

func parseSince(text string, now time.Time) (*int64, *time.Time, error) {
	if version, isNumber := bothy.ParseVersion(text); isNumber {
		return &version, nil, nil
	}
	if ago, err := shell.ParseDuration(text); err == nil {
		return nil, new(now.Add(-ago)), nil
	}
	for _, clock := range []string{"", "T15:04", " 15:04", "T15:04:05", " 15:04:05"} {
		for _, zone := range []string{"", "Z07:00", "Z0700", " Z07:00", " Z0700"} {
			if moment, err := time.ParseInLocation(time.DateOnly+clock+zone, text, now.Location()); err == nil {
				return nil, &moment, nil
			}
		}
	}
	return nil, nil, shell.Usagef("--since cannot read %q", text).
		WithHint("Give a version (41), a tag, a date (2026-12-01, or '2026-12-01 09:30') or a length of time (8h, 3d).")
}

func listVersions(ctx context.Context, sh *shell.Shell, repo *bothy.Repo, params models.ListHistoryParams, most int) error {
	listing, err := takeVersions(ctx, repo, params, most)
	if err != nil {
		return err
	}
	return sh.Result(listing, func() {
		for _, item := range listing.Items {
			sh.Printf("%s\n", report.Version(item))
		}
		if len(listing.Items) == 0 {
			sh.Printf("No versions match\n")
		}
		listing.PrintMore(sh)
	})
}

func takeVersions(ctx context.Context, repo *bothy.Repo, params models.ListHistoryParams, most int) (shell.Listing[models.HistoryItem], error) {
	if params != (models.ListHistoryParams{}) {
		params.Limit = new(largestPage)
		return shell.Take(repo.History(ctx, params), most)
	}
	// With no filter, a version's number says how many are left, unless read paths hide some.
	var listing shell.Listing[models.HistoryItem]
	params.Limit = new(min(most, largestPage))
	for item, err := range repo.History(ctx, params) {
		if err != nil {
			return listing, err
		}
		listing.Items = append(listing.Items, item)
		listing.More = int(item.Version)
		if len(listing.Items) == most {
			break
		}
	}
	if len(listing.Items) < most || listing.More == 0 {
		listing.More = 0
		return listing, nil
	}
	head, err := repo.Head(ctx)
	if err != nil || len(head.ReadPaths) == 0 {
		return listing, err
	}
	return shell.Take(repo.History(ctx, models.ListHistoryParams{Limit: new(largestPage)}), most)
}

func digest(ctx context.Context, sh *shell.Shell, repo *bothy.Repo, params models.ListHistoryParams, most int) error {
	var sum report.Digest
	listing := shell.Listing[models.HistoryItem]{Items: []models.HistoryItem{}}
	params.Limit = new(largestPage)
	for item, err := range repo.History(ctx, params) {
		if err != nil {
			return err
		}
		sum.Add(item)
		if sh.JSON && len(listing.Items) < most {
			listing.Items = append(listing.Items, item)
		} else {
			listing.More++
		}
	}
	if sum.Empty() && params.SinceVersion != nil {
		if err := report.CheckReached(ctx, repo, *params.SinceVersion); err != nil {
			return err
		}
	}
	return sh.Result(struct {
		shell.Listing[models.HistoryItem]
		Groups []report.Group `json:"groups"`
	}{listing, sum.Groups()}, func() {
		switch {
		case sum.Empty():
			sh.Printf("No changes\n")
		case most == math.MaxInt:
			sh.Printf("%s", sum.Text(most, most, ""))
		default:
			sh.Printf("%s", sum.Text(most, pathsPerGroup, "--all shows them"))
		}
	})
}
