package write

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
)

// Stage turns a stream of any size into a put: inline if it is small enough, else by way of LFS.
func (s *Service) Stage(ctx context.Context, grant access.Grant, path string, base *int64, stream io.Reader) (models.Change, error) {
	change := models.Change{Op: models.ChangeOpPut, Path: path}
	if err := cmp.Or(grant.CheckWrite(), contract.Refusal(contract.CheckPath(path)...), grant.CheckWrite(path)); err != nil {
		return change, err
	}
	r, state, err := s.commits.Open(ctx, grant)
	if err != nil {
		return change, err
	}
	inlineLimit := state.Contract.InlineLimit(path, false)
	inMemory := min(inlineLimit, maxUploadInMemory)
	start, err := io.ReadAll(io.LimitReader(stream, inMemory+1))
	if err != nil {
		return change, cutOff(err)
	}
	if int64(len(start)) <= inMemory {
		change.Base64 = &start
		return change, nil
	}
	// The content goes to a temporary file, because its key in the store is its hash, which is known only at the end.
	spool, err := r.Store.CreateTemp()
	if err != nil {
		return change, problem.Outage("the repository's storage", err)
	}
	defer func() { _, _ = spool.Close(), os.Remove(spool.Name()) }()
	hash := sha256.New()
	whole := s.disk.Limit(io.MultiReader(bytes.NewReader(start), io.LimitReader(stream, max(inlineLimit, state.Contract.MaxFileBytes))), 1)
	size, err := io.Copy(io.MultiWriter(spool, hash), whole)
	if _, onDisk := errors.AsType[*os.PathError](err); onDisk || whole.Refusal != nil {
		return change, problem.Outage("the repository's storage", err)
	} else if err != nil {
		return change, cutOff(err)
	}
	grows := false
	if size > inlineLimit && size <= state.Contract.MaxFileBytes && !state.Contract.TextOnly && !startsAsBinary(spool) {
		if grows, err = staysText(r, state, path, base, size); err != nil {
			return change, err
		}
	}
	if grows && size > lfs.MaxTextSize {
		return change, contract.Refusal(contract.TextTooLarge(path, size))
	}
	if size <= inlineLimit || grows {
		if err := budget.HoldUntilReply(ctx, budget.DecodedByteCost*size); err != nil {
			return change, err
		}
		change.Base64 = new(make([]byte, size))
		_, err := spool.ReadAt(*change.Base64, 0)
		return change, err
	}
	if err := contract.Refusal(state.Contract.CheckObject(path, size)...); err != nil {
		return change, err
	}
	pointer := lfs.Pointer{OID: hex.EncodeToString(hash.Sum(nil)), Size: size}
	change.LFS = &models.LFSObject{OID: pointer.OID, Size: size}
	holds := s.lfs.NewHolds(grant.Repo.ID)
	holds.Uploader = s.uploader(grant)
	return change, holds.Upload(ctx, pointer, io.NewSectionReader(spool, 0, size))
}

// CheckStaged refuses a change from Stage unless its content has the SHA-256 that the sender named.
func CheckStaged(change models.Change, want string) error {
	var got string
	if change.LFS != nil {
		got = change.LFS.OID
	} else {
		sum := sha256.Sum256(*change.Base64)
		got = hex.EncodeToString(sum[:])
	}
	if got == want {
		return nil
	}
	return problem.New(problem.InvalidRequest, "the upload does not have the SHA-256 that was given for it").
		WithHint("Nothing was changed. The file changed while it was sent, or was damaged on the way. Send it again.")
}

func startsAsBinary(file io.ReaderAt) bool {
	start := make([]byte, lfs.SniffSize)
	n, _ := file.ReadAt(start, 0) // A file that cannot be read fails again when it is stored.
	return lfs.IsBinary(start[:n])
}

func cutOff(cause error) error {
	return problem.New(problem.InvalidRequest, "the upload was cut off").WithHint("Nothing was changed. Send it again.").WithCause(cause)
}
