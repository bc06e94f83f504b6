package commit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// create makes version 0. A cell does this on a repository's first use, from what the
// credential says, so that the control plane never touches storage.
func (a *acceptor) create(store *gitstore.Store, identity access.Repo) (*effect, error) {
	if err := store.Init(); err != nil {
		return nil, problem.Outage("the repository's storage", err)
	}
	preset := contract.Preset(identity.Kind)
	a.view.State.Contract = preset
	editor := a.draft.Edit(gitstore.ID{})
	for path, content := range preset.Seed() {
		if err := editor.Set(path, gitstore.NewFile(gitstore.Regular, []byte(content))); err != nil {
			return nil, err
		}
	}
	creator := access.Grant{Repo: identity, Actor: access.Actor{User: identity.CreatedBy}, UserID: identity.CreatorID, Write: true}
	steps, _, err := a.checkSteps(creator, []Step{{Tree: editor.Write(), Message: "Create the repository"}}, newDeletions())
	if err != nil {
		return nil, err
	}
	created, err := a.makeVersions(creator, journal.Resend{}, steps, identity.CreatedAt)
	if err != nil {
		return nil, err
	}
	created.contract = &preset
	return created, nil
}

// makeVersions gives each checked step its commit, its journal entry and its outbox event.
func (a *acceptor) makeVersions(grant access.Grant, resend journal.Resend, steps []checkedStep, now time.Time) (*effect, error) {
	made := &effect{head: a.view.State.HeadState}
	head := &made.head
	// Times must rise with versions, even when a replica's clock is behind.
	now = now.UTC().Truncate(time.Microsecond)
	if head.Version >= 0 && !now.After(a.view.History.Time(head.Version)) {
		now = a.view.History.Time(head.Version).Add(time.Microsecond)
	}
	for i, step := range steps {
		entry := journal.Entry{
			Version: head.Version + 1, Commit: step.Pushed, Tree: step.Tree, Actor: grant.Actor, UserID: grant.UserID,
			Time: now.Add(time.Duration(i) * time.Microsecond), AuthoredAt: step.AuthoredAt,
			Message: cmp.Or(strings.TrimSpace(step.Message), journal.Summarise(step.changes)),
			Changes: step.changes, Rollback: step.Rollback, Resend: resend,
			ManagedAttributes: slices.ContainsFunc(step.report.Changes, func(c contract.Change) bool { return c.ManagedOnly }),
		}
		var err error
		if step.Pushed.IsZero() {
			entry.Commit, err = a.putCommit(entry, head.Commit)
		}
		if err != nil {
			return nil, err
		}
		event, err := a.outboxEvent(grant.Repo, entry, step.report)
		if err != nil {
			return nil, err
		}
		made.entries = append(made.entries, entry)
		made.events = append(made.events, event)
		head.Version = entry.Version
		head.Commit = entry.Commit
		head.Tree = entry.Tree
		head.Usage = step.report.Usage
	}
	return made, nil
}

func (a *acceptor) putCommit(entry journal.Entry, parent gitstore.ID) (gitstore.ID, error) {
	if strings.ContainsRune(entry.Message, 0) {
		return gitstore.ID{}, problem.New(problem.InvalidRequest, "the message contains a NUL character, which Git cannot store").WithHint("Remove it.")
	}
	committer := gitstore.Signature{Name: entry.User, Email: entry.User + "@bothy.invalid", When: entry.Time}
	commit := gitstore.Commit{Tree: entry.Tree, Author: committer, Committer: committer, Message: entry.Message + "\n"}
	if entry.AuthoredAt != nil {
		commit.Author.When = *entry.AuthoredAt
	}
	if entry.Agent != "" {
		commit.Author.Name = entry.Agent
		commit.Message += "\nBothy-Run: " + entry.Run + "\n"
	}
	return a.draft.PutCommit(commit.On(parent))
}

// reachedBy lists what pushed commits add to the history.
func reachedBy(steps []checkedStep) (reached []gitstore.Reached) {
	for _, step := range steps {
		reached = append(reached, gitstore.Reached{ID: step.Pushed})
		for _, tree := range step.report.Trees {
			reached = append(reached, gitstore.Reached{ID: tree})
		}
		for _, change := range step.report.Changes {
			if change.After.Exists() {
				reached = append(reached, gitstore.Reached{ID: change.After.ID, Previous: change.Before.ID})
			}
		}
	}
	return reached
}

// outboxEvent tells the workers about a version and the documents in it.
func (a *acceptor) outboxEvent(identity access.Repo, entry journal.Entry, report contract.Report) (ledger.Event, error) {
	event := ledger.Event{Repo: identity.ID, Project: identity.ProjectID, Version: entry.Version, Commit: entry.Commit.String(), User: entry.User}
	for _, change := range report.Changes {
		event.Paths = append(event.Paths, change.Path)
		if !repo.IsDocument(change.Path, change.After, change.Blob) {
			continue
		}
		document, err := repo.Document(a.view.Objects, change.Path, change.After, change.Blob)
		if err != nil {
			return event, err
		}
		event.Documents = append(event.Documents, document)
	}
	return event, nil
}
