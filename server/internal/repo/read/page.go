package read

import (
	"context"
	"errors"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
)

// Renderer draws a page of a document as a PNG, or gives an artifact.NoImageError.
type Renderer interface {
	Render(ctx context.Context, repoID string, document ledger.Document, page, width int) ([]byte, error)
}

// imageKey names a picture by its document's content, so that a moved file or a later version shares it.
type imageKey struct {
	sha256      string
	page, width int
}

// PageImage returns a page of a PDF or an image as a PNG.
func (r *Reader) PageImage(ctx context.Context, path string, page, width int) ([]byte, error) {
	file, err := r.findFile(r.resolve(path))
	if err != nil {
		return nil, err
	}
	document, err := repo.Document(r.objects, file.path, file.entry, file.info)
	if err != nil {
		return nil, err
	}
	key := imageKey{document.SHA256, page, width}
	image, cached := r.service.images.Get(key)
	if cached {
		return image, nil
	}
	err = r.Work(ctx, budget.Rendering, func(ctx context.Context) (err error) {
		image, err = r.service.renderer.Render(ctx, r.grant.Repo.ID, document, page, width)
		return err
	})
	if reason, ok := errors.AsType[artifact.NoImageError](err); ok {
		return nil, problem.New(problem.InvalidRequest, "page %d of %q cannot be shown: %s", page, file.path, reason).
			WithHint("The manifest gives a document's format and pages. Its parsed text can be read in any format.")
	} else if err != nil {
		return nil, err
	}
	r.service.images.Add(key, image, len(image))
	return image, nil
}
