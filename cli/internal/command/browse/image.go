package browse

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// openImage gets a page as a PNG. Pages is what --pages says, which must be one page.
func openImage(ctx context.Context, sh *shell.Shell, repo *bothy.Repo, params models.GetPageParams, pages string) (*bothy.Content, error) {
	page, err := strconv.Atoi(cmp.Or(strings.TrimSpace(pages), "1"))
	if err != nil || page < 1 {
		return nil, shell.Usagef("--image shows one page, and %q is not a page's number", pages).WithHint("Run it once for each page, as with --pages 7.")
	}
	if shell.IsTerminal(sh.Out) && !sh.JSON {
		return nil, shell.Usagef("a terminal cannot show a PNG").WithHint("Redirect it to a file, as with > page.png.")
	}
	params.Page = &page
	return repo.Page(ctx, params)
}
