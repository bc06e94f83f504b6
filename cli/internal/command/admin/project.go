package admin

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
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
				return []string{project.Name, string(project.Role), "deleted " + phrase.Time(*project.DeletedAt), "id " + project.ID}
			}
			if len(project.FormerNames) > 0 {
				return []string{project.Name, string(project.Role), "formerly " + strings.Join(project.FormerNames, ", ")}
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
			return shell.Usagef("%q names a repository", args[0]).WithHint("To delete only that, use: bothy repo delete")
		}
		err := client.DeleteProject(ctx, args[0])
		_ = sh.ForgetCredentials() // A cached credential would make the name mean the old project for a few seconds more.
		return done(sh, err, map[string]string{"deleted": args[0]}, "Deleted %s. For seven days: bothy project undelete %[1]s", args[0])
	})
}

func undeleteProject(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "undelete PROJECT|ID",
		Short: "Bring back a deleted project",
		Long: `Bring back a deleted project. A name means the last project of that name to be deleted.
"bothy project list --deleted" shows the ids.`,
		Example: "  bothy project undelete p4xw9cq2m7kd3hv5n --as acme-2025",
		Args:    cobra.ExactArgs(1),
	}
	var request models.UndeleteProjectRequest
	command.Flags().StringVar(&request.Name, "as", "", "give it the new `NAME`")
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		id, err := deletedProjectID(ctx, client, args[0])
		if err != nil {
			return err
		}
		var project models.Project
		if id == "" {
			project, err = client.UndeleteProject(ctx, args[0]) // The server says why the caller may not.
		} else {
			project, err = client.UndeleteProjectByID(ctx, id, request)
		}
		if id != "" && bothy.HasCode(err, bothy.CodeAlreadyExists) {
			failure := shell.Failf("another project has that name now").WithHint("Choose another: bothy project undelete %s --as NAME", id)
			failure.Code = bothy.CodeAlreadyExists
			return failure
		}
		return done(sh, err, project, "Undeleted %s", project.Name)
	})
}

// deletedProjectID finds a project that the caller can undelete, or returns "".
func deletedProjectID(ctx context.Context, client *bothy.Client, nameOrID string) (string, error) {
	deleted, err := bothy.Collect(client.Projects(ctx, models.ListProjectsParams{Deleted: new(true)}))
	id, last := "", time.Time{}
	for _, project := range deleted {
		if project.ID == nameOrID {
			return project.ID, err
		}
		if project.Name == nameOrID && project.DeletedAt.After(last) {
			id, last = project.ID, *project.DeletedAt
		}
	}
	return id, err
}

func renameProject(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "rename PROJECT NEW-NAME",
		Short: "Give a project another name",
		Long: `Give a project another name. The old name still leads to it, so checkouts, Git remotes, tokens and
links keep working. Nobody can take the old name until "bothy project release".`,
		Example: "  bothy project rename acme acme-audit",
		Args:    cobra.ExactArgs(2),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		project, err := client.RenameProject(ctx, args[0], args[1])
		if args[0] == args[1] {
			return done(sh, err, project, "The project is called %s", project.Name)
		}
		return done(sh, err, project, "Renamed %s to %s. The old name keeps working until: bothy project release %[1]s", args[0], project.Name)
	})
}

func releaseProjectName(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "release FORMER-NAME",
		Short: "Free a name that a project had before a rename",
		Long: `Free a name that a project had before a rename. Checkouts, Git remotes and links that use the name
stop working, and anyone may take it. "bothy checkout NEW-NAME DIR" moves a checkout to the new name.`,
		Args: cobra.ExactArgs(1),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		err := client.ReleaseProjectName(ctx, args[0], args[0])
		_ = sh.ForgetCredentials() // A cached credential would keep the name working for a few seconds more.
		return done(sh, err, map[string]string{"released": args[0]}, "Released the name %s", args[0])
	})
}
