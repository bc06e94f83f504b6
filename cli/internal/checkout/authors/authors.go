// Package authors finds who wrote their side of each place of a conflict. That is often not whoever last changed the file.
//
// It goes back through the file's versions, and merges each with the user's text. A place was written by
// the version before which it was not that conflict. Unlike blame, this also finds who deleted something.
package authors

import (
	"context"
	"io"
	"slices"
	"time"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/snapshot"
)

// A conflict is of use without its authors, so the search gives up early.
const (
	maxVersions   = 200
	commandBudget = 10 * time.Second
)

// Question describes a conflict between a working file and its head.
type Question struct {
	// Path is the head's path.
	Path   string
	Places []merge.Place
	// PlacesWith returns the places that the conflict would have if the head held another text.
	PlacesWith func(theirs []byte) []merge.Place
}

// Finder answers the questions of one command.
type Finder struct {
	store   *state.Store
	connect func() (*bothy.Client, error)
	spent   time.Duration
}

// New returns a Finder, which calls connect whenever it needs the server.
func New(store *state.Store, connect func() (*bothy.Client, error)) *Finder {
	return &Finder{store: store, connect: connect}
}

// Find returns an author for each place. It is nil if the server cannot be reached, or if the place is too far back.
func (f *Finder) Find(ctx context.Context, q Question) []*snapshot.Author {
	found := make([]*snapshot.Author, len(q.Places))
	client, err := f.connect()
	if err != nil {
		return found
	}
	ctx, cancel := context.WithTimeout(ctx, commandBudget-f.spent)
	defer cancel()
	defer func(began time.Time) { f.spent += time.Since(began) }(time.Now())

	repo := client.With(bothy.WithPatience(0)).Repo(f.store.Project, f.store.Repo)
	path, read := q.Path, 0
	for item, err := range repo.History(ctx, models.ListHistoryParams{Path: &q.Path, Version: &f.store.Version, Limit: new(maxVersions)}) {
		if err != nil {
			break
		}
		path = pathBefore(item, path)
		earlier, err := placesAt(ctx, repo, path, item.Version-1, q)
		if err != nil {
			break
		}
		for i, place := range q.Places {
			if found[i] == nil && !place.IsAmong(earlier, q.Places) {
				found[i] = &snapshot.Author{Version: item.Version, User: item.User, Agent: item.Agent, Run: item.Run}
			}
		}
		read++
		if read == maxVersions || !slices.Contains(found, nil) {
			break
		}
	}
	return found
}

func pathBefore(item models.HistoryItem, path string) string {
	for _, change := range item.Changes {
		if change.Path == path && change.From != "" {
			return change.From
		}
	}
	return path
}

// placesAt returns the places that the conflict has with one version of the file, and none if the file was not there.
func placesAt(ctx context.Context, repo *bothy.Repo, path string, version int64, q Question) ([]merge.Place, error) {
	file, err := repo.File(ctx, models.GetFileParams{Path: path, Version: &version})
	if bothy.HasCode(err, bothy.CodeNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, snapshot.MaxFileSize))
	if err != nil {
		return nil, err
	}
	return q.PlacesWith(text), nil
}
