package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

// Group is what one run did, or one person outside any run.
type Group struct {
	User  string `json:"user"`
	Agent string `json:"agent,omitempty"`
	Run   string `json:"run,omitempty"`
	// Versions are newest first. Time and Message are those of the newest.
	Versions []int64   `json:"versions"`
	Time     time.Time `json:"time"`
	Message  string    `json:"message"`
	// Changes has each path once, with the sum of what was done to it.
	Changes []models.PathChange `json:"changes"`
	// UndoneIn is the last version that took back any of these. PartlyUndone means that some of their work stands.
	UndoneIn     int64 `json:"undone_in,omitempty"`
	PartlyUndone bool  `json:"partly_undone,omitempty"`

	byPath map[string]models.PathChange
	// standing holds the versions that are not wholly undone.
	standing map[int64]bool
}

// Digest summarises history by author. Add versions newest first.
type Digest struct {
	groups   []*Group
	byAuthor map[[3]string]*Group
	versions int
}

// Add counts a version that is older than all before it.
func (d *Digest) Add(item models.HistoryItem) {
	if d.byAuthor == nil {
		d.byAuthor = map[[3]string]*Group{}
	}
	author := [3]string{item.User, item.Agent, item.Run}
	group := d.byAuthor[author]
	if group == nil {
		group = &Group{User: item.User, Agent: item.Agent, Run: item.Run, Time: item.Time, Message: item.Message, byPath: map[string]models.PathChange{}, standing: map[int64]bool{}}
		d.groups = append(d.groups, group)
		d.byAuthor[author] = group
	}
	d.versions++
	group.Versions = append(group.Versions, item.Version)
	group.noteUndone(item)
	for _, change := range item.Changes {
		// A file that was added or moved, and later edited, is still new at its path.
		if later, seen := group.byPath[change.Path]; !seen || later.Op == "modify" && change.Op != "delete" {
			group.byPath[change.Path] = change
		}
	}
}

func (g *Group) noteUndone(item models.HistoryItem) {
	if item.UndoneIn == 0 || item.PartlyUndone {
		g.standing[item.Version] = true
	}
	// A version with which the group took back its own work leaves nothing to undo.
	if item.UndoneIn > 0 {
		delete(g.standing, item.UndoneIn)
	}
	g.UndoneIn = max(g.UndoneIn, item.UndoneIn)
	g.PartlyUndone = g.UndoneIn > 0 && len(g.standing) > 0
}

// Groups returns the groups, the most recently active first.
func (d *Digest) Groups() []Group {
	groups := []Group{}
	for _, group := range d.groups {
		group.Changes = slices.AppendSeq([]models.PathChange{}, maps.Values(group.byPath))
		slices.SortFunc(group.Changes, func(a, b models.PathChange) int { return cmp.Compare(a.Path, b.Path) })
		groups = append(groups, *group)
	}
	return groups
}

// Text returns up to mostGroups groups, with up to mostPaths paths each. seeMore says how to get the rest.
func (d *Digest) Text(mostGroups, mostPaths int, seeMore string) string {
	groups := d.Groups()
	paths := map[string]bool{}
	for _, group := range groups {
		for _, change := range group.Changes {
			paths[change.Path] = true
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s changed %s, up to version %d\n", phrase.Count(d.versions, "version"), phrase.Count(len(paths), "file"), groups[0].Versions[0])
	for i, group := range groups {
		if i == mostGroups {
			fmt.Fprintf(&text, "%d more runs and people (%s)\n", len(groups)-i, seeMore)
			break
		}
		fmt.Fprintf(&text, "%s, %s, %s: %s%s\n", phrase.Who(group.User, group.Agent, group.Run), span(group.Versions), phrase.Time(group.Time),
			phrase.Subject(group.Message), Undone(group.UndoneIn, group.PartlyUndone))
		for j, change := range group.Changes {
			if j == mostPaths {
				fmt.Fprintf(&text, "  %d more (%s)\n", len(group.Changes)-j, seeMore)
				break
			}
			fmt.Fprintf(&text, "  %s\n", phrase.Change(change))
		}
	}
	return text.String()
}

// Empty reports whether no version was added.
func (d *Digest) Empty() bool { return d.versions == 0 }

func span(versions []int64) string {
	if len(versions) == 1 {
		return fmt.Sprintf("version %d", versions[0])
	}
	return fmt.Sprintf("%d versions from %d to %d", len(versions), versions[len(versions)-1], versions[0])
}

// CheckReached fails for a version beyond the head. To say that nothing has changed since such a version would mislead.
func CheckReached(ctx context.Context, repo *bothy.Repo, version int64) error {
	head, err := repo.Head(ctx)
	if err != nil || version <= head.Version {
		return err
	}
	return phrase.Mistakef(bothy.CodeNotFound, "there is no version %d: the head of %s is version %d", version, repo, head.Version).
		WithHint("Versions belong to one repository. Check that this is the one you mean.")
}
