package journal

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// Tag is a name for a version, which keeps that version's content. Its JSON is a stored format.
type Tag struct {
	Name    string `json:"name"`
	Version int64  `json:"version"`
	// Snapshot is a commit with the version's tree and no parent. Collection and backup keep all that it reaches.
	Snapshot gitstore.ID `json:"snapshot"`
	access.Actor
	UserID string    `json:"user_id"`
	Time   time.Time `json:"time"`
}

// Summary is the tag as the API shows it.
func (t Tag) Summary(head HeadState) models.Tag {
	return models.Tag{Name: t.Name, Version: t.Version, User: t.User, Agent: t.Agent, Run: t.Run, Time: t.Time, Compacted: t.Version < head.Oldest}
}

// TagChange creates a tag or, with a time in Deleted, deletes it.
type TagChange struct {
	Tag
	Deleted time.Time `json:"deleted,omitzero"`
}

// Tags is all of a repository's tags at one moment, the newest version first. It must not be changed.
type Tags []Tag

// Named returns the tag with a name, in any letter case and normal form.
func (tags Tags) Named(name string) (Tag, bool) {
	key := pathrule.Fold(name)
	if i := slices.IndexFunc(tags, func(tag Tag) bool { return pathrule.Fold(tag.Name) == key }); i >= 0 {
		return tags[i], true
	}
	return Tag{}, false
}

// Of returns the names of a version.
func (tags Tags) Of(version int64) (names []string) {
	i, _ := slices.BinarySearchFunc(tags, version, func(tag Tag, wanted int64) int { return cmp.Compare(wanted, tag.Version) })
	for ; i < len(tags) && tags[i].Version == version; i++ {
		names = append(names, tags[i].Name)
	}
	return names
}

// Versions returns each tagged version once, the newest first.
func (tags Tags) Versions() (versions []int64) {
	for _, tag := range tags {
		versions = append(versions, tag.Version)
	}
	return slices.Compact(versions)
}

// Snapshots returns the commits that keep the tags' content.
func (tags Tags) Snapshots() (commits []gitstore.ID) {
	for _, tag := range tags {
		commits = append(commits, tag.Snapshot)
	}
	return slices.Compact(commits)
}

// tagSet holds tags by name.
type tagSet map[string]Tag

func (s tagSet) apply(changes []TagChange) {
	for _, change := range changes {
		if change.Deleted.IsZero() {
			s[change.Name] = change.Tag
		} else {
			delete(s, change.Name)
		}
	}
}

func (s tagSet) sorted() Tags {
	return slices.SortedFunc(maps.Values(s), func(a, b Tag) int { return cmp.Or(cmp.Compare(b.Version, a.Version), cmp.Compare(a.Name, b.Name)) })
}

// addTags must be called with the index locked.
func (x *index) addTags(changes []TagChange) {
	if len(changes) == 0 {
		return
	}
	x.tags.apply(changes)
	x.sortedTags = nil
	for _, change := range changes {
		// Like a head that compaction replaced, its content is kept for a grace period and then collected.
		if !change.Deleted.IsZero() {
			x.replaced = append(x.replaced, Replaced{Commit: change.Snapshot, Time: change.Deleted})
		}
	}
}

// Tags returns the tags, as the journal was last read.
func (j *Journal) Tags() Tags {
	x := &j.index
	x.mu.RLock()
	sorted := x.sortedTags
	x.mu.RUnlock()
	if sorted != nil {
		return *sorted
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.sortedTags = new(x.tags.sorted())
	return *x.sortedTags
}

// ChangeTags adds changes that are not in the journal yet.
func (b Builder) ChangeTags(changes ...TagChange) {
	b.timeline.pendingTags = append(b.timeline.pendingTags, changes...)
}

// Tags returns the tags that the timeline's caller may know of. A name is about the whole repository, so a scope has none.
func (t *Timeline) Tags() Tags {
	if t.scope != nil {
		return nil
	}
	return t.wholeTags()
}

func (t *Timeline) wholeTags() Tags {
	stored := t.journal.Tags()
	if len(t.pendingTags) == 0 {
		return stored
	}
	all := tagSet{}
	for _, tag := range stored {
		all[tag.Name] = tag
	}
	all.apply(t.pendingTags)
	return all.sorted()
}

// CheckReadable is the head's CheckRetained, but it also admits a version that a tag keeps.
func (t *Timeline) CheckReadable(head HeadState, version int64) error {
	if version >= 0 && t.HasContent(head, version) {
		return head.CheckExists(version)
	}
	return head.CheckRetained(version)
}

// HasContent reports whether a version is retained or tagged.
func (t *Timeline) HasContent(head HeadState, version int64) bool {
	return version >= head.Oldest || len(t.wholeTags().Of(version)) > 0
}
