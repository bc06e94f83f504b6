package browse

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/report"
)

func manifest(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "manifest [PATH]",
		Short: "List documents and other large files, and whether their text is ready",
		Long: `List documents and other large files. A status is pending, ready, no_text, encrypted,
unsupported or failed. With --wait, first wait until they are parsed and their scans are read.`,
		Args: cobra.MaximumNArgs(1),
	}
	var params models.GetManifestParams
	shell.VersionFlag(command, &params.Version, "version", versionUsage)
	wait := command.Flags().Duration("wait", 0, "wait up to `TIME` for parsing and OCR to end")
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) (err error) {
		params.Path, err = target.Scope(args)
		if err != nil {
			return err
		}
		if *wait > 0 {
			waiting, cancel := context.WithTimeout(ctx, *wait)
			defer cancel()
			// The listing below shows what is still pending, and meets any error again.
			_, _ = target.Repo.AwaitParsed(waiting, params)
		}
		return shell.Table(sh, target.Repo.Manifest(ctx, params), limit, "No documents or large files", func(item models.ManifestItem) []string {
			about := item.Path
			if item.Metadata.Pages > 0 {
				about += "  " + phrase.Count(item.Metadata.Pages, "page")
			} else if item.Metadata.Width > 0 {
				about += fmt.Sprintf("  %dx%d", item.Metadata.Width, item.Metadata.Height)
			}
			if item.OCR == "done" && item.Status == models.ManifestItemStatusReady {
				about += "  OCR"
			}
			if item.Reason != "" {
				about += "  (" + item.Reason + ")"
			}
			return []string{string(item.Status), phrase.Size(item.Size), about}
		})
	})
}

func search(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "search QUERY [PATH...]",
		Short: "Find lines in text files and documents",
		Long: `Find lines in text files and in the parsed text of documents, on the server. A phrase is found over
a line's end, and whatever its quotes, dashes and spacing. Any files that could not be read are
named at the end. Finding nothing is not a failure.`,
		Example: `  bothy search 'net revenue' reports -i
  bothy search --words 'lease rotterdam' --glob '*.pdf' -C 2
  bothy search --regex 'INV-[0-9]{4}' -l`,
		Args: cobra.MinimumNArgs(1),
	}
	var params models.SearchParams
	shell.VersionFlag(command, &params.Version, "version", versionUsage)
	regex := command.Flags().BoolP("regex", "E", false, "read QUERY as an RE2 expression")
	ignoreCase := command.Flags().BoolP("ignore-case", "i", false, "match any letter case")
	words := command.Flags().Bool("words", false, "find all the words on one page or in one file, in any order and letter case")
	names := command.Flags().Bool("names", false, "search the paths of files, and not their text")
	filesOnly := command.Flags().BoolP("files-with-matches", "l", false, "print only the paths of files that match")
	count := command.Flags().BoolP("count", "c", false, "print how many lines match in each file")
	around := command.Flags().IntP("context", "C", 0, "print `N` lines before and after each match")
	globs := command.Flags().StringArrayP("glob", "g", nil, "search only files that match `GLOB`, or leave them out with !GLOB; may be repeated")
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) (err error) {
		if args[0] == "" {
			return shell.Usagef("the query is empty")
		}
		params.Q = args[0]
		params.Regex = shell.Optional(*regex)
		params.IgnoreCase = shell.Optional(*ignoreCase)
		params.Words, params.Names, params.Context = shell.Optional(*words), shell.Optional(*names), shell.Optional(*around)
		params.FilesOnly, params.Count = shell.Optional(*filesOnly), shell.Optional(*count)
		paths, err := target.Paths(args[1:])
		if err != nil {
			return err
		}
		if len(paths) > 0 {
			params.Paths = &paths
		}
		if len(*globs) > 0 {
			params.Glob = globs
		}
		found, err := report.Search(ctx, target.Repo, params, limit.Most())
		if err != nil {
			return err
		}
		terms := report.Terms{SeeMore: "--all shows them", Words: "--words", IgnoreCase: "-i", Regex: "--regex", Explore: "bothy explore"}
		return sh.Result(found, func() { sh.Printf("%s", found.Text(terms)) })
	})
}

func explore(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:     "explore QUESTION [PATH]",
		Short:   "Find the pages most relevant to a question",
		Long:    "Print the excerpts most relevant to a question in plain words, best first, for a reader to answer from.",
		Example: `  bothy explore "What was Acme's net revenue in FY22?" --budget-bytes 8000`,
		Args:    cobra.RangeArgs(1, 2),
	}
	var params models.ExploreParams
	shell.VersionFlag(command, &params.Version, "version", versionUsage)
	params.BudgetBytes = command.Flags().Int("budget-bytes", 16<<10, "print at most `N` bytes of excerpts")
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) (err error) {
		params.Q = args[0]
		if params.Q == "" {
			return shell.Usagef("the question is empty")
		}
		params.Path, err = target.Scope(args[1:])
		if err != nil {
			return err
		}
		found, err := target.Repo.Explore(ctx, params)
		if err != nil {
			return err
		}
		return sh.Result(found, func() { sh.Printf("%s", report.Excerpts(found)) })
	})
}
