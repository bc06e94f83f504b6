package control

import (
	"context"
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

func fileLinks(tokenID string) string { return "links:" + tokenID }

// CreateFileLink lets whoever has the link move one file as the caller. The repository checks the caller's rights again at that time.
func (s *Service) CreateFileLink(ctx context.Context, c Caller, baseURL, name string, request models.CreateFileLinkRequest) (models.FileLink, error) {
	return update(ctx, s, func(tx *catalog.Tx) (none models.FileLink, _ error) {
		project, err := c.visibleProject(tx, name)
		if err != nil {
			return none, err
		}
		if _, err := s.locate(tx, c, name, request.Repo); err != nil {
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
		made := s.mint(tx, c.user, catalog.Token{
			Kind: catalog.FileLink, Holder: fileLinks(c.token.ID), Parent: c.token.Hash, ExpiresAt: c.token.ExpiresAt,
			Transfer: catalog.Transfer{Project: name, Repo: request.Repo, Path: request.Path, Upload: request.Upload, Version: request.Version, Message: request.Message},
		}, linkLifetime)
		return models.FileLink{URL: baseURL + LinkPath + "?key=" + made.Token, ExpiresAt: *made.ExpiresAt}, nil
	})
}

// FileLink returns a link's id, and what it allows.
func (s *Service) FileLink(ctx context.Context, key string) (id string, _ catalog.Transfer, _ error) {
	link, err := view(ctx, s, func(tx *catalog.Tx) (catalog.Token, error) {
		if _, err := s.authenticate(tx, s.ViaLink(key)); err != nil {
			return catalog.Token{}, problem.New(problem.Forbidden, "the link is unknown, has expired, or ended with its maker's access").WithHint("Ask for a new link.")
		}
		return s.liveToken(tx, hashOf(key), catalog.FileLink)
	})
	return link.ID, link.Transfer, err
}
