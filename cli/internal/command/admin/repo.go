package admin

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func createRepo(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:     "create PROJECT/REPO",
		Short:   "Add a repository to a project",
		Long:    "Add a repository to a project. A knowledge repository holds only text, under smaller limits.",
		Example: "  bothy repo create acme/brain --kind knowledge",
		Args:    cobra.ExactArgs(1),
	}
	kind := command.Flags().String("kind", string(models.RepoKindFiles), "`files|knowledge`")
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		project, name, err := splitRepo(args[0])
		if err != nil {
			return err
		}
		if !models.RepoKind(*kind).Valid() {
			return shell.Usagef("--kind is files or knowledge, not %q", *kind)
		}
		repo, err := client.CreateRepo(ctx, project, models.CreateRepoRequest{Name: name, Kind: models.RepoKind(*kind)})
		return done(sh, err, repo, "Created %s/%s (%s)", repo.Project, repo.Name, repo.Kind)
	})
}

func listRepos(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{Use: "list [PROJECT]", Short: "List repositories, with their kind and cell", Args: cobra.MaximumNArgs(1)}
	deleted := command.Flags().Bool("deleted", false, "list those that can be undeleted instead")
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		project, err := projectIn(sh, args)
		if err != nil {
			return err
		}
		list := client.Repos
		if *deleted {
			list = client.DeletedRepos
		}
		return shell.Table(sh, list(ctx, project), limit, "No repositories", func(repo models.Repository) []string {
			if repo.DeletedAt != nil {
				return []string{repo.Project + "/" + repo.Name, string(repo.Kind), "deleted " + phrase.Time(*repo.DeletedAt), "id " + repo.ID}
			}
			return []string{repo.Project + "/" + repo.Name, string(repo.Kind), "cell " + repo.Cell}
		})
	})
}

// splitRepo takes no default, unlike shell.ParseRepo, since these commands must not guess which repository is meant.
func splitRepo(arg string) (project, name string, _ error) {
	project, name, _ = strings.Cut(arg, "/")
	if project == "" || name == "" {
		return "", "", shell.Usagef("%q needs a project and a name, as in acme/brain", arg)
	}
	return project, name, nil
}

func deleteRepo(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "delete PROJECT/REPO",
		Short: "Delete a repository, undoably for seven days",
		Args:  cobra.ExactArgs(1),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		project, name, err := splitRepo(args[0])
		if err != nil {
			return err
		}
		err = client.DeleteRepo(ctx, project, name)
		_ = sh.ForgetCredentials() // A cached credential would make the name mean the old repository for a few seconds more.
		return done(sh, err, map[string]string{"deleted": args[0]}, "Deleted %s. For seven days: bothy repo undelete %[1]s", args[0])
	})
}

func undeleteRepo(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "undelete PROJECT/REPO|PROJECT/ID",
		Short: "Bring back a deleted repository",
		Long: `Bring back a deleted repository. A name means the last repository of that name to be deleted.
"bothy repo list --deleted" shows the ids.`,
		Example: "  bothy repo undelete acme/brain --as brain-2025",
		Args:    cobra.ExactArgs(1),
	}
	var request models.UndeleteRepoRequest
	command.Flags().StringVar(&request.Name, "as", "", "give it the new `NAME`")
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		project, name, err := splitRepo(args[0])
		if err != nil {
			return err
		}
		repo, err := client.UndeleteRepo(ctx, project, name, request)
		if bothy.HasCode(err, bothy.CodeAlreadyExists) {
			return shell.Explain(err).WithHint("Choose another: bothy repo undelete %s --as NAME", args[0])
		}
		return done(sh, err, repo, "Undeleted %s/%s", repo.Project, repo.Name)
	})
}
