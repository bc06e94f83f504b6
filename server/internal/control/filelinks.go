package control

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

const (
	// LinkPath is where links to files lead. The key is in the query, which is never logged.
	LinkPath = "/transfer"

	linkLifetime = 15 * time.Minute
	linksKept    = 100
)

// Transfer is what a link allows. It is stored, so its JSON must not change.
type Transfer struct {
	Project string `json:"project"`
	Repo    string `json:"repo"`
	// RepoID ends the link if the names come to mean another repository.
	RepoID string `json:"repo_id"`
	Path   string `json:"path"`
	Upload bool   `json:"upload,omitempty"`
	// Version is the one to download, or an upload's base.
	Version *int64 `json:"version,omitempty"`
	Message string `json:"message,omitempty"`
}

func sealerOf(key string) cipher.AEAD {
	sum := sha256.Sum256([]byte("seal " + key))
	block, _ := aes.NewCipher(sum[:])                // Only a wrong length fails.
	sealer, _ := cipher.NewGCMWithRandomNonce(block) // Only another cipher fails.
	return sealer
}

func fileLinks(tokenID string) string { return "links:" + tokenID }

// CreateFileLink lets whoever has the link move one file as the caller. The repository checks the caller's rights again at that time.
func (s *Service) CreateFileLink(ctx context.Context, c Caller, baseURL, name string, request models.CreateFileLinkRequest) (models.FileLink, error) {
	return update(ctx, s, func(tx *catalog.Tx) (none models.FileLink, _ error) {
		project, err := c.visibleProject(tx, name)
		if err != nil {
			return none, err
		}
		location, err := s.locate(tx, c, name, request.Repo)
		if err != nil {
			return none, err
		}
		if err := pathrule.Check(request.Path); err != nil {
			return none, problem.New(problem.InvalidRequest, "the path %s %v", quote(request.Path), err).WithHint("Give a file's path, such as reports/q3.pdf.")
		}
		writable := c.readReach(tx, project.ID).and(c.token.WritePaths)
		if request.Upload && (project.role == catalog.Reader || c.token.ReadOnly || !writable.covers(request.Repo+"/"+request.Path)) {
			return none, problem.New(problem.Forbidden, "this token may not write %s", quote(request.Path)).WithHint("Choose a path that it may write.")
		}
		s.keepNewest(tx, fileLinks(c.token.ID), linksKept-1)
		key := newSecret()
		plain, err := json.Marshal(Transfer{name, request.Repo, location.RepoID, request.Path, request.Upload, request.Version, request.Message})
		made := s.storeSecret(tx, key, c.user, catalog.Token{
			Kind: catalog.FileLink, Holder: fileLinks(c.token.ID), Parent: c.token.Hash, ExpiresAt: c.token.ExpiresAt, Sealed: sealerOf(key).Seal(nil, nil, plain, nil),
		}, linkLifetime)
		return models.FileLink{URL: baseURL + LinkPath + "?key=" + key, ExpiresAt: *made.ExpiresAt}, err
	})
}

// FileLink returns a link's id, and what it allows.
func (s *Service) FileLink(ctx context.Context, key string) (id string, transfer Transfer, err error) {
	ended := problem.New(problem.Forbidden, "the link is unknown, has expired, or ended with its maker's access").WithHint("Ask for a new link.")
	err = s.config.Catalog.View(ctx, func(tx *catalog.Tx) error {
		caller, err := s.authenticate(tx, s.ViaLink(key))
		if err != nil {
			return ended
		}
		link, _ := tx.Tokens().Get(hashOf(key))
		plain, err := sealerOf(key).Open(nil, nil, link.Sealed, nil)
		if err != nil || json.Unmarshal(plain, &transfer) != nil {
			return ended
		}
		if location, err := s.locate(tx, caller, transfer.Project, transfer.Repo); err != nil || location.RepoID != transfer.RepoID {
			return ended
		}
		id = link.ID
		return nil
	})
	return id, transfer, err
}
