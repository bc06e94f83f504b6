package plan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/rename"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// renames looks for the renames that matter to a stale submission, and that nobody stated.
type renames struct {
	submit
	finder *journal.MoveFinder
	base   int64
	// changes are those that have this base, and are the only one to name their path.
	changes []models.Change
	// refused holds the paths for which a conflict has been recorded.
	refused map[string]bool
}

// withRenames returns the changes to apply. Where the submission renames a file by a delete and a put, and someone has edited that
// file, a move goes first, so that the put merges with the edit. A change that could land in the wrong file becomes a conflict.
func (s submit) withRenames(submission models.Submission) ([]models.Change, error) {
	baseOf := func(change models.Change) int64 { return *cmp.Or(change.Base, submission.Base, &s.State.Version) }
	stale := map[int64]bool{}
	for _, change := range submission.Changes {
		if base := baseOf(change); base < s.State.Version && s.History.LastChange(change.Path, s.State.Version) > base {
			stale[base] = true
		}
	}
	if len(stale) == 0 {
		return submission.Changes, nil
	}
	finder, refused := &journal.MoveFinder{Objects: s.Objects}, map[string]bool{}
	byBase := map[int64][]models.Change{}
	for _, change := range unmoved(submission.Changes) {
		byBase[baseOf(change)] = append(byBase[baseOf(change)], change)
	}
	var moves []models.Change
	for _, base := range slices.Sorted(maps.Keys(stale)) {
		r := renames{submit: s, finder: finder, base: base, changes: byBase[base], refused: refused}
		if err := r.checkTheirs(); err != nil {
			return nil, err
		}
		found, err := r.findMine()
		if err != nil {
			return nil, err
		}
		moves = append(moves, found...)
	}
	return slices.DeleteFunc(append(moves, submission.Changes...), func(change models.Change) bool { return refused[change.Path] }), nil
}

// unmoved returns the first change to each path, unless an earlier move has put another file there or taken it away.
func unmoved(changes []models.Change) []models.Change {
	named := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(changes), func(change models.Change) bool {
		again := named[change.Path]
		for i, c := range change.Path {
			again = again || c == '/' && named[change.Path[:i]]
		}
		named[change.Path], named[change.To] = true, true
		return again
	})
}

func (r renames) changedSince(path string) bool {
	return r.History.LastChange(path, r.State.Version) > r.base
}

func (r renames) refuse(change models.Change, reason, message string) error {
	r.refused[change.Path] = true
	var mine file
	if change.Op == models.ChangeOpPut {
		mine = gitstore.NewFile(gitstore.Regular, Content(change))
	}
	return r.conflict(change.Path, reason, message, mine)
}

// checkTheirs refuses the changes to files that others have renamed in a way that cannot be followed.
func (r renames) checkTheirs() error {
	var inPlace []models.Change
	versions := map[int64][]journal.Change{}
	for _, change := range r.changes {
		// An append is meant for the path, as after a log was rotated. A delete conflicts with any change.
		if change.Op == models.ChangeOpAppend || change.Op == models.ChangeOpDelete {
			continue
		}
		together, err := r.tracker.ChangedWith(change.Path, r.base)
		if err != nil {
			return err
		}
		if len(together) == 0 {
			continue
		}
		switch location, err := r.tracker.Follow(change.Path, r.base); {
		case err != nil:
			return err
		case location.Path != change.Path:
		case location.DeletedIn != 0:
			if err := r.checkDeleted(change, location.DeletedIn, together[location.DeletedIn]); err != nil {
				return err
			}
		default:
			inPlace = append(inPlace, change)
			maps.Copy(versions, together)
		}
	}
	return r.checkInPlace(inPlace, versions)
}

// checkDeleted explains a deletion that came with identical new files, any of which could be the file under a new name.
func (r renames) checkDeleted(change models.Change, version int64, others []journal.Change) error {
	last, err := r.Objects.Lookup(r.History.Tree(version-1), change.Path)
	if err != nil || change.Op != models.ChangeOpPut || last.ID == gitstore.EmptyBlob() {
		return err
	}
	seen, err := r.at(r.base, change.Path)
	if err != nil || !seen.IsFile() {
		return err
	}
	if unedited, err := r.sameContent(seen, gitstore.NewFile(seen.Mode, Content(change))); unedited || err != nil {
		return err
	}
	for _, other := range others {
		if other.Op != journal.Add {
			continue
		}
		if err := r.spend(1024); err != nil {
			return err
		}
		switch added, err := r.Objects.Lookup(r.History.Tree(version), other.Path); {
		case err != nil:
			return err
		case added.ID == last.ID:
			return r.refuse(change, "edit_delete", "was edited here, but someone deleted or renamed it. It may now be "+quote(other.Path)+
				", but several files had the same content, so that is not certain")
		}
	}
	return nil
}

