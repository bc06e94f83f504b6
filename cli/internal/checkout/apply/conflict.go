package apply

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/authors"
	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/internal/textcode"
)

// A conflict describes as much of its places as the API does.
const (
	maxPlaces     = 20
	maxPlaceBytes = 4 << 10
)

// recordConflict records a conflict that leaves the working file as it is.
func (a *Applier) recordConflict(e *state.Entry, conflict state.Conflict) error {
	after, err := a.saveTheirs(e, conflict)
	if err != nil {
		return err
	}
	e = a.store.Edit(e.Path)
	e.SyncState = after
	e.By = nil
	return nil
}

// StopAtUnseenLogs is for the paths that a partial checkout has just added to its scope. A log that was written
// there without sight of the repository's is a conflict even if the two are equal: it may be a copy, or more records.
func (a *Applier) StopAtUnseenLogs(oldScope pathset.Set) error {
	for _, entry := range a.store.NeedingUpdate() {
		if oldScope.Needs(entry.Path) || !merge.KeepsRepeats(entry.Path) {
			continue
		}
		err := a.scanner.Refresh(entry)
		if err == nil && entry.Disk.Size > 0 && !entry.Head.Pointer && entry.Disk.SameBytes(entry.Head.Content) {
			err = a.recordConflict(entry, state.Conflict{Reason: decide.Exists, Mine: entry.Path})
		}
		if err != nil && !errors.Is(err, worktree.ErrNested) {
			return err
		}
	}
	return a.store.Commit()
}

// stageMarkers saves the sides of a conflict, and prepares to replace the working file, which holds mine.
func (a *Applier) stageMarkers(e *state.Entry, marked decide.Decision, texts *decide.Texts) (*state.Step, error) {
	conflict, content, err := a.describePlaces(e, e.Path, texts)
	if err != nil {
		return nil, err
	}
	conflict.Mine, err = state.SaveSide(a.tree, e.Path, state.MineSide, e.Disk.Mode, texts.Disk)
	if err != nil {
		return nil, err
	}
	marked.Content = content
	conflict.Marked = worktree.Describe(content, marked.Mode)
	after, err := a.saveTheirs(e, conflict)
	if err != nil {
		return nil, err
	}
	return a.stageUnsentWork(e, marked, after)
}

// describePlaces returns the conflict of texts that can be merged apart from some places, and the text with markers
// that name the authors of those places. It saves the base. file is the working file's path, which differs from the entry's after a move.
func (a *Applier) describePlaces(e *state.Entry, file string, texts *decide.Texts) (conflict state.Conflict, marked []byte, err error) {
	inputs := decide.Inputs(*e)
	options := decide.Options(inputs, a.store.KeepBoth)
	mergeWith := func(theirs []byte) merge.Result { return merge.Text(file, texts.Base, theirs, texts.Disk, options) }
	result := mergeWith(texts.Head)
	places := result.Places[:min(len(result.Places), maxPlaces)]
	writers := a.findAuthors(authors.Question{Path: e.Path, Places: places, PlacesWith: func(theirs []byte) []merge.Place { return mergeWith(theirs).Places }})

	conflict = state.Conflict{Reason: result.Conflict, Inputs: &inputs, MorePlaces: len(result.Places) - len(places)}
	for i, place := range places {
		conflict.By = cmp.Or(conflict.By, writers[i])
		conflict.Places = append(conflict.Places, state.Place{
			Line: place.Line, Within: excerpt(place.Within), Base: excerpt(place.Base), Mine: excerpt(place.Mine), Theirs: excerpt(place.Theirs), By: writers[i],
		})
	}
	if e.Base.Exists() {
		conflict.Base, err = state.SaveSide(a.tree, e.Path, state.BaseSide, e.Base.Mode, texts.Base)
	}
	if conflict.MorePlaces == 0 && !slices.Contains(writers, nil) {
		options.TheirsLabel = creditAll(writers)
	}
	return conflict, mergeWith(texts.Head).Content, err
}

func creditAll(writers []*snapshot.Author) string {
	var credits []string
	for _, writer := range writers {
		if credit := decide.Credit(writer); !slices.Contains(credits, credit) {
			credits = append(credits, credit)
		}
	}
	return strings.Join(credits, "; ")
}

// excerpt returns the start of a place's text, as UTF-8.
func excerpt(text string) string {
	decoded, _ := textcode.Decode([]byte(text))
	return strings.ToValidUTF8(string(decoded[:min(len(decoded), maxPlaceBytes)]), "")
}

// saveTheirs writes the head where the user can read it, and returns the entry's sync state with the conflict.
func (a *Applier) saveTheirs(e *state.Entry, conflict state.Conflict) (state.SyncState, error) {
	if e.Head.Exists() && !e.Head.Pointer {
		theirs, err := a.store.Bytes(e.Head)
		if err == nil {
			conflict.Theirs, err = state.SaveSide(a.tree, e.Path, state.TheirsSide, e.Head.Mode, theirs)
		}
		if err != nil {
			return state.SyncState{}, err
		}
	}
	return decide.AfterConflict(*e, conflict), nil
}
