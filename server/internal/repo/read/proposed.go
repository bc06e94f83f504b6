package read

import (
	"context"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// DiffProposed compares a version with what a dry run at that version would make of it.
func (s *Service) DiffProposed(ctx context.Context, grant access.Grant, version int64, files []repo.ProposedFile) (diffs []models.FileDiff, _ error) {
	r, err := s.Open(ctx, grant, Page{Version: &version})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	before, err := r.treeAt(version)
	if err != nil {
		return nil, err
	}
	err = r.Work(ctx, budget.Computing, func(ctx context.Context) error {
		for _, file := range files {
			pointer, _ := lfs.Parse(file.Content)
			now := listedFile{path: file.Change.Path, entry: file.Entry, info: gitstore.BlobInfo{Size: int64(len(file.Content)), Pointer: pointer}}
			r.proposed = gitstore.File{Entry: file.Entry, Content: file.Content}
			item, err := r.compare(ctx, file.Change, before, now)
			if err != nil {
				return err
			}
			diffs = append(diffs, item)
		}
		return nil
	})
	return diffs, r.Explain(ctx, err)
}

// blob reads a file outside LFS, which may be the one that a dry run proposes.
func (r *Reader) blob(file listedFile) ([]byte, error) {
	if file.entry.ID == r.proposed.ID {
		return r.proposed.Content, nil
	}
	return r.objects.Blob(file.entry.ID)
}
