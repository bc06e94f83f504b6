package work

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

func submitCommand(sh *shell.Shell) *cobra.Command {
	var options checkout.SubmitOptions
	var onStale, onConflict, readAt string
	var reads []string
	command := &cobra.Command{
		Use:   "submit -m MESSAGE [PATH...]",
		Short: "Send your changes, as a new version",
		Long: `Send your changes, as a new version, and with it bring in what others have submitted.

New files are included unless a .gitignore matches them. If someone else has
changed the same file, the two changes are merged. If they cannot be, nothing is
sent, both sides are kept, and the status is 3.

With --reads, it is also a conflict if someone has changed a file or folder that
your work relied on, even in the same way as you. That counts from the last sync
before your first unsent edit, or from --read-at.

With --on-conflict copy, for a sandbox that is about to end, a conflict does not
stop it: theirs stays, and yours is submitted under conflicts/RUN/.

After status 7, or if the command is killed, run it again: it takes effect once.`,
		Example: `  bothy submit -m "Add the Q3 summary"` + "\n" + `  bothy submit -m "Fix the totals" reports/q3.md` + "\n" + `  bothy submit -m "Sum up Q3" --reads data/q3.csv`,
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case strings.TrimSpace(options.Message) == "":
				return shell.Usagef("a submit needs a message").WithHint(`Say what you changed: bothy submit -m "MESSAGE"`)
			case onStale != "replay" && onStale != "reject":
				return shell.Usagef("--on-stale is replay or reject, not %q", onStale)
			case onConflict != "stop" && onConflict != "copy":
				return shell.Usagef("--on-conflict is stop or copy, not %q", onConflict)
			case readAt != "" && len(reads) == 0:
				return shell.Usagef("--read-at needs --reads")
			case onConflict == "copy" && len(reads) > 0:
				return shell.Usagef("--reads stops at a conflict, and --on-conflict copy does not").WithHint("Leave one of them out.")
			case onConflict == "copy":
				options.OnConflict = checkout.Copy
			}
			p, err := locate(sh, args)
			if err != nil {
				return err
			}
			if options.Reads, err = p.repoPaths(reads); err != nil {
				return err
			}
			if options.ReadAt, err = p.version(command.Context(), readAt); err != nil {
				return err
			}
			options.Paths = p.paths
			options.Reject = onStale == "reject"
			report, err := p.run(command.Context(), func(c *checkout.Checkout) error { return c.Submit(command.Context(), options) })
			return p.finishSubmit(report, err)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&options.Message, "message", "m", "", "say what changed, and why")
	flags.StringArrayVar(&reads, "reads", nil, "fail with status 3 if someone has changed this `PATH`, which your work relied on (repeatable)")
	flags.StringVar(&readAt, "read-at", "", "the `VERSION` at which you read those paths, if a sync came between that and your first edit")
	flags.StringVar(&onStale, "on-stale", "replay", "if others have submitted since your sync, merge on the server (replay) or here (reject)")
	flags.StringVar(&onConflict, "on-conflict", "stop", "send nothing (stop), or send your side under conflicts/RUN/ (copy)")
	flags.BoolVar(&options.AllowMassDelete, "allow-mass-delete", false, "delete more files than the contract's max_deletes")
	return command
}

func (p *place) finishSubmit(report checkout.Report, err error) error {
	changed, changes, merged := false, []checkout.Change{}, []string{}
	own := facts{"copies": orEmpty(report.Copies), "left_out": orEmpty(report.LeftOut)}
	for _, landing := range report.Landings {
		changed = changed || landing.Changed
		changes = append(changes, landing.Changes...)
		merged = append(merged, landing.Merged...)
		own["version"], own["commit"] = landing.Version, landing.Commit
	}
	own["changed"] = changed
	own["changes"] = changes
	own["merged"] = merged
	own["checkout_version"] = report.Version
	stale, isStale := errors.AsType[*checkout.ReadsChangedError](err)
	if isStale {
		err = p.readsFailure(stale, report)
	}
	err = p.finish(report, withDeletionHint(err), report.Conflicts, own, func() {
		if len(report.Landings)+len(report.Conflicts) == 0 {
			p.sh.Printf("Nothing to submit.\n")
			p.printIgnored(report.LeftOut)
		}
	})
	if failure, ok := errors.AsType[*shell.Failure](err); ok && !isStale && failure.Status == shell.StatusConflict && len(report.Conflicts) > 0 && len(report.Landings) == 0 {
		failure.Detail = "nothing was submitted: " + failure.Detail
	}
	return err
}

// withDeletionHint adds what only a checkout can do about too many deletions: list them, and bring files back.
func withDeletionHint(err error) error {
	problem, ok := errors.AsType[*bothy.Problem](err)
	if !ok || !slices.ContainsFunc(problem.Violations, func(v models.Violation) bool { return v.Remedy == bothy.RemedyAllowMassDelete }) {
		return err
	}
	failure := shell.Explain(err)
	if len(problem.Violations) == 1 {
		failure.Lines = nil
	}
	return failure.WithHint("bothy status lists the deletions, and bothy discard PATH brings files back. If you mean them, add --allow-mass-delete to bothy submit.")
}
