package history

import (
	"context"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/report"
)

func tag(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "tag NAME [VERSION]|--list|--delete NAME",
		Short: "Name a version, and keep its content",
		Long: `Name a version, by default the latest on the server. Compaction then never removes its content,
and every command takes the name wherever it takes a version. A tag never moves.

An owner can delete any tag, and anyone else their own. If the version has been compacted and has
no other tag, deleting the tag removes its content for good.`,
		Example: `  bothy tag sent-to-client
  bothy diff --from sent-to-client
  bothy restore sent-to-client offer.docx`,
		Args: cobra.MaximumNArgs(2),
	}
	list := command.Flags().BoolP("list", "l", false, "list the tags")
	remove := command.Flags().BoolP("delete", "d", false, "delete the tag NAME")
	command.MarkFlagsMutuallyExclusive("list", "delete")
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) error {
		switch {
		case *list && len(args) > 0:
			return shell.Usagef("--list takes no name")
		case *remove && len(args) != 1:
			return shell.Usagef("name one tag to delete")
		case *remove:
			return deleteTag(ctx, sh, target, args[0])
		case len(args) == 0:
			return listTags(ctx, sh, target)
		}
		return createTag(ctx, sh, target, args[0], args[1:])
	})
}

func createTag(ctx context.Context, sh *shell.Shell, target shell.Target, name string, version []string) error {
	request := models.CreateTagRequest{Name: name}
	if len(version) > 0 {
		number, err := target.Version(ctx, version[0])
		if err != nil {
			return err
		}
		request.Version = &number
	}
	made, err := target.Repo.CreateTag(ctx, request)
	if err != nil {
		return err
	}
	if target.Checkout != nil && request.Version == nil {
		noteDifference(ctx, sh, target.Checkout.Root, made.Version)
	}
	return sh.Result(made, func() { sh.Printf("Version %d is now %s\n", made.Version, made.Name) })
}

// noteDifference says so if the files in front of the user are not the ones that were tagged. The tag stands even if it cannot tell.
func noteDifference(ctx context.Context, sh *shell.Shell, root string, tagged int64) {
	var status checkout.Status
	here, err := checkout.Run(ctx, root, checkout.Config{}, func(c *checkout.Checkout) (err error) {
		status, err = c.Status(nil)
		return err
	})
	if err == nil && here.Version != tagged {
		sh.Notef("Note: this checkout is at version %d, and the tag names version %d.\n", here.Version, tagged)
	}
	if err == nil && len(status.Changes) > 0 {
		sh.Notef("Note: the tag does not have this checkout's %s.\n", phrase.Count(len(status.Changes), "unsent change"))
	}
}

func listTags(ctx context.Context, sh *shell.Shell, target shell.Target) error {
	tags, err := target.Repo.Tags(ctx)
	if err != nil {
		return err
	}
	return sh.Result(models.TagList{Items: tags}, func() { sh.Printf("%s\n", report.Tags(tags)) })
}

func deleteTag(ctx context.Context, sh *shell.Shell, target shell.Target, name string) error {
	if err := target.Repo.DeleteTag(ctx, name); err != nil {
		return err
	}
	return sh.Result(map[string]string{"deleted": name}, func() { sh.Printf("Deleted the tag %s\n", name) })
}
