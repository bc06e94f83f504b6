package admin

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func projectUsage(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "usage [PROJECT]",
		Short: "Show the bytes that each project stores, or each repository of one",
		Long: `Show the bytes that each project you own stores, with all its history, largest first. With PROJECT,
show each of its repositories. What is deleted counts until it can no longer be undeleted.`,
		Args: cobra.MaximumNArgs(1),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		if len(args) == 0 {
			return printAllUsage(ctx, sh, client)
		}
		usage, err := client.ProjectUsage(ctx, args[0])
		if err != nil {
			return err
		}
		var rows [][]string
		for _, repo := range usage.Repos {
			now := "now " + phrase.Size(repo.Usage.TreeBytes+repo.Usage.LFSBytes) + " in " + phrase.Count(repo.Usage.Files, "file")
			rows = append(rows, []string{usage.Project + "/" + repo.Name, phrase.Size(repo.Usage.StoredBytes), now, deletion(repo.DeletedAt)})
		}
		return sh.Result(usage, func() { sh.Columns(append(rows, []string{"total", phrase.Size(usage.StoredBytes)})) })
	})
}

func printAllUsage(ctx context.Context, sh *shell.Shell, client *bothy.Client) error {
	listing := shell.Listing[models.ProjectUsage]{Items: []models.ProjectUsage{}}
	for _, deleted := range []bool{false, true} {
		for project, err := range client.Projects(ctx, models.ListProjectsParams{Deleted: shell.Optional(deleted)}) {
			if err != nil {
				return err
			}
			if project.Role != models.RoleOwner {
				continue
			}
			if deleted {
				project.Name = project.ID
			}
			usage, err := client.ProjectUsage(ctx, project.Name)
			if err != nil {
				return err
			}
			listing.Items = append(listing.Items, usage)
		}
	}
	slices.SortStableFunc(listing.Items, func(a, b models.ProjectUsage) int { return cmp.Compare(b.StoredBytes, a.StoredBytes) })
	return sh.Result(listing, func() {
		var rows [][]string
		var total int64
		for _, usage := range listing.Items {
			rows = append(rows, []string{usage.Project, phrase.Size(usage.StoredBytes), deletion(usage.DeletedAt)})
			total += usage.StoredBytes
		}
		if len(rows) == 0 {
			sh.Notef("You own no project\n")
			return
		}
		sh.Columns(append(rows, []string{"total", phrase.Size(total)}))
	})
}

func deletion(at *time.Time) string {
	if at == nil {
		return ""
	}
	return "deleted " + phrase.Time(*at)
}
