package journal

import "sort"

// Tracker follows files through moves. It looks at each version of a path once.
type Tracker struct {
	// Known holds the change of each stored version read so far that changed one path. It may be
	// replaced by that of an earlier tracker of the same request, which then is not read again.
	Known map[int64][]Change

	timeline *Timeline
	// departures maps the paths that a version moved to their new ones, and those it deleted to "".
	departures map[int64]map[string]string
	// changes holds the changes of each version read so far that changed several paths.
	changes map[int64][]Change
	// byPath holds the changes of each version that ChangeAt has read.
	byPath map[int64]map[string]Change
	paths  map[string]*pathHistory
}

// pathHistory is what has been read of one path, going back from the last version.
type pathHistory struct {
	// unread is the newest version that changed the path and has not been read yet, or -1.
	unread int64
	// changed lists the versions read so far, and left those among them that moved or deleted
	// the file. Both are newest first.
	changed, left []int64
}

// NewTracker returns a tracker over a timeline that no longer grows.
func NewTracker(timeline *Timeline) *Tracker {
	return &Tracker{
		timeline: timeline, departures: map[int64]map[string]string{}, changes: map[int64][]Change{}, paths: map[string]*pathHistory{},
		byPath: map[int64]map[string]Change{}, Known: map[int64][]Change{},
	}
}

// Location says where a file is now, or where it was when it was deleted.
type Location struct {
	// Path is the last path that the file had.
	Path string
	// DeletedIn is the version that deleted it, or 0 if it is still there.
	DeletedIn int64
}

// Follow returns the present location of the file that was at a path in one version.
func (t *Tracker) Follow(filePath string, from int64) (Location, error) {
	for {
		history, err := t.since(filePath, from)
		if err != nil {
			return Location{}, err
		}
		version := firstAfter(history.left, from)
		to := t.departures[version][filePath]
		if to == "" {
			return Location{Path: filePath, DeletedIn: version}, nil
		}
		filePath, from = to, version
	}
}

// NextChange returns the first version after another that changed a path, or 0.
func (t *Tracker) NextChange(filePath string, after int64) (int64, error) {
	history, err := t.since(filePath, after)
	return firstAfter(history.changed, after), err
}

// ChangedWith returns the changes of each version after another that changed both a path and others.
func (t *Tracker) ChangedWith(filePath string, after int64) (map[int64][]Change, error) {
	history, err := t.since(filePath, after)
	together := map[int64][]Change{}
	for _, version := range history.changed {
		if version > after && t.changes[version] != nil {
			together[version] = t.changes[version]
		}
	}
	return together, err
}

func firstAfter(newestFirst []int64, after int64) int64 {
	if later := sort.Search(len(newestFirst), func(i int) bool { return newestFirst[i] <= after }); later > 0 {
		return newestFirst[later-1]
	}
	return 0
}

func (t *Tracker) since(filePath string, after int64) (*pathHistory, error) {
	history := t.paths[filePath]
	if history == nil {
		history = &pathHistory{unread: t.timeline.LastChange(filePath, t.timeline.Last())}
		t.paths[filePath] = history
	}
	for ; history.unread > after; history.unread = t.timeline.LastChange(filePath, history.unread-1) {
		departed, err := t.departuresOf(history.unread)
		if err != nil {
			return history, err
		}
		history.changed = append(history.changed, history.unread)
		if _, left := departed[filePath]; left {
			history.left = append(history.left, history.unread)
		}
	}
	return history, nil
}

func (t *Tracker) departuresOf(version int64) (map[string]string, error) {
	departed, ok := t.departures[version]
	if ok {
		return departed, nil
	}
	changes, err := t.ChangesOf(version)
	for _, change := range changes {
		if departed == nil && (change.Op == Move || change.Op == Delete) {
			departed = map[string]string{}
		}
		switch change.Op {
		case Move:
			departed[change.From] = change.Path
		case Delete:
			departed[change.Path] = ""
		}
	}
	t.departures[version] = departed
	if len(changes) > 1 {
		t.changes[version] = changes
	}
	return departed, err
}

// ChangesOf returns the changes of a version.
func (t *Tracker) ChangesOf(version int64) ([]Change, error) {
	if changes, known := t.Known[version]; known {
		return changes, nil
	}
	entry, err := t.timeline.Entry(version)
	// A version that is not stored yet may lose its swap, and its number then goes to another.
	if len(entry.Changes) == 1 && t.timeline.pendingEntry(version) == nil {
		t.Known[version] = entry.Changes
	}
	return entry.Changes, err
}
