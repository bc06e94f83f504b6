package plan

import (
	"cmp"
	"fmt"
	"sync"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/problem"
)

const maxChangedPaths = 1000

// submit applies changes in order.
type submit struct {
	*workspace
	// authored holds the files that earlier changes of this submission wrote, without anything merged into them.
	authored map[string]file
	// followed is like authored for the files that someone else moved, by the path that they have now.
	followed map[string]file
	// several says that the submission has more than one change.
	several bool
	// destinations holds every path that the submission puts or moves to.
	destinations map[string]bool
	// largestDeleted is worked out only if a large new file needs it.
	largestDeleted func() (int64, error)
}

// Submit plans a submission that has passed Validate.
func Submit(input Input, submission models.Submission) (Plan, error) {
	s := submit{
		workspace: newWorkspace(input), several: len(submission.Changes) > 1,
		authored: map[string]file{}, followed: map[string]file{}, destinations: map[string]bool{},
	}
	s.largestDeleted = sync.OnceValues(func() (int64, error) { return s.largestDeletedText(submission.Changes) })
	for _, change := range submission.Changes {
		s.destinations[cmp.Or(change.To, change.Path)] = change.Op != models.ChangeOpDelete
	}
	if err := s.checkBases(submission); err != nil {
		return Plan{}, err
	}
	if err := s.checkPurges(submission); err != nil {
		return Plan{}, err
	}
	for _, path := range submission.Reads {
		if err := s.checkRead(pathrule.Clean(path), *submission.Base); err != nil {
			return Plan{}, err
		}
	}
	var err error
	submission.Changes, err = s.withWholePuts(submission)
	if err != nil {
		return Plan{}, err
	}
	changes, err := s.withRenames(submission)
	if err != nil {
		return Plan{}, err
	}
	for _, change := range changes {
		change.Base = cmp.Or(change.Base, submission.Base)
		if err := s.apply(change); err != nil {
			return Plan{}, err
		}
	}
	if err := s.refusal(fmt.Sprintf("Read those paths at version %d, redo the change, and submit with that base.", input.State.Version)); err != nil {
		return Plan{}, err
	}
	return s.finish()
}

func (s submit) apply(change models.Change) error {
	switch change.Op {
	case models.ChangeOpPut:
		return s.put(change)
	case models.ChangeOpMove:
		return s.move(change)
	case models.ChangeOpDelete:
		return s.delete(change)
	}
	return s.amend(change)
}

func (s submit) checkBases(submission models.Submission) error {
	strict := submission.OnStale != models.OnStaleReplay
	if base := submission.Base; base != nil {
		if err := s.checkBase(*base, submission.BaseTree, strict && s.History.LastChange("", s.State.Version) > *base); err != nil {
			return err
		}
	}
	for _, change := range submission.Changes {
		if base := change.Base; base != nil {
			if err := s.checkBase(*base, "", strict && s.History.LastChange(change.Path, s.State.Version) > *base); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s submit) checkBase(base int64, tree string, stale bool) error {
	if err := s.History.CheckKnown(s.State.HeadState, base, tree); err != nil {
		return err
	}
	if base < s.State.Oldest {
		return problem.New(problem.BaseCompacted, "the base, version %d, was compacted; the oldest version still there is %d", base, s.State.Oldest).
			WithHint("Read the head, merge your work with it, and submit with version %d as the base.", s.State.Version).
			WithFacts(models.Problem{Head: new(s.State.Summary()), OldestVersion: s.State.Oldest})
	}
	if !stale {
		return nil
	}
	changed, err := s.History.ChangedPaths(base, s.State.Version, maxChangedPaths)
	if err != nil {
		return err
	}
	return problem.New(problem.StaleBase, "the base is version %d, but the head is version %d", base, s.State.Version).
		WithHint(`Send it again with "on_stale": "replay", or redo the work on the head.`).
		WithFacts(models.Problem{Head: new(s.State.Summary()), ChangedPaths: changed[:min(len(changed), maxChangedPaths)]})
}

func (w *workspace) checkRead(path string, base int64) error {
	then, err := w.at(base, path)
	if err != nil {
		return err
	}
	now, err := w.at(w.State.Version, path)
	if err != nil {
		return err
	}
	same := then.Entry == now.Entry
	if then.IsFile() && now.IsFile() {
		same, err = w.sameContent(then, now)
	}
	if same || err != nil {
		return err
	}
	return w.conflict(path, "read_changed", fmt.Sprintf("has changed since version %d, which the work relied on", base), then)
}

// seen returns the file that a change's author believes to be at a path.
func (s submit) seen(path string, base *int64) (file, error) {
	if own, ok := s.authored[path]; ok || base == nil {
		return own, nil
	}
	found, err := s.at(*base, path)
	if !found.IsFile() {
		return file{}, err
	}
	return found, err
}

// currentPath returns where the file that an author saw at a path has been moved to, if it has.
func (s submit) currentPath(path string, base *int64, seen file) (string, error) {
	if _, own := s.authored[path]; own || base == nil || !seen.Exists() {
		return path, nil
	}
	location, err := s.tracker.Follow(path, *base)
	if location.DeletedIn != 0 {
		return path, err
	}
	return location.Path, err
}

// target is the file that a change is about.
type target struct {
	path string
	// seen is what the change's author read, and current is what is there now.
	seen, current file
}

func (s submit) find(path string, base *int64) (t target, err error) {
	if t.seen, err = s.seen(path, base); err != nil {
		return t, err
	}
	if t.path, err = s.currentPath(path, base, t.seen); err != nil {
		return t, err
	}
	if own, ok := s.followed[t.path]; ok && t.path != path {
		t.seen = own
	}
	t.current, err = s.get(t.path)
	return t, err
}
