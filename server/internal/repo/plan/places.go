package plan

import (
	"errors"
	"fmt"
	"sort"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// maxAuthorSearch bounds the text that one write merges again to find who wrote the other side of its conflicts.
const maxAuthorSearch = 16 << 20

func explainMerge(result merge.Result) string {
	switch result.Conflict {
	case merge.Binary:
		return "was changed on both sides, and is not text that can be merged"
	case tooLarge:
		return "was changed on both sides, and this write has merged all the text that one may"
	case merge.InvalidJSON:
		return "was changed on both sides, and merging the changes would not give valid JSON"
	case merge.InvalidResult:
		return "was changed on both sides, and the changes together would break its structure or give a key twice"
	case merge.Ambiguous:
		return "was changed on both sides among repeated entries, and it is not certain which entry each change meant"
	case merge.Encoding:
		return "was changed on both sides, in two different encodings"
	case merge.BothAdded:
		return "was added on both sides, with different content"
	}
	return "was changed on both sides" + whereIn(result.Places)
}

// whereIn says where the first of some places is, as the end of a sentence.
func whereIn(places []merge.Place) (where string) {
	if len(places) == 0 {
		return ""
	}
	where = fmt.Sprintf(", at line %d", places[0].Line)
	if within := places[0].Within; within != "" {
		where += fmt.Sprintf(" (in %.200q)", within)
	}
	if len(places) > 1 {
		where += fmt.Sprintf(", the first of %d places", len(places))
	}
	return where
}

// mergeConflict records a merge that failed. Base is the version that the write started from.
func (w *workspace) mergeConflict(m mergedFile, base *int64) error {
	if m.office != nil {
		return w.officeConflict(m)
	}
	var ids []string
	if m.takesChoices {
		m.Places, ids = openPlaces(m.Result, m.options.Choices)
		m.options.Choices = nil
	}
	if err := w.conflict(m.path, m.Conflict, explainMerge(m.Result), m.mine); err != nil || len(m.Places) == 0 {
		return err
	}
	var since int64
	if base != nil {
		since = *base
	}
	history, err := w.tracker.FileHistory(m.path, w.State.Version, since)
	if err != nil {
		return err
	}
	search := authorSearch{w: w, merged: m, history: history, places: map[int][]merge.Place{}}
	err = w.addPlaces(m.Result, m.seen, search.authorOf)
	listed := w.conflicts[len(w.conflicts)-1].Places
	for i := range min(len(ids), len(listed)) {
		listed[i].ID = ids[i]
	}
	return err
}

// openPlaces leaves out those that have a choice. If all have one, the choices did not fit together, and all are open again.
func openPlaces(conflict merge.Result, choices merge.Choices) (open []merge.Place, ids []string) {
	all, allIDs := conflict.Places, conflict.IDs()
	for i, id := range allIDs {
		if _, chosen := choices[id]; !chosen {
			open, ids = append(open, all[i]), append(ids, id)
		}
	}
	if len(open) == 0 {
		return all, allIDs
	}
	return open, ids
}

// addPlaces completes the conflict that was recorded last.
func (w *workspace) addPlaces(result merge.Result, base file, authorOf func(place int) (*models.Author, error)) error {
	if len(w.conflicts) > maxConflictsShown {
		return nil
	}
	found := &w.conflicts[len(w.conflicts)-1]
	baseSide, baseErr := w.side(base)
	mine, mineErr := w.side(gitstore.NewFile(gitstore.Regular, result.Mine))
	theirs, theirsErr := w.side(gitstore.NewFile(gitstore.Regular, result.Theirs))
	found.Base, found.MorePlaces = &baseSide, max(0, len(result.Places)-merge.MaxPlacesShown)
	if result.Mine != nil && result.Theirs != nil {
		found.MergedMine, found.MergedTheirs = mine.Text, theirs.Text
	}
	for i, place := range result.Places[:min(len(result.Places), merge.MaxPlacesShown)] {
		author, err := authorOf(i)
		if err != nil {
			return err
		}
		if i == 0 && author != nil {
			found.ChangedBy = author
		}
		found.Places = append(found.Places, models.ConflictPlace{
			Line: place.Line, Within: shown(place.Within), Base: shown(place.Base), Mine: shown(place.Mine), Theirs: shown(place.Theirs), ChangedBy: author,
		})
	}
	return errors.Join(baseErr, mineErr, theirsErr)
}

func shown(text string) string {
	const longestLetter = 4
	decoded, _ := textcode.Decode([]byte(text))
	if len(decoded) <= merge.MaxPlaceText {
		return string(decoded)
	}
	return strings.ToValidUTF8(string(decoded[:merge.MaxPlaceText-longestLetter]), "") + "…"
}

// authorSearch finds the version that made each place of a conflict what it is, by merging with earlier versions.
type authorSearch struct {
	w       *workspace
	merged  mergedFile
	history []journal.FileChange
	// places holds the conflicts with each version that has been tried, by its index in the file's history.
	places map[int][]merge.Place
}

// authorOf returns nil if the search would take too long.
func (a authorSearch) authorOf(place int) (author *models.Author, err error) {
	history := a.history
	if len(history) == 0 {
		return nil, nil
	}
	wanted, gaveUp := a.merged.Places[place], false
	// The history is newest first, so this finds the oldest version that has the place.
	oldest := sort.Search(len(history)-1, func(i int) bool {
		places, tried := a.places[i+1]
		gaveUp = gaveUp || err != nil || !tried && a.w.searched > maxAuthorSearch
		if !tried && !gaveUp {
			places, err = a.placesWith(history[i+1].Version, history[i+1].Path)
			a.places[i+1] = places
		}
		return !wanted.IsAmong(places, a.merged.Places)
	})
	if gaveUp || err != nil {
		return nil, err
	}
	return new(a.w.History.Author(history[oldest].Version)), nil
}

func (a authorSearch) placesWith(version int64, path string) ([]merge.Place, error) {
	theirs, err := a.w.at(version, path)
	if err != nil {
		return nil, err
	}
	var sides [3][]byte
	for i, side := range []file{a.merged.seen, theirs, a.merged.mine} {
		if sides[i], err = a.w.content(side); err != nil {
			return nil, err
		}
	}
	a.w.searched += len(sides[1])
	return merge.Text(a.merged.path, sides[0], sides[1], sides[2], a.merged.options).Places, nil
}
