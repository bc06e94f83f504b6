// Package diffview prints changed files, whether the server or a checkout compared them.
package diffview

import (
	"context"
	"fmt"
	"io"
	"strings"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/report"
)

// lineBudget is how many lines of patches are printed without --all.
const lineBudget = 1000

// WordsUsage describes the flag for Options.Words.
const WordsUsage = "mark the changed words as [-old-] and {+new+}"

// Options are the flags of a command that prints a difference.
type Options struct {
	// Stat prints a line for each file, and no patches.
	Stat bool
	// All prints everything, however long.
	All bool
	// Words puts brackets around the words that changed.
	Words bool
}

// Fetch returns the whole difference within paths, or everywhere if there are none.
func Fetch(ctx context.Context, repo *bothy.Repo, from, to *int64, paths []string) (models.DiffPage, error) {
	whole := models.DiffPage{Items: []models.FileDiff{}}
	if len(paths) == 0 {
		paths = []string{""}
	}
	seen := map[string]bool{}
	for _, path := range paths {
		params := models.GetDiffParams{From: from, To: to}
		if path != "" {
			params.Path = &path
		}
		for page, err := range repo.Diff(ctx, params) {
			if err != nil {
				return whole, err
			}
			whole.From = page.From
			whole.To = page.To
			to = &page.To
			for _, file := range page.Items {
				if !seen[file.Path] {
					seen[file.Path] = true
					whole.Items = append(whole.Items, file)
				}
			}
		}
	}
	return whole, nil
}

// Versions prints the difference between two versions, as text or as JSON.
func Versions(ctx context.Context, sh *shell.Shell, repo *bothy.Repo, from, to *int64, paths []string, options Options) error {
	whole, err := Fetch(ctx, repo, from, to, paths)
	if err != nil {
		return err
	}
	if sh.JSON {
		return sh.Result(models.DiffPage{From: whole.From, To: whole.To, Items: ForJSON(whole.Items, options)}, nil)
	}
	return Print(sh, whole.Items, options)
}

// ForJSON drops the patches if only a summary was asked for.
func ForJSON(files []models.FileDiff, options Options) []models.FileDiff {
	if options.Stat {
		for i := range files {
			files[i].Patch = ""
			files[i].Words, files[i].Changes = nil, nil
		}
	}
	return files
}

// Print prints files as a unified diff, or as a line each. It prints nothing for none.
func Print(sh *shell.Shell, files []models.FileDiff, options Options) error {
	if options.Stat {
		printStat(sh, files, options.All)
		return nil
	}
	show := styleFor(sh, options)
	var text strings.Builder
	printed, left := 0, 0
	for _, file := range files {
		for line := range strings.Lines(report.StyledDiff(file, show)) {
			if printed == lineBudget && !options.All {
				left++
				continue
			}
			text.WriteString(line)
			printed++
		}
	}
	if left > 0 {
		fmt.Fprintf(&text, "%d more lines (--all shows them, --stat sums them up)\n", left)
	}
	_, err := io.WriteString(sh.Out, text.String())
	return err
}

func printStat(sh *shell.Shell, files []models.FileDiff, all bool) {
	shell.List(sh, files, all, func(file models.FileDiff) string { return phrase.Line(report.Summary(file)) })
	added, removed := 0, 0
	for _, file := range files {
		added = added + file.Added
		removed = removed + file.Removed
	}
	if len(files) > 1 {
		sh.Printf("%s, +%d -%d\n", phrase.Count(len(files), "file"), added, removed)
	}
}
