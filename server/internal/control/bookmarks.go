package control

import (
	"context"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
)

// visitGap is how long after a person's last look their visit ends.
const visitGap = 30 * time.Minute

// Bookmark says how far the caller has read a repository's history.
func (s *Service) Bookmark(ctx context.Context, c Caller, project, repo string) (models.Bookmark, error) {
	return view(ctx, s, func(tx *catalog.Tx) (models.Bookmark, error) {
		marks, err := s.bookmarks(tx, c, project, repo)
		if err != nil {
			return models.Bookmark{}, err
		}
		if mark, found := marks.Get(c.user.ID); found {
			return showBookmark(s.inThisVisit(mark)), nil
		}
		return models.Bookmark{FirstVisit: true}, nil
	})
}

// SetBookmark records that the caller has looked at a repository's history.
func (s *Service) SetBookmark(ctx context.Context, c Caller, project, repo string, request models.SetBookmarkRequest) (models.Bookmark, error) {
	return update(ctx, s, func(tx *catalog.Tx) (models.Bookmark, error) {
		marks, err := s.bookmarks(tx, c, project, repo)
		if err != nil {
			return models.Bookmark{}, err
		}
		mark, found := marks.Get(c.user.ID)
		mark = s.inThisVisit(mark)
		if !found || request.CaughtUp || request.Seen < mark.Since {
			mark.Since, mark.First = request.Seen, !found
		}
		mark.Seen, mark.At = request.Seen, s.now()
		marks.Put(c.user.ID, mark)
		return showBookmark(mark), nil
	})
}

func (s *Service) bookmarks(tx *catalog.Tx, c Caller, projectName, repoName string) (none catalog.Table[catalog.Bookmark], _ error) {
	if err := c.checkNotAgent(); err != nil {
		return none, err
	}
	project, err := c.visibleProject(tx, projectName)
	if err != nil {
		return none, err
	}
	repo, err := s.visibleRepo(tx, project, c.readReach(tx, project.ID), repoName)
	return tx.Bookmarks(repo.ID), err
}

func (s *Service) inThisVisit(mark catalog.Bookmark) catalog.Bookmark {
	if s.now().Sub(mark.At) > visitGap {
		mark.Since, mark.First = mark.Seen, false
	}
	return mark
}

func showBookmark(mark catalog.Bookmark) models.Bookmark {
	return models.Bookmark{Seen: &mark.Seen, Since: &mark.Since, FirstVisit: mark.First}
}
