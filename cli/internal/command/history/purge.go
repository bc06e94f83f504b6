package history

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/textcode"
)

const maxTextFileBytes = 1 << 20

func purge(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "purge [PATH...]",
		Short: "Remove files or texts from every version, for good",
		Long: `Remove files, through their moves, and replace texts with [purged] in files, messages and paths.
Nothing brings them back. Only an owner may, and never with an agent token. On a terminal it shows
what it found and asks first.

A copy of a purged file, or a document with a purged text, stops the purge until you name it too
or pass it to --keep. Backups and clones made before the purge still have everything.`,
		Example: `  bothy purge scans/passport.pdf --dry-run
  bothy purge --text-file ~/leaked.txt
  bothy purge --status`,
	}
	flags := command.Flags()
	textFile := flags.String("text-file", "", "purge each line of `FILE`, or of standard input for -")
	keep := flags.StringArray("keep", nil, "let `PATH` stay although it is a copy or has a text")
	dryRun := flags.Bool("dry-run", false, "show what would be purged, and change nothing")
	status := flags.Bool("status", false, "say whether the last purge has been erased from storage")
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) (err error) {
		switch isEmpty := len(args) == 0 && *textFile == ""; {
		case *status && !isEmpty:
			return shell.Usagef("--status takes nothing to purge")
		case *status:
			return purgeStatus(ctx, sh, target)
		case isEmpty:
			return shell.Usagef("name the files to purge, or give --text-file")
		}
		request := models.PurgeRequest{DryRun: *dryRun}
		if request.Paths, err = target.Paths(args); err != nil {
			return err
		}
		if request.Keep, err = target.Paths(*keep); err != nil {
			return err
		}
		if request.Texts, err = readTexts(sh, *textFile); err != nil {
			return err
		}
		return runPurge(ctx, sh, target, request)
	})
}

// readTexts returns the lines of a file that are not blank. As arguments, they would show in the list of processes.
func readTexts(sh *shell.Shell, name string) (texts []string, _ error) {
	source := sh.In
	if name == "" {
		return nil, nil
	} else if name != "-" {
		file, err := os.Open(sh.Abs(name))
		if err != nil {
			// The name is left out, since it may be the text itself.
			return nil, shell.Usagef("the file of --text-file cannot be opened").WithHint("Write the texts to a file outside the checkout, one on each line, and give its name.")
		}
		defer file.Close()
		source = file
	}
	content, err := io.ReadAll(io.LimitReader(source, maxTextFileBytes+1))
	if err != nil {
		return nil, err
	}
	decoded, certain := textcode.Decode(content)
	for line := range strings.Lines(string(decoded)) {
		if line = strings.TrimSpace(line); line != "" {
			texts = append(texts, line)
		}
	}
	if !certain || len(texts) == 0 || len(content) > maxTextFileBytes {
		return nil, shell.Usagef("--text-file needs up to 1 MiB of UTF-8, with one text on each line")
	}
	return texts, nil
}

func runPurge(ctx context.Context, sh *shell.Shell, target shell.Target, request models.PurgeRequest) error {
	asks := !request.DryRun && !sh.JSON && shell.IsTerminal(sh.In)
	if asks {
		if err := confirmPurge(ctx, sh, target, request); err != nil {
			return err
		}
	}
	result, err := target.Repo.Purge(ctx, request)
	if err != nil {
		return err
	}
	if !result.DryRun && !result.Erased {
		return &shell.Failure{
			Status: shell.StatusFailed, Code: "erasing", Facts: map[string]any{"version": result.Version},
			Detail: fmt.Sprintf("no version has the content since version %d, but the server could not yet erase it from its storage", result.Version),
			Hint:   "It keeps trying, and its log says what is in the way. To see when it is done, run: bothy purge --status",
		}
	}
	return sh.Result(result, func() {
		if !asks {
			printFindings(sh, result)
		}
		for _, note := range result.Notes {
			sh.Printf("Note: %s\n", note)
		}
		switch {
		case result.DryRun && len(result.Blockers) > 0:
			sh.Printf("This purge would be refused. Name those files too, or pass them to --keep.\n")
		case result.DryRun:
			sh.Printf("This was a dry run, so nothing has changed.\n")
		default:
			sh.Printf("Purged, as version %d. Each checkout drops its copies at its next sync. Earlier backups and clones keep theirs.\n", result.Version)
		}
	})
}

// confirmPurge leaves a purge that has blockers for the server to refuse.
func confirmPurge(ctx context.Context, sh *shell.Shell, target shell.Target, request models.PurgeRequest) error {
	request.DryRun = true
	preview, err := target.Repo.Purge(ctx, request)
	if err != nil {
		return err
	}
	printFindings(sh, preview)
	if len(preview.Blockers) > 0 {
		return &shell.Failure{Status: shell.StatusRefused, Code: bothy.CodeContractViolation, Detail: "the purge would leave copies", Hint: "Name those files too, or pass them to --keep."}
	}
	answer, err := sh.Secret(ctx, "This cannot be undone. Type purge to go on (it is not shown)")
	if err == nil && answer != "purge" {
		return shell.Failf("nothing was purged")
	}
	return err
}

func printFindings(sh *shell.Shell, result models.PurgeResult) {
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			sh.Printf("%s:\n", title)
		}
		for _, line := range lines {
			sh.Printf("  %s\n", phrase.Line(line))
		}
	}
	messages := func(findings []models.PurgeFinding) (lines []string) {
		for _, finding := range findings {
			lines = append(lines, finding.Message)
		}
		return lines
	}
	section("Removed from every version", result.Removed)
	section("Text replaced in", result.Edited)
	section("Renamed to", result.Renamed)
	if result.Messages > 0 {
		sh.Printf("Text replaced in %s.\n", phrase.Count(result.Messages, "message"))
	}
	if len(result.Removed)+len(result.Edited)+len(result.Renamed)+result.Messages+len(result.Blockers)+len(result.Kept) == 0 {
		sh.Printf("No version has a match. Texts are matched exactly, letter case included.\n")
	}
	section("Kept, as you asked", messages(result.Kept))
	section("Not searched in full, and left as they are", messages(result.Unread))
	section("In the way", messages(result.Blockers))
}

func purgeStatus(ctx context.Context, sh *shell.Shell, target shell.Target) error {
	state, err := target.Repo.PurgeState(ctx)
	if err != nil {
		return err
	}
	return sh.Result(state, func() {
		switch {
		case state.Erasing:
			sh.Printf("The server is still erasing the last purge from its storage\n")
		case state.Purges == 0:
			sh.Printf("Nothing has been purged\n")
		default:
			sh.Printf("The last purge has been erased from the server's storage\n")
		}
	})
}
