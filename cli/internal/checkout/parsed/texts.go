package parsed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
)

const textsPerRequest = 1000

// lacksText reports whether a text that belongs in the checkout is not known to be on disk.
func (f *folder) lacksText(item models.ManifestItem) bool {
	_, intact := f.intact[pathrule.Fold(pathrule.TextPath(item.Path))]
	return hasText(item) && !intact
}

// fetchMissing writes the texts that the checkout lacks. It continues past one
// that cannot be written, such as one whose path is another document's folder.
func (f *folder) fetchMissing(ctx context.Context, repo *bothy.Repo, request Request, m manifest) (failure error) {
	var wanted []string
	for _, item := range m.Items {
		if f.lacksText(item) {
			wanted = append(wanted, item.Path)
		}
	}
	for paths := range slices.Chunk(wanted, textsPerRequest) {
		err := fetch(ctx, repo, models.TextsRequest{Version: request.Version, Paths: paths}, func(document string, text []byte) {
			failure = cmp.Or(failure, f.writeText(pathrule.TextPath(document), text, request.SetAside))
		})
		if err != nil {
			return err
		}
	}
	return failure
}

func fetch(ctx context.Context, repo *bothy.Repo, request models.TextsRequest, each func(document string, text []byte)) error {
	stream, err := repo.Texts(ctx, request)
	if err != nil {
		return err
	}
	defer stream.Close()
	reader, err := snapshot.NewReader(stream)
	if err != nil {
		return err
	}
	defer reader.Close()
	awaited := map[string]bool{}
	for _, path := range request.Paths {
		awaited[path] = true
	}
	for {
		file, text, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case !awaited[file.Path]:
			return fmt.Errorf("the server sent a text of %q that was not asked for", file.Path)
		}
		delete(awaited, file.Path)
		each(file.Path, text)
	}
}

// writeText keeps a file that it finds in the way with other content. Without a record, that may be someone's edit.
func (f *folder) writeText(path string, text []byte, setAside func(string) error) error {
	found, err := f.tree.Identify(path, worktree.File{})
	if err == nil && found.Size > 0 && found.Sum != worktree.Describe(text, worktree.Regular).Sum {
		err = setAside(path)
	}
	if err != nil {
		return err
	}
	return f.write(path, text)
}
