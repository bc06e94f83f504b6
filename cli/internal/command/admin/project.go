package admin

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

func createProject(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:     "create PROJECT",
		Short:   `Create a project, with its repository "files"`,
		Example: "  bothy project create acme",
		Args:    cobra.ExactArgs(1),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		project, err := client.CreateProject(ctx, models.CreateProjectRequest{Name: args[0]})
		return done(sh, err, project, "Created %s. Next: bothy checkout %[1]s", project.Name)
	})
}

func listProjects(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List projects, with your role in each", Args: cobra.NoArgs}
	deleted := command.Flags().Bool("deleted", false, "list those that can be undeleted instead")
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, _ []string) error {
		projects := client.Projects(ctx, models.ListProjectsParams{Deleted: shell.Optional(*deleted)})
		return shell.Table(sh, projects, limit, "No projects", func(project models.Project) []string {
			if project.DeletedAt != nil {
				return []string{project.Name, string(project.Role), "deleted " + shell.Time(*project.DeletedAt)}
			}
			return []string{project.Name, string(project.Role)}
		})
	})
}

func deleteProject(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "delete PROJECT",
		Short: "Delete a project and its repositories, undoably for seven days",
		Args:  cobra.ExactArgs(1),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		if strings.Contains(args[0], "/") {
			return shell.Usagef("%q names a repository, and only a whole project can be deleted", args[0])
		}
		err := client.DeleteProject(ctx, args[0])
		_ = sh.ForgetCredentials() // A cached credential would make the name mean the old project for up to five minutes.
		return done(sh, err, map[string]string{"deleted": args[0]}, "Deleted %s. For seven days: bothy project undelete %[1]s", args[0])
	})
}

func undeleteProject(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "undelete PROJECT",
		Short: "Bring back the last deleted project of this name",
		Args:  cobra.ExactArgs(1),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		project, err := client.UndeleteProject(ctx, args[0])
		return done(sh, err, project, "Undeleted %s", project.Name)
	})
}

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
		project, name, _ := strings.Cut(args[0], "/")
		if project == "" || name == "" {
			return shell.Usagef("%q needs a project and a name, as in acme/brain", args[0])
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
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		project, err := projectIn(sh, args)
		if err != nil {
			return err
		}
		return shell.Table(sh, client.Repos(ctx, project), limit, "No repositories", func(repo models.Repository) []string {
			return []string{repo.Project + "/" + repo.Name, string(repo.Kind), "cell " + repo.Cell}
		})
	})
}
