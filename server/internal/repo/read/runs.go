package read

import (
	"context"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
)

const (
	// sittingGap is the pause after which a person's next version starts another item.
	sittingGap = time.Hour
	// latestShown is how many of a run's versions come with it.
	latestShown = 5
	// maxCountedBytes bounds how much of the journal is read to count one run's files.
	maxCountedBytes = 8 << 20
	// activitySlot is short enough to fit every time zone's hours and days.
	activitySlot = 15 * time.Minute
	activitySpan = 31 * 24 * time.Hour
)

// RunQuery selects runs, and says what to tell of them. The spec describes its fields.
type RunQuery struct {
	Actor     access.Actor
	Seen      *int64
	SinceTime time.Time
	Details   bool
}

// run is the versions of one agent's run or one person's sitting, newest first.
type run struct {
	actor    access.Actor
	versions []int64
}

// Runs sums up history by run, in the order of their last versions.
func (r *Reader) Runs(ctx context.Context, query RunQuery) (models.RunPage, error) {
	page := models.RunPage{Version: r.Version, Items: []models.RunSummary{}}
	unseenIn := func(each *run) int {
		if query.Seen == nil {
			return 0
		}
		seen, _ := slices.BinarySearchFunc(each.versions, *query.Seen, func(version, seen int64) int { return int(seen - version) })
		return seen
	}
	runs := slices.DeleteFunc(r.allRuns(), func(each *run) bool {
		return !(Filter{Actor: query.Actor}).admits(each.actor) || !r.history.Time(each.versions[0]).After(query.SinceTime)
	})
	listed := 0
	for i, each := range runs {
		page.Unseen += unseenIn(each)
		if int64(i) < r.cursor.Number || page.Next != "" {
			continue
		} else if len(page.Items) == r.limit || listed > maxPageBytes {
			page.Next = r.next("", int64(i))
			continue
		}
		item := r.summarise(each)
		item.Unseen = unseenIn(each)
		if query.Details {
			if err := r.addDetails(ctx, &item, each); err != nil {
				return page, err
			}
		}
		for _, version := range item.Latest {
			listed += listedBytes(version)
		}
		page.Items = append(page.Items, item)
	}
	if query.Details {
		page.Activity = r.activity(Filter{Actor: query.Actor})
	}
	return page, nil
}

// allRuns reads only the journal's index, which is in memory.
func (r *Reader) allRuns() (all []*run) {
	open := map[access.Actor]*run{}
	var sitting *run
	for version := r.history.LastChange("", r.Version); version >= 0; version = r.history.LastChange("", version-1) {
		actor := r.history.Actor(version)
		current := open[actor]
		if actor.Run == "" && sitting != nil && sitting.actor == actor &&
			r.history.Time(sitting.versions[len(sitting.versions)-1]).Sub(r.history.Time(version)) < sittingGap {
			current = sitting
		}
		if current == nil {
			current = &run{actor: actor}
			all = append(all, current)
			if actor.Run == "" {
				sitting = current
			} else {
				open[actor] = current
			}
		}
		current.versions = append(current.versions, version)
	}
	return all
}

func (r *Reader) summarise(each *run) models.RunSummary {
	last, first := each.versions[0], each.versions[len(each.versions)-1]
	item := models.RunSummary{
		User: each.actor.User, Agent: each.actor.Agent, Run: each.actor.Run, Versions: len(each.versions),
		FirstVersion: first, LastVersion: last, Time: r.history.Time(last), Retained: first > r.state.Oldest,
	}
	stands := false
	for _, version := range each.versions {
		by, partly := r.takenBack().UndoneIn(version)
		item.UndoneIn = max(item.UndoneIn, by)
		// A version that took back some of the others leaves nothing to undo.
		stands = stands || (by == 0 || partly) && !r.takenBack().TakesBackOwn(version)
	}
	item.PartlyUndone = stands && item.UndoneIn > 0
	return item
}

type runKey struct {
	repo, scope        string
	epoch, first, last int64
}

type fileCount struct {
	files int
	more  bool
}

func (r *Reader) addDetails(ctx context.Context, item *models.RunSummary, each *run) error {
	for _, version := range each.versions[:min(latestShown, len(each.versions))] {
		latest, err := r.Item(ctx, version)
		if err != nil {
			return err
		}
		item.Latest = append(item.Latest, latest)
	}
	key := runKey{r.grant.Repo.ID, r.scope.Key(), r.state.Epoch, item.FirstVersion, item.LastVersion}
	counted, cached := r.service.runFiles.Get(key)
	if !cached {
		var err error
		if counted, err = r.countFiles(ctx, each.versions); err != nil {
			return err
		}
		r.service.runFiles.Add(key, counted, 128+len(key.scope))
	}
	item.Files, item.MoreFiles = counted.files, counted.more
	return nil
}

func (r *Reader) countFiles(ctx context.Context, versions []int64) (fileCount, error) {
	paths := map[string]bool{}
	var read int64
	for _, version := range versions {
		if read > maxCountedBytes {
			return fileCount{len(paths), true}, nil
		}
		entry, err := r.entry(ctx, version)
		if err != nil {
			return fileCount{}, err
		}
		for _, change := range entry.Changes {
			paths[change.Path] = true
		}
		read += r.history.EntrySize(version)
	}
	return fileCount{files: len(paths)}, nil
}

func (r *Reader) activity(filter Filter) (slots []models.Activity) {
	first := r.history.FirstAfter(time.Now().Add(-activitySpan))
	for version := r.history.LastChange("", r.Version); version >= first; version = r.history.LastChange("", version-1) {
		actor, start := r.history.Actor(version), r.history.Time(version).Truncate(activitySlot)
		if !filter.admits(actor) {
			continue
		}
		if len(slots) == 0 || !slots[len(slots)-1].Time.Equal(start) {
			slots = append(slots, models.Activity{Time: start})
		}
		if actor.Agent == "" {
			slots[len(slots)-1].People++
		} else {
			slots[len(slots)-1].Agents++
		}
	}
	return slots
}
