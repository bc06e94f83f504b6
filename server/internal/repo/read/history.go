package read

import (
	"context"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo/journal"
)

// maxPageBytes ends a page of huge versions early.
const maxPageBytes = 4 << 20

// Filter selects versions. Its fields are optional, and combine.
type Filter struct {
	SinceVersion *int64
	SinceTime    *time.Time
	Path         string
	Actor        access.Actor
}

func (f Filter) admits(actor access.Actor) bool {
	return (f.Actor.User == "" || f.Actor.User == actor.User) &&
		(f.Actor.Agent == "" || f.Actor.Agent == actor.Agent) &&
		(f.Actor.Run == "" || f.Actor.Run == actor.Run)
}

// Log lists versions, newest first. Compacted ones are in the journal like any other.
func (r *Reader) Log(ctx context.Context, filter Filter) (models.HistoryPage, error) {
	page := models.HistoryPage{Items: []models.HistoryItem{}}
	var first int64
	if filter.SinceVersion != nil {
		first = min(*filter.SinceVersion, r.Version) + 1
	}
	if filter.SinceTime != nil {
		first = max(first, r.history.FirstAfter(*filter.SinceTime))
	}
	path, upTo := r.resolve(filter.Path), r.Version
	if r.cursor.given {
		path, upTo = r.cursor.Path, min(r.cursor.Number, upTo)
	}
	listed := 0
	for version := r.history.LastChange(path, upTo); version >= first; version = r.history.LastChange(path, version-1) {
		admitted := filter.admits(r.history.Actor(version))
		if admitted && (len(page.Items) == r.limit || listed > maxPageBytes) {
			page.Next = r.next(path, version)
			break
		}
		if !admitted && path == "" {
			continue
		}
		entry, err := r.entry(ctx, version)
		if err != nil {
			return page, err
		}
		if path != "" {
			entry.Changes = slices.DeleteFunc(entry.Changes, func(c journal.Change) bool { return !c.Touches(path) })
			path = r.nameBefore(path, entry)
		}
		if admitted {
			item, err := r.item(entry)
			if err != nil {
				return page, err
			}
			page.Items = append(page.Items, item)
			listed += listedBytes(item)
		}
	}
	return page, nil
}

func listedBytes(item models.HistoryItem) int {
	const changeOverhead = 24
	size := len(item.Message)
	for _, change := range item.Changes {
		size += changeOverhead + len(change.Path) + len(change.From)
	}
	return size
}

// entry reads a version, after waiting for memory if it is a huge one.
func (r *Reader) entry(ctx context.Context, version int64) (journal.Entry, error) {
	const hugeBytes = 256 << 10
	err := ctx.Err()
	if size := r.history.EntrySize(version); size > hugeBytes && err == nil {
		err = budget.Hold(ctx, budget.DecodedByteCost*size)
	}
	if err != nil {
		return journal.Entry{}, err
	}
	return r.history.Entry(version)
}

// nameBefore returns the path that a file had before a version. It also follows a folder, if the version created it by moving another.
func (r *Reader) nameBefore(path string, entry journal.Entry) string {
	before := ""
	for _, change := range entry.Changes {
		if change.Op == journal.Move && change.Path == path {
			return change.From
		}
		folder, moved := strings.CutSuffix(change.From, strings.TrimPrefix(change.Path, path))
		if !moved || change.Op != journal.Move || before != "" && before != folder {
			return path
		}
		before = folder
	}
	if before == "" || r.history.LastChange(path, entry.Version-1) >= 0 {
		return path
	}
	return before
}

// Shows reports whether the caller's history has a version.
func (r *Reader) Shows(version int64) bool { return r.history.Shows(version) }

// Item describes a version that the reader Shows.
func (r *Reader) Item(ctx context.Context, version int64) (models.HistoryItem, error) {
	entry, err := r.entry(ctx, version)
	if err != nil {
		return models.HistoryItem{}, err
	}
	return r.item(entry)
}

func (r *Reader) takenBack() *journal.Rollbacks {
	if r.rollbacks == nil {
		r.rollbacks = r.history.Rollbacks()
	}
	return r.rollbacks
}

func (r *Reader) item(entry journal.Entry) (models.HistoryItem, error) {
	commit, err := r.commitOf(entry)
	undoneIn, partly := r.takenBack().UndoneIn(entry.Version)
	return models.HistoryItem{
		UndoneIn: undoneIn, PartlyUndone: partly, TakesBack: entry.Rollback != nil && !entry.Rollback.IsRestore(),
		Version: entry.Version, Commit: commit.String(), User: entry.User, UserID: entry.UserID, Agent: entry.Agent, Run: entry.Run,
		Time: entry.Time, AuthoredAt: entry.AuthoredAt, Message: entry.Message, Partial: entry.Partial, Purge: entry.Purge != nil,
		Changes: journal.PathChanges(entry.Changes), Retained: r.history.HasContent(r.state.HeadState, entry.Version),
		Tags: r.history.Tags().Of(entry.Version),
	}, err
}
