package browse

import (
	"context"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

// cellsPerPage is the most that the server gives, since it opens the workbook again for each page.
const cellsPerPage = 20_000

func printCells(ctx context.Context, sh *shell.Shell, repo *bothy.Repo, params models.GetCellsParams) error {
	params.Limit = new(cellsPerPage)
	whole := models.SheetCellPage{Items: []models.SheetCell{}}
	for page, err := range repo.Cells(ctx, params) {
		if err != nil {
			return err
		}
		if whole.Version = page.Version; sh.JSON {
			whole.Items = append(whole.Items, page.Items...)
			continue
		}
		for _, cell := range page.Items {
			sh.Printf("%s\n", phrase.Line(cell.Line))
		}
	}
	return sh.Result(whole, func() { sh.Notef("These are the cells of version %d.\n", whole.Version) })
}
