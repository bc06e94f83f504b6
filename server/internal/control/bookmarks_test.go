package control_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
)

func TestABookmarkKeepsWhatWasNewForOneVisit(t *testing.T) {
	p := newPlane(t)
	olga := p.acme()
	look := func(request models.SetBookmarkRequest) {
		must(p.SetBookmark(t.Context(), olga, "acme", "files", request))(t)
	}
	is := func(seen, since int64, first bool) {
		t.Helper()
		assert.Equal(t, models.Bookmark{Seen: &seen, Since: &since, FirstVisit: first}, must(p.replica().Bookmark(t.Context(), olga, "acme", "files"))(t))
	}
	look(models.SetBookmarkRequest{Seen: 3})
	look(models.SetBookmarkRequest{Seen: 5})
	is(5, 3, true)
	p.advance(time.Hour)
	is(5, 5, false)
	look(models.SetBookmarkRequest{Seen: 9})
	is(9, 5, false)
	look(models.SetBookmarkRequest{Seen: 9, CaughtUp: true})
	is(9, 9, false)
	look(models.SetBookmarkRequest{Seen: 2}) // A restored backup has fewer versions.
	is(2, 2, false)
	assert.Nil(t, must(p.Bookmark(t.Context(), p.admin, "acme", "files"))(t).Seen, "each person has their own")
	assert.Nil(t, must(p.Bookmark(t.Context(), olga, "acme", "brain"))(t).Seen, "each repository has its own")
}
