package history

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/textcode"
)

const partsPerLine = 20

func blame(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "blame PATH",
		Short: "Say who wrote each line, sentence and cell",
		Long: `Say who wrote each line of a file, or of a document's parsed text, by the token that they used.
The file is read from the server, and followed through moves.

A sentence, row or value keeps its author when it is moved, sorted or re-wrapped. A line that has
several authors stands under the newest, and is followed by its parts, each with its own.`,
		Args: cobra.ExactArgs(1),
	}
	var params models.GetBlameParams
	shell.VersionFlag(command, &params.Version, "version", "as of version `N` (default: the head)")
	limit := sh.LimitFlags(command, 500)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) (err error) {
		params.Path, err = target.File(args[0])
		if err != nil {
			return err
		}
		listing, err := shell.Take(target.Repo.Blame(ctx, params), limit.Most())
		if err != nil {
			return err
		}
		return sh.Result(listing, func() {
			var above string
			for _, line := range listing.Items {
				heading := fmt.Sprintf("Version %s, %s", versionBy(line.Version, line.OrEarlier, phrase.Who(line.User, line.Agent, line.Run)), phrase.Time(line.Time))
				if heading != above {
					sh.Printf("%s\n", heading)
					above = heading
				}
				sh.Printf("%6d  %s\n", line.Line, line.Text)
				printParts(sh, line.Parts, limit.Most() == math.MaxInt)
			}
			listing.PrintMore(sh)
			if slices.ContainsFunc(listing.Items, func(line models.BlameLine) bool { return line.Guessed }) {
				sh.Notef("Note: %s\n", textcode.Guess)
			}
		})
	})
}

func printParts(sh *shell.Shell, parts []models.BlamePart, all bool) {
	for i, part := range parts {
		if i == partsPerLine && !all {
			sh.Printf("          %s\n", shell.More(len(parts)-i, false))
			return
		}
		sh.Printf("          version %s: %s\n", versionBy(part.Version, part.OrEarlier, phrase.Who(part.User, part.Agent, part.Run)), cmp.Or(part.Text, "(empty)"))
	}
}

func versionBy(version int64, orEarlier bool, who string) string {
	if orEarlier {
		return fmt.Sprintf("%d or earlier by %s", version, who)
	}
	return fmt.Sprintf("%d by %s", version, who)
}
