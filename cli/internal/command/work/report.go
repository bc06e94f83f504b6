package work

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/parsed"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/phrase"
)

// facts are the members of a command's JSON.
type facts map[string]any

// finish prints what a command did, and returns its result: err, a failure that lists the blocking
// conflicts, or nil. It also prints what was done before a failure, since files have changed.
func (p *place) finish(report checkout.Report, err error, blocking []checkout.Conflict, own facts, summary func()) error {
	all := facts{
		"version": report.Version, "received": orEmpty(report.Received), "conflicts": orEmpty(report.Conflicts),
		"held": orEmpty(report.Held), "warnings": orEmpty(report.Warnings), "kept_both": keptBoth(report),
	}
	if len(report.LeftOut) > 0 {
		all["left_out"] = report.LeftOut
	}
	if _, isSubmit := own["changes"]; !isSubmit && len(report.Landings) > 0 {
		all["submitted"] = report.Landings
	}
	maps.Copy(all, own)
	if !p.sh.JSON {
		p.printProgress(report)
		if err == nil && summary != nil {
			summary()
		}
		p.printNotes(report)
	}
	switch {
	case err != nil:
		failure := shell.Explain(explain(err))
		maps.Copy(all, failure.Facts)
		failure.Facts = all
		return failure
	case len(blocking) > 0:
		failure := p.conflictFailure(blocking)
		failure.Facts = all
		return failure
	}
	return p.sh.Result(all, func() {})
}

// keptBoth lists the files in which the server or the checkout kept two insertions at one place.
func keptBoth(report checkout.Report) []string {
	paths := []string{}
	for _, landing := range report.Landings {
		paths = append(paths, landing.KeptBoth...)
	}
	for _, change := range report.Received {
		if change.KeptBoth {
			paths = append(paths, change.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (p *place) printProgress(report checkout.Report) {
	p.printBackups(report)
	for _, landing := range report.Landings {
		p.printLanding(landing)
	}
	for _, saved := range report.Copies {
		if saved.As == "" {
			p.sh.Printf("Took theirs for %s, which you had deleted\n", p.name(saved.Path))
		} else {
			p.sh.Printf("Took theirs for %s. Yours is %s\n", p.name(saved.Path), p.name(saved.As))
		}
	}
	if len(report.Received) > 0 && !report.Created {
		p.sh.Printf("Received %s:\n", phrase.Count(len(report.Received), "change"))
		printSome(p.sh, report.Received, fmt.Sprintf("bothy log --since %d", report.Previous), p.changeLine)
	}
	if paths := keptBoth(report); len(paths) > 0 {
		p.sh.Printf("In %s, %s:\n", phrase.Count(len(paths), "file"), phrase.KeptBoth)
		printSome(p.sh, paths, "bothy log", p.name)
	}
}

func (p *place) printBackups(report checkout.Report) {
	const mostNamed = 3
	if len(report.Backups) > mostNamed {
		p.sh.Printf("Backups of %s are in %s\n", phrase.Count(len(report.Backups), "file"), p.word(report.BackupFolder))
		return
	}
	for _, saved := range report.Backups {
		p.sh.Printf("Backup of %s: %s\n", p.name(saved.Path), p.word(saved.As))
	}
}

func (p *place) printLanding(landing checkout.Landing) {
	switch {
	case !landing.Changed:
		p.sh.Printf("Version %d already has these changes.\n", landing.Version)
		return
	case landing.Resent:
		p.sh.Printf("Submitted version %d, which an earlier command began:\n", landing.Version)
	default:
		p.sh.Printf("Submitted version %d:\n", landing.Version)
	}
	merged := map[string]bool{}
	for _, path := range landing.Merged {
		merged[path] = true
	}
	printSome(p.sh, landing.Changes, fmt.Sprintf("bothy show %d", landing.Version), func(change checkout.Change) string {
		if merged[change.Path] {
			return p.changeLine(change) + "  (merged with someone else's change)"
		}
		return p.changeLine(change)
	})
}

func (p *place) printNotes(report checkout.Report) {
	if len(report.Held) > 0 {
		held := p.name(report.Held[0])
		if len(report.Held) > 1 {
			held += fmt.Sprintf(" and %d more", len(report.Held)-1)
		}
		p.sh.Notef("Not yet merged with the repository's change: %s. To merge, run: bothy sync\n", held)
	}
	for _, line := range p.leftOutLines(report.LeftOut) {
		p.sh.Notef("%s\n", line)
	}
	for _, warning := range report.Warnings {
		p.sh.Notef("warning: %s\n", phrase.Line(warning))
	}
}

// printSome prints the start of a list. Running the command again would
// not show the rest, so it names a command that does.
func printSome[T any](sh *shell.Shell, items []T, rest string, line func(T) string) {
	for i, item := range items {
		if i == shell.ListLimit {
			sh.Printf("  %d more (%s)\n", len(items)-i, rest)
			return
		}
		sh.Printf("  %s\n", line(item))
	}
}

func (p *place) changeLine(change checkout.Change) string {
	shown := models.PathChange{Op: string(change.Op), Path: p.name(change.Path)}
	if change.From != "" {
		shown.From = p.name(change.From)
	}
	var notes []string
	if change.By != nil {
		notes = append(notes, checkout.Credit(change.By))
	}
	if change.Op == checkout.Merge {
		notes = append(notes, "merged with your edits")
	}
	if len(notes) == 0 {
		return phrase.Change(shown)
	}
	return fmt.Sprintf("%s  (%s)", phrase.Change(shown), phrase.Line(strings.Join(notes, "; ")))
}

// contentsLine says in one line what the checkout holds, and what it does not hold yet.
func (p *place) contentsLine(report checkout.Report) string {
	line := phrase.Count(report.Files, "file")
	if report.Pointers > 0 {
		line += fmt.Sprintf(", %s (bothy get PATH fetches one)", phrase.Count(report.Pointers, "pointer"))
	}
	documents := report.Documents
	if documents.Ready+documents.Pending+documents.WithoutText > 0 {
		line += fmt.Sprintf("; %s ready in %s/", phrase.Count(documents.Ready, "document"), p.name(pathrule.ParsedDir))
	}
	if documents.WithoutText > 0 {
		line += fmt.Sprintf(", %d without text", documents.WithoutText)
	}
	if documents.Pending > 0 {
		line += fmt.Sprintf(", %d pending (bothy sync --wait-parsed waits)", documents.Pending)
	}
	if documents.UnreadScans > 0 {
		line += fmt.Sprintf(", %d with scans or images that the server has no OCR for", documents.UnreadScans)
	}
	if left := documents.OnServer; len(left) > 0 {
		const most = 5
		names := phrase.Line(strings.Join(left[:min(len(left), most)], ", "))
		if len(left) > most {
			names += fmt.Sprintf(" and %d more, which %s marks", len(left)-most, p.name(parsed.ManifestFile))
		}
		line += "; too large to copy here, so only bothy search covers: " + names
	}
	return line
}
