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

// fetchMissing writes the texts that are ready on the server but not on disk, and counts those that are still missing.
// It continues past one that cannot be written, such as one whose name has become too long.
func fetchMissing(ctx context.Context, tree *worktree.Tree, repo *bothy.Repo, version int64, m manifest) (missing int, failure error) {
	var wanted []string
	for _, item := range m.Items {
		if item.Status != models.ManifestItemStatusReady {
			continue
		}
		switch mode, size, err := tree.Stat(pathrule.TextPath(item.Path)); {
		case err != nil:
			missing++
			failure = cmp.Or(failure, err)
		case mode == worktree.Absent || size != item.TextSize:
			missing++
			wanted = append(wanted, item.Path)
		}
	}
	for paths := range slices.Chunk(wanted, textsPerRequest) {
		err := fetch(ctx, repo, models.TextsRequest{Version: version, Paths: paths}, func(document string, text []byte) {
			if err := write(tree, pathrule.TextPath(document), text); err != nil {
				failure = cmp.Or(failure, err)
			} else {
				missing--
			}
		})
		if err != nil {
			return missing, err
		}
	}
	return missing, failure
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

func write(tree *worktree.Tree, path string, text []byte) error {
	if mode, _, _ := tree.Stat(path); mode.IsFile() {
		if err := tree.Remove(path); err != nil {
			return err
		}
	}
	return tree.Create(path, worktree.Regular, text)
}
