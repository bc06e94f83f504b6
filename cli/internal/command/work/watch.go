package work

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
)

func watchCommand(sh *shell.Shell) *cobra.Command {
	var submit bool
	var message string
	var options checkout.WatchOptions
	command := &cobra.Command{
		Use:   "watch",
		Short: "Keep the checkout in sync, until interrupted",
		Long: `Sync whenever someone submits, until interrupted. With --submit, also submit your
edits once they have stayed the same for a moment.

A conflict is reported and left for "bothy resolve"; other files carry on. Other
commands can be used meanwhile. Under --json, each event is a line.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			p, err := locate(sh, nil)
			if err != nil {
				return err
			}
			if submit {
				options.Submit = &checkout.SubmitOptions{Message: message, OnConflict: checkout.Skip}
			}
			options.Report = (&watchLog{place: p, leftOut: map[string]checkout.LeftOut{}}).report
			err = checkout.Watch(command.Context(), p.Location, p.config(), options)
			if command.Context().Err() != nil {
				return nil //nolint:nilerr // An interrupt is how a watch is meant to end.
			}
			return explain(err)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&submit, "submit", false, "submit edits too")
	flags.StringVarP(&message, "message", "m", "Save edits", "the message of each submit")
	flags.DurationVar(&options.Settle, "settle", 2*time.Second, "submit once nothing has changed for `TIME`")
	return command
}

// watchLog prints only what is new since the last report.
type watchLog struct {
	*place
	started   bool
	conflicts map[string]bool
	// leftOut holds what has been reported as left out, and has not been sent since.
	leftOut              map[string]checkout.LeftOut
	lastError, lastNotes string
}

func (w *watchLog) report(report checkout.Report, err error) {
	if err != nil {
		if err.Error() != w.lastError {
			w.sh.Report(withDeletionHint(explain(err)))
		}
		w.lastError = err.Error()
		return
	}
	var fresh []checkout.Conflict
	known := w.conflicts
	w.conflicts = map[string]bool{}
	w.lastError = ""
	for _, conflict := range report.Conflicts {
		w.conflicts[conflict.Path] = true
		if !known[conflict.Path] {
			fresh = append(fresh, conflict)
		}
	}
	report.LeftOut = w.newlyLeftOut(report)
	notes := fmt.Sprint(report.Held, report.Warnings)
	hasNews := len(report.Landings)+len(report.Received)+len(report.Backups)+len(report.LeftOut)+len(fresh) > 0
	if w.started && !hasNews && (notes == w.lastNotes || len(report.Held)+len(report.Warnings) == 0) {
		w.lastNotes = notes
		return
	}
	w.sh.Report(w.finish(report, nil, fresh, nil, func() {
		if !w.started {
			w.sh.Printf("Watching %s/%s from version %d: %s\n", w.Project, w.Repo, report.Version, w.contentsLine(report))
		}
	}))
	w.started = true
	w.lastNotes = notes
}

func (w *watchLog) newlyLeftOut(report checkout.Report) (fresh []checkout.LeftOut) {
	for _, landing := range report.Landings {
		for _, change := range landing.Changes {
			delete(w.leftOut, change.Path)
		}
	}
	for _, item := range unexpected(report.LeftOut) {
		if w.leftOut[item.Path] != item {
			w.leftOut[item.Path] = item
			fresh = append(fresh, item)
		}
	}
	return fresh
}
