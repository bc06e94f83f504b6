package work

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/shellword"
)

const usualWait = 2 * time.Minute

func checkoutCommand(sh *shell.Shell) *cobra.Command {
	var options checkout.SyncOptions
	command := &cobra.Command{
		Use:   "checkout PROJECT[/REPO] [DIR]",
		Short: "Copy a repository into a folder, to work on",
		Long: `Copy a repository into a folder, to work on. On an existing checkout, sync it.

DIR is named for the project, or for REPO if that is not "files". Files that are
in it stay; one that differs from the repository's is a conflict.

Binary and large files arrive as pointers, until "bothy get". The text of
documents arrives under _parsed/.`,
		Example: "  bothy checkout acme\n  bothy checkout acme . --only reports --wait-parsed\n  bothy checkout acme/brain acme/brain",
		RunE: func(command *cobra.Command, args []string) error {
			args = takeWait(args, 1, &options)
			if len(args) == 0 || len(args) > 2 {
				return shell.Usagef("checkout takes a repository and, if you like, a folder")
			}
			target, err := checkoutTarget(sh, args)
			if err != nil {
				return err
			}
			for i, typed := range options.Only {
				options.Only[i], err = fromTop(typed)
				if err != nil {
					return err
				}
			}
			p := placeAt(sh, target)
			report, err := checkout.Create(command.Context(), target, p.config(), options)
			return p.finishSync(report, err)
		},
	}
	syncFlags(command, &options, "take only this `FOLDER`, named from the repository's top (repeatable)")
	return command
}

func syncCommand(sh *shell.Shell) *cobra.Command {
	var options checkout.SyncOptions
	command := &cobra.Command{
		Use:   "sync",
		Short: "Bring in what others have submitted",
		Long: `Bring in what others have submitted, and merge it with your unsent edits.

It ends with status 3 while any conflict is unresolved. Everything else has
been brought in by then.`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(takeWait(args, 0, &options)) > 0 {
				return shell.Usagef("sync takes no paths: it brings in everything")
			}
			p, err := locate(sh, options.Only)
			if err != nil {
				return err
			}
			options.Only = p.paths
			return p.finishSync(p.run(command.Context(), func(c *checkout.Checkout) error { return c.Sync(command.Context(), options) }))
		},
	}
	syncFlags(command, &options, "add this `FOLDER` to a partial checkout (repeatable)")
	command.Flags().BoolVar(&options.Reattach, "reattach", false, "carry on with a repository that was restored or made anew, keeping every file here")
	return command
}

func syncFlags(command *cobra.Command, options *checkout.SyncOptions, only string) {
	flags := command.Flags()
	flags.StringArrayVar(&options.Only, "only", nil, only)
	flags.BoolVar(&options.All, "all", false, "fetch the real bytes of every large file, now and from now on")
	flags.DurationVar(&options.WaitParsed, "wait-parsed", 0, "wait up to `TIME` for the text of documents")
	flags.Lookup("wait-parsed").NoOptDefVal = usualWait.String()
}

// takeWait handles "--wait-parsed 30s". The flag's value is optional, so the parser leaves "30s" among the arguments. A
// project or a folder may look like a duration too, so takeWait never takes one of the arguments that the command needs.
func takeWait(args []string, needed int, options *checkout.SyncOptions) []string {
	for i, arg := range slices.Backward(args) {
		if wait, _ := time.ParseDuration(arg); wait > 0 && len(args) > needed && options.WaitParsed == usualWait {
			options.WaitParsed = wait
			return slices.Delete(args, i, i+1)
		}
	}
	return args
}

func (p *place) finishSync(report checkout.Report, err error) error {
	own := facts{
		"root": p.Root, "project": p.Project, "repo": p.Repo,
		"files": report.Files, "pointers": report.Pointers, "documents": report.Documents,
	}
	if report.Created {
		report.Received = nil
	}
	return p.finish(report, err, report.Conflicts, own, func() {
		switch {
		case report.Created:
			p.sh.Printf("Checked out %s/%s at version %d in %s: %s\n", p.Project, p.Repo, report.Version, p.name(""), p.contentsLine(report))
		case report.Version == report.Previous && len(report.Received) == 0:
			p.sh.Printf("Up to date at version %d: %s\n", report.Version, p.contentsLine(report))
		default:
			p.sh.Printf("Now at version %d: %s\n", report.Version, p.contentsLine(report))
		}
	})
}

// checkoutTarget works out which repository goes where.
func checkoutTarget(sh *shell.Shell, args []string) (target checkout.Location, err error) {
	target.Project, target.Repo, err = shell.ParseRepo(args[0])
	if err != nil {
		return target, err
	}
	around, err := checkout.Find(sh.Dir)
	if err == nil && len(args) == 1 && around.Project == target.Project && around.Repo == target.Repo {
		return around, nil
	}
	dir := target.Repo
	switch {
	case len(args) == 2:
		dir = args[1]
	case target.Repo == shell.DefaultRepo:
		dir = target.Project
	}
	if dir == "" {
		return target, shell.Usagef("the folder's name is empty").WithHint("Write . for this folder.")
	}
	target.URL = around.URL
	target.Root, err = resolveLinks(sh.Abs(dir))
	if err != nil {
		return target, err
	}
	if info, err := os.Stat(target.Root); err == nil && !info.IsDir() {
		return target, shell.Failf("%s is a file", dir).WithHint("Name a folder: bothy checkout %s DIR", shellword.Quote(args[0]))
	}
	return target, nil
}

// resolveLinks resolves the symbolic links in as much of a path as exists.
func resolveLinks(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if !errors.Is(err, os.ErrNotExist) || dir == filepath.Dir(dir) {
		return resolved, err
	}
	parent, err := resolveLinks(filepath.Dir(dir))
	return filepath.Join(parent, filepath.Base(dir)), err
}

func fromTop(typed string) (string, error) {
	folder := path.Clean(strings.TrimLeft(typed, "/"))
	if folder == "." {
		return "", nil
	}
	if err := pathrule.Check(folder); err != nil {
		return "", shell.Usagef("--only %q %v", typed, err).WithHint("Name a folder from the repository's top, such as reports/2026.")
	}
	return folder, nil
}