// checkInPlace refuses the changes to paths that now hold another file. versions are those that could have swapped files.
func (r renames) checkInPlace(changes []models.Change, versions map[int64][]journal.Change) error {
	paths := map[string]bool{}
	for _, changes := range versions {
		for _, change := range changes {
			paths[change.Path], paths[cmp.Or(change.From, change.Path)] = true, true
		}
	}
	var differences []gitstore.Difference
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		before, err := r.Objects.Lookup(r.History.Tree(r.base), path)
		if err != nil {
			return err
		}
		after, err := r.Objects.Lookup(r.State.Tree, path)
		if err != nil {
			return err
		}
		if before != after {
			differences = append(differences, gitstore.Difference{Path: path, Before: before, After: after})
		}
	}
	displaced, err := r.finder.Displaced(r.History.Tree(r.base), differences)
	for _, change := range changes {
		if to := displaced[change.Path]; to != "" && err == nil {
			err = r.refuseUnlessMade(change, "now holds another file: what was there in version "+strconv.FormatInt(r.base, 10)+" is now at "+quote(to))
		}
	}
	return err
}

// refuseUnlessMade lets a put pass if it changes nothing, or if the head already has its content.
func (r renames) refuseUnlessMade(change models.Change, message string) error {
	for _, version := range []int64{r.base, r.State.Version} {
		there, err := r.at(version, change.Path)
		if err != nil {
			return err
		}
		same, err := r.sameContent(there, gitstore.NewFile(gitstore.Regular, Content(change)))
		if same && change.Op == models.ChangeOpPut || err != nil {
			return err
		}
	}
	return r.refuse(change, "edit_delete", message)
}

// findMine returns a move for each file that the submission renames and someone else has edited.
// It refuses a put that replaces such a file with another, since the edit would stay behind.
func (r renames) findMine() ([]models.Change, error) {
	if len(r.changes) < 2 {
		return nil, nil
	}
	var own ownFiles
	for _, change := range r.changes {
		if err := r.describe(change, &own); err != nil {
			return nil, err
		}
	}
	folder := r.finder.Folder(r.History.Tree(r.base))
	pairs, err := rename.Pair(own.removed, own.added, folder)
	if err != nil {
		return nil, err
	}
	var moves []models.Change
	for _, pair := range pairs {
		location, err := r.tracker.Follow(pair.From, r.base)
		if err != nil {
			return nil, err
		}
		inPlace := location.Path == pair.From && !r.changedSince(pair.To)
		if r.changedSince(pair.From) && location.DeletedIn == 0 && (inPlace || location.Path == pair.To) && !pathrule.Within(pair.From, pair.To) {
			moves = append(moves, models.Change{Op: models.ChangeOpMove, Path: pair.From, To: pair.To, Base: &r.base})
		}
	}
	if !slices.ContainsFunc(own.replaced, func(file rename.File) bool { return r.changedSince(file.Path) }) {
		return moves, nil
	}
	displaced, err := rename.Displaced(slices.Concat(own.removed, own.replaced), slices.Concat(own.added, own.replacements), folder)
	for _, change := range r.changes {
		if to := displaced[change.Path]; to != "" && err == nil && r.changedSince(change.Path) && !r.refused[change.Path] {
			err = r.refuseUnlessMade(change, "was replaced here, and its content put at "+quote(to)+", but someone has edited it since. Send a move to carry their edit along")
		}
	}
	return moves, err
}

// ownFiles are the two sides of a submission's puts and deletes.
type ownFiles struct{ removed, added, replaced, replacements []rename.File }

func (r renames) describe(change models.Change, own *ownFiles) error {
	tree := r.History.Tree(r.base)
	before, err := r.Objects.Lookup(tree, change.Path)
	record := func(list *[]rename.File, path string, entry gitstore.Entry) error {
		described, err := r.finder.File(path, entry)
		*list = append(*list, described)
		return cmp.Or(err, r.spend(1024))
	}
	switch {
	case err != nil:
		return err
	case change.Op == models.ChangeOpDelete && before.IsFolder():
		return r.Objects.Files(tree, change.Path, "", func(path string, entry gitstore.Entry) error { return record(&own.removed, path, entry) })
	case change.Op == models.ChangeOpDelete && before.IsFile():
		return record(&own.removed, change.Path, before)
	case change.Op == models.ChangeOpPut && before.IsFile():
		own.replacements = append(own.replacements, describePut(change))
		return record(&own.replaced, change.Path, before)
	case change.Op == models.ChangeOpPut:
		own.added = append(own.added, describePut(change))
	}
	return nil
}

func describePut(change models.Change) rename.File {
	content := Content(change)
	described := rename.File{Path: change.Path, Size: int64(len(content))}
	if len(content) > 0 && change.Mode != models.ChangeModeSymlink {
		described.ID = gitstore.BlobID(content).String()
	}
	if _, pointer := lfs.Parse(content); !pointer {
		described.Read = func() ([]byte, error) { return content, nil }
	}
	return described
}
