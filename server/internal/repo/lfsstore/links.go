package lfsstore

import (
	"context"
	"io"
	"time"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
)

// Transfer is the answer about one object of an LFS batch. With neither a link
// nor an error, the client has nothing to do.
type Transfer struct {
	Link *blob.Link
	Err  error
}

// Uploads leases the objects, and gives links for those that the repository lacks and its contract allows.
func (s *Store) Uploads(ctx context.Context, repoID string, by Uploader, rules contract.Contract, pointers []lfs.Pointer) ([]Transfer, error) {
	names, err := by.Claimant.namesOf(pointers)
	if err != nil {
		return nil, err
	}
	present, err := s.leaseNamed(ctx, repoID, names, pointers, time.Now().Add(s.UploadGrace()))
	if err != nil {
		return nil, err
	}
	transfers := make([]Transfer, len(pointers))
	var wanted []lfs.Pointer
	var places []int
	for i, pointer := range pointers {
		if present[i] || pointer.Size == 0 {
			continue
		}
		transfers[i].Err = contract.Refusal(rules.CheckObject("object "+pointer.OID[:12], pointer.Size)...)
		if transfers[i].Err == nil {
			wanted, places = append(wanted, pointer), append(places, i)
		}
	}
	if err := s.admit(repoID, by, wanted...); err != nil {
		return nil, err
	}
	for _, i := range places {
		pointer := pointers[i]
		link, err := s.config.Links.UploadLink(ctx, lfs.Key(repoID, names[i]), Digest(pointer))
		if err != nil {
			return nil, Outage(err)
		}
		transfers[i].Link = &link
	}
	return transfers, nil
}

// Downloads gives links for the objects that the repository holds and a version names. An upload alone has passed no check.
func (s *Store) Downloads(ctx context.Context, repoID string, pointers []lfs.Pointer, named func(lfs.Pointer) bool) ([]Transfer, error) {
	present, err := s.stored(ctx, repoID, oidsOf(pointers), pointers)
	if err != nil {
		return nil, err
	}
	transfers := make([]Transfer, len(pointers))
	for i, pointer := range pointers {
		if !present[i] || !named(pointer) {
			transfers[i].Err = problem.New(problem.NotFound, "this repository has no such object")
			continue
		}
		transfers[i].Link, err = s.DownloadLink(ctx, repoID, pointer, "")
		if err != nil {
			return nil, err
		}
	}
	return transfers, nil
}

// DownloadLink gives a link to one object. A browser saves it under fileName, if that is given.
func (s *Store) DownloadLink(ctx context.Context, repoID string, pointer lfs.Pointer, fileName string) (*blob.Link, error) {
	link, err := s.config.Links.DownloadLink(ctx, lfs.Key(repoID, pointer.OID), fileName)
	if err != nil {
		return nil, Outage(err)
	}
	return &link, nil
}

// VersionLink is like DownloadLink, for a client that follows redirects blindly. The link leads to this
// server, so its reply can name the version that was read, and the client's token reaches no other host.
func (s *Store) VersionLink(ctx context.Context, repoID string, pointer lfs.Pointer, fileName string, version int64) (*blob.Link, error) {
	link, err := s.config.Relay.VersionLink(ctx, lfs.Key(repoID, pointer.OID), fileName, version)
	if err != nil {
		return nil, Outage(err)
	}
	return &link, nil
}

// OpenChecked is Open for a pointer that a caller gave, whose size may be wrong.
func (s *Store) OpenChecked(ctx context.Context, repoID string, pointer lfs.Pointer) (io.ReadCloser, error) {
	if err := s.config.Blobs.Verify(ctx, lfs.Key(repoID, pointer.OID), Digest(pointer)); err != nil {
		return nil, Outage(err)
	}
	return s.Open(ctx, repoID, pointer)
}

// Open streams an object's content.
func (s *Store) Open(ctx context.Context, repoID string, pointer lfs.Pointer) (io.ReadCloser, error) {
	content, _, err := s.config.Blobs.Open(ctx, lfs.Key(repoID, pointer.OID), 0)
	if err != nil {
		return nil, Outage(err)
	}
	return content, nil
}
