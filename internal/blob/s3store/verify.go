package s3store

import (
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"bothy.example/bothy/internal/blob"
)

// stagingPrefix is where uploads wait until Verify has checked them. No download link points there.
const stagingPrefix = "uploads/"

// checksum returns a digest's SHA-256 in base64, as S3 expects it.
func checksum(digest blob.Digest) string {
	sum, _ := hex.DecodeString(digest.SHA256) // No content matches a malformed digest.
	return base64.StdEncoding.EncodeToString(sum)
}

// Verify implements blob.Store. If the object is a staged upload, Verify checks it and moves it to
// its key.
func (s *Store) Verify(ctx context.Context, key string, want blob.Digest) error {
	storedErr := s.verifyStored(ctx, key, want)
	if !errors.Is(storedErr, blob.ErrNotFound) && !errors.Is(storedErr, blob.ErrMismatch) {
		return storedErr
	}
	// The verdict on checksums may have been different when the link was issued, so it is not asked.
	if err := s.promote(ctx, key, want); !errors.Is(err, blob.ErrNotFound) {
		return err
	}
	return s.verifyStored(ctx, key, want) // Another replica may just have promoted it.
}

func (s *Store) verifyStored(ctx context.Context, key string, want blob.Digest) error {
	head, err := s.head(ctx, key)
	switch {
	case err != nil:
		return err
	case aws.ToInt64(head.ContentLength) != want.Size:
		return blob.ErrMismatch
	case head.Metadata[checkedField] == want.SHA256:
		return nil
	case aws.ToString(head.ChecksumSHA256) == checksum(want):
		// Some stores record a checksum without comparing it to the bytes, so trust it only if this
		// store enforces checksums.
		if verdict, err := s.recordedVerdict(ctx); verdict == enforced || err != nil {
			return err
		}
	}
	content, _, err := s.Open(ctx, key, 0)
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(io.Discard, blob.Checked(content, want))
	return err
}

// promote streams a staged upload to its key through Put, which hashes it. A server-side copy would
// be cheaper, but the upload could be replaced between the hashing and the copy.
func (s *Store) promote(ctx context.Context, key string, want blob.Digest) error {
	content, info, err := s.Open(ctx, stagingPrefix+key, 0)
	if err != nil {
		return err
	}
	defer content.Close()
	if info.Size != want.Size {
		return blob.ErrMismatch
	}
	if err := s.Put(ctx, key, content, want); err != nil {
		return err
	}
	_ = s.Delete(ctx, stagingPrefix+key) // If this fails, SweepUploads removes the upload later.
	return nil
}

// SweepUploads implements blob.Store. S3 keeps nothing of a PUT that was cut off, so the only
// leftovers are staged uploads that were never verified.
func (s *Store) SweepUploads(ctx context.Context, before time.Time) error {
	for upload, err := range s.List(ctx, stagingPrefix) {
		if err == nil && upload.Modified.Before(before) {
			err = s.Delete(ctx, upload.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
