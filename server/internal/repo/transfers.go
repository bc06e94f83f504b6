package repo

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
)

// maxHeldUpload is how much of a stream waits in memory, at its client's pace.
const maxHeldUpload = 256 << 10

// Transfer is the answer about one object of an LFS batch. With neither a link
// nor an error, there is nothing to do.
type Transfer struct {
	Link *blob.Link
	Err  error
}

// Uploads gives links for the objects that the repository lacks, and leases them all.
func (s *Service) Uploads(ctx context.Context, grant access.Grant, pointers []lfs.Pointer) ([]Transfer, error) {
	if err := grant.CheckWrite(); err != nil {
		return nil, err
	}
	_, state, err := s.openFor(ctx, grant)
	if err != nil {
		return nil, err
	}
	present, err := s.lease(ctx, grant.Repo.ID, pointers, time.Now().Add(s.uploadGrace()))
	if err != nil {
		return nil, err
	}
	transfers := make([]Transfer, len(pointers))
	for i, pointer := range pointers {
		if present[i] || pointer.Size == 0 {
			continue
		}
		if transfers[i].Err = contract.Refusal(state.Contract.CheckObject("object "+pointer.OID[:12], pointer.Size)...); transfers[i].Err != nil {
			continue
		}
		link, err := s.config.Links.UploadLink(ctx, lfs.Key(grant.Repo.ID, pointer.OID), digest(pointer))
		if err != nil {
			return nil, problem.Outage(blobStore, err)
		}
		transfers[i].Link = &link
	}
	return transfers, nil
}

// Downloads gives links for the objects that this repository holds.
func (s *Service) Downloads(ctx context.Context, grant access.Grant, pointers []lfs.Pointer) ([]Transfer, error) {
	present, err := s.stored(ctx, grant.Repo.ID, pointers)
	if err != nil {
		return nil, err
	}
	transfers := make([]Transfer, len(pointers))
	for i, pointer := range pointers {
		if !present[i] {
			transfers[i].Err = problem.New(problem.NotFound, "this repository has no such object")
			continue
		}
		link, err := s.config.Links.DownloadLink(ctx, lfs.Key(grant.Repo.ID, pointer.OID), "")
		if err != nil {
			return nil, problem.Outage(blobStore, err)
		}
		transfers[i].Link = &link
	}
	return transfers, nil
}

// Stage turns a stream of any size into a put: inline if it is small enough, else by way of LFS.
func (s *Service) Stage(ctx context.Context, grant access.Grant, path string, stream io.Reader) (models.Change, error) {
	change := models.Change{Op: models.ChangeOpPut, Path: path}
	if err := cmp.Or(grant.CheckWrite(), contract.Refusal(contract.CheckPath(path)...), grant.CheckWrite(path)); err != nil {
		return change, err
	}
	r, state, err := s.openFor(ctx, grant)
	if err != nil {
		return change, err
	}
	inlineLimit := state.Contract.InlineLimit(path)
	held := min(inlineLimit, maxHeldUpload)
	start, err := io.ReadAll(io.LimitReader(stream, held+1))
	if err != nil {
		return change, cutOff(err)
	}
	if int64(len(start)) <= held {
		change.Base64 = &start
		return change, nil
	}
	// The object's key is its hash, which is known only at the end.
	spool, err := r.store.CreateTemp()
	if err != nil {
		return change, err
	}
	defer func() { _, _ = spool.Close(), os.Remove(spool.Name()) }()
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(spool, hash), io.MultiReader(bytes.NewReader(start), io.LimitReader(stream, max(inlineLimit, state.Contract.MaxFileBytes))))
	if _, onDisk := errors.AsType[*os.PathError](err); onDisk {
		return change, problem.Outage("the repository's storage", err)
	} else if err != nil {
		return change, cutOff(err)
	}
	if size <= inlineLimit {
		change.Base64 = new(make([]byte, size))
		_, err := spool.ReadAt(*change.Base64, 0)
		return change, err
	}
	if err := contract.Refusal(state.Contract.CheckObject(path, size)...); err != nil {
		return change, err
	}
	pointer := lfs.Pointer{OID: hex.EncodeToString(hash.Sum(nil)), Size: size}
	change.LFS = &models.LFSObject{OID: pointer.OID, Size: size}
	return change, s.storeObject(ctx, &job{grant: grant}, pointer, io.NewSectionReader(spool, 0, size))
}

func cutOff(cause error) error {
	return problem.New(problem.InvalidRequest, "the upload was cut off").WithHint("Nothing was changed. Send it again.").WithCause(cause)
}
