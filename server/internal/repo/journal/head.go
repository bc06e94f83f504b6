package journal

import (
	"fmt"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
)

// Summary is the head as the API shows it.
func (h HeadState) Summary() models.Head {
	if !h.Alias.IsZero() {
		h.Commit, h.Tree = h.Alias, h.Alias
	}
	return models.Head{Version: h.Version, Commit: h.Commit.String(), Tree: h.Tree.String()}
}

// CheckExists refuses a version that is not there yet.
func (h HeadState) CheckExists(version int64) error {
	if version < 0 || version > h.Version {
		return problem.New(problem.NotFound, "there is no version %d: the head is version %d", version, h.Version).
			WithHint("List the history to see the versions.")
	}
	return nil
}

// CheckRetained refuses a version whose content cannot be read.
func (h HeadState) CheckRetained(version int64) error {
	if version >= 0 && version < h.Oldest {
		return problem.New(problem.VersionCompacted, "version %d was compacted; the oldest version still there is %d", version, h.Oldest).
			WithHint("Use version %d or later. History still says who changed what before that.", h.Oldest).
			WithFacts(models.Problem{OldestVersion: h.Oldest})
	}
	return h.CheckExists(version)
}

// HistoryChanged is the problem of a client that knows another history under this name.
func (h HeadState) HistoryChanged(format string, args ...any) error {
	return problem.New(problem.HistoryChanged, format, args...).
		WithHint("If the repository was restored or made anew, read the head again and compare your work with it.").
		WithFacts(models.Problem{Head: new(h.Summary())})
}

// PurgedSince is the problem of a client that may have read something before a purge.
func (h HeadState) PurgedSince(format string, args ...any) error {
	return problem.New(problem.HistoryChanged, format, args...).
		WithHint("Drop what you read before, read version %d, and make your change again on that.", h.Version).
		WithFacts(models.Problem{Head: new(h.Summary())})
}

// CheckKnown refuses a client's version if this history lacks it or, where the
// client names its tree, has another.
func (t *Timeline) CheckKnown(head HeadState, version int64, tree string) error {
	if version > head.Version {
		return head.HistoryChanged("version %d is newer than the head, which is version %d", version, head.Version)
	}
	switch {
	case tree == "" || tree == t.ShownTree(version).String():
		return nil
	case len(t.Purges().After(version)) > 0:
		// The first release's bothy shows these words, and cannot follow a purge.
		return head.PurgedSince("content has been purged since version %d was read, which a checkout can follow only with an up-to-date bothy", version)
	}
	return head.HistoryChanged("version %d has other content than the one that was read, or was read with other read paths", version)
}

// Summarise returns the message of a version that was given none.
func Summarise(changes []Change) string {
	if len(changes) != 1 {
		return fmt.Sprintf("Change %d files", len(changes))
	}
	verb := string(changes[0].Op)
	return strings.ToUpper(verb[:1]) + verb[1:] + " " + changes[0].Path
}

// PathChanges is changes as the API shows them.
func PathChanges(changes []Change) []models.PathChange {
	shown := make([]models.PathChange, len(changes))
	for i, change := range changes {
		shown[i] = models.PathChange{Op: string(change.Op), Path: change.Path, From: change.From}
	}
	return shown
}
