package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"bothy.example/bothy/gen/models"
)

const (
	imageWidth = 1200
	// maxImageBytes is, once in base64, below the 5 MB that models' APIs take.
	maxImageBytes = 3 << 20
)

// readImage gives a page as a picture, which it makes smaller until a model can take it.
func readImage(ctx context.Context, repo repository, in readInput) (answer, error) {
	page, err := strconv.Atoi(cmp.Or(strings.TrimSpace(in.Pages), "1"))
	if err != nil || page < 1 {
		return answer{}, usage("an image shows one page, and %q is not a page's number", in.Pages).WithHint("Call read once for each page.")
	}
	for width := imageWidth; ; width = width * 2 / 3 {
		content, err := repo.Page(ctx, models.GetPageParams{Path: in.Path, Version: in.Version, Page: &page, Width: &width})
		if err != nil {
			return answer{}, err
		}
		png, err := io.ReadAll(io.LimitReader(content, maxImageBytes+1))
		content.Close()
		if err != nil || len(png) <= maxImageBytes {
			return answer{text: fmt.Sprintf("%s at version %d, page %d", in.Path, content.Version, page), png: png}, err
		}
	}
}
