package repo

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// proposal is the commits that a write wants on top of the batch's head.
type proposal struct {
	steps           []step
	allowMassDelete bool
	dryRun          bool
}

type step struct {
	tree gitstore.ID
	// pushed is the commit if the client made it. Otherwise the service does.
	pushed     gitstore.ID
	message    string
	authoredAt *time.Time
	moved      map[string]string
	rollback   *journal.Rollback
	resend     journal.Resend
}

// checkedStep is a step and what it turned out to do.
type checkedStep struct {
	step
	report  contract.Report
	changes []journal.Change
}

// accept is the one door to a new version. It checks the writer's paths, the contract
// and the LFS objects, and then advances the batch. It returns the last step's changes.
func (b *batch) accept(ctx context.Context, j *job, p proposal) ([]journal.Change, error) {
	steps, violations, err := b.checkSteps(j.grant, p.steps)
	if err != nil {
		return nil, err
	}
	if !p.allowMassDelete {
		violations = append(violations, b.state.Contract.CheckDeletes(netDeletes(steps))...)
	}
	missing, err := b.holdPointers(ctx, j, steps)
	if err != nil {
		return nil, err
	}
	if err := contract.Refusal(append(violations, missing...)...); err != nil {
		return nil, err
	}
	if !p.dryRun {
		err = b.advance(j.grant, steps, time.Now())
	}
	return steps[len(steps)-1].changes, err
}

func (b *batch) checkSteps(grant access.Grant, steps []step) (checked []checkedStep, violations []models.Violation, err error) {
	checker := contract.Checker{Contract: b.state.Contract, Objects: b.draft.Reader, Cache: b.attributes}
	tree, usage, changed := b.state.Tree, b.state.Usage, 0
	for _, s := range steps {
		if changed > maxPushChanges {
			return nil, nil, problem.New(problem.TooLarge, "the pushed commits change more than %d paths in all", maxPushChanges).WithHint(pushInParts)
		}
		report, err := checker.Check(tree, s.tree, usage)
		if err != nil {
			return nil, nil, err
		}
		changed += len(report.Changes) + len(report.Trees) + report.Rechecked/rechecksPerChange
		var paths []string
		differences := make([]gitstore.Difference, len(report.Changes))
		for i, change := range report.Changes {
			if differences[i] = change.Difference; !change.ManagedOnly {
				paths = append(paths, change.Path)
			}
		}
		if err := grant.CheckWrite(paths...); err != nil {
			return nil, nil, err
		}
		for _, violation := range report.Violations {
			if !s.pushed.IsZero() {
				violation.Commit = s.pushed.String()
			}
			violations = append(violations, violation)
		}
		checked = append(checked, checkedStep{s, report, journal.Describe(differences, s.moved)})
		if tree, usage = s.tree, report.Usage; report.Partial {
			break
		}
	}
	return checked, violations, nil
}

// netDeletes counts the files that were there before the steps and are gone after them.
func netDeletes(steps []checkedStep) int {
	added, deleted := map[string]bool{}, map[string]bool{}
	for _, s := range steps {
		for _, change := range s.changes {
			switch {
			case change.Op == journal.Delete && !added[change.Path]:
				deleted[change.Path] = true
			case change.Op == journal.Add && deleted[change.Path]:
				delete(deleted, change.Path)
			case change.Op == journal.Add, change.Op == journal.Move && added[change.From]:
				added[change.Path] = true
			}
		}
	}
	return len(deleted)
}

// advance makes each step a version. It changes the batch only if all succeed.
func (b *batch) advance(grant access.Grant, steps []checkedStep, now time.Time) error {
	head := b.state.Head
	now = now.UTC().Truncate(time.Microsecond)
	if head.Version >= 0 && !now.After(b.history.Time(head.Version)) {
		now = b.history.Time(head.Version).Add(time.Microsecond)
	}
	var entries []journal.Entry
	var events []ledger.Event
	for i, s := range steps {
		entry := journal.Entry{
			Version: head.Version + 1, Commit: s.pushed, Tree: s.tree, Actor: grant.Actor, Time: now.Add(time.Duration(i) * time.Microsecond),
			AuthoredAt: s.authoredAt, Message: cmp.Or(strings.TrimSpace(s.message), summarise(s.changes)), Changes: s.changes, Rollback: s.rollback, Resend: s.resend,
		}
		var err error
		if s.pushed.IsZero() {
			entry.Commit, err = b.putCommit(entry, head.Commit)
		} else {
			b.adopt(s.report)
		}
		if err != nil {
			return err
		}
		event, err := b.announce(grant.Repo, entry, s.report)
		if err != nil {
			return err
		}
		entries, events = append(entries, entry), append(events, event)
		head.Version, head.Commit, head.Tree, head.Usage = entry.Version, entry.Commit, entry.Tree, s.report.Usage
	}
	b.history.Extend(entries...)
	b.state.Head, b.outbox, b.changed = head, append(b.outbox, events...), true
	return nil
}

func (b *batch) putCommit(entry journal.Entry, parent gitstore.ID) (gitstore.ID, error) {
	if strings.ContainsRune(entry.Message, 0) {
		return gitstore.ID{}, problem.New(problem.InvalidRequest, "the message contains a NUL character, which Git cannot store").WithHint("Remove it.")
	}
	committer := gitstore.Signature{Name: entry.User, Email: entry.User + "@bothy.invalid", When: entry.Time}
	author, message := committer, entry.Message+"\n"
	if entry.AuthoredAt != nil {
		author.When = *entry.AuthoredAt
	}
	if entry.Agent != "" {
		author.Name, message = entry.Agent, message+"\nBothy-Run: "+entry.Run+"\n"
	}
	return b.draft.PutCommit(gitstore.Commit{Tree: entry.Tree, Author: author, Committer: committer, Message: message}.On(parent))
}

// adopt packs what a pushed commit needs and the push left out. The store has it now,
// or Git would have refused the pack, but perhaps only as garbage that is being collected.
func (b *batch) adopt(report contract.Report) {
	for _, tree := range report.Trees {
		b.draft.Adopt(tree)
	}
	for _, change := range report.Changes {
		if change.After.Exists() {
			b.draft.Adopt(change.After.ID)
		}
	}
}

// announce makes a version's outbox entry.
func (b *batch) announce(repo access.Repo, entry journal.Entry, report contract.Report) (ledger.Event, error) {
	event := ledger.Event{Repo: repo.ID, Project: repo.ProjectID, Version: entry.Version, Commit: entry.Commit.String(), User: entry.User}
	for _, change := range report.Changes {
		event.Paths = append(event.Paths, change.Path)
		if !IsDocument(change.Path, change.After, change.Blob) {
			continue
		}
		document, err := Document(b.draft.Reader, change.Path, change.After, change.Blob)
		if err != nil {
			return event, err
		}
		event.Documents = append(event.Documents, document)
	}
	return event, nil
}

func summarise(changes []journal.Change) string {
	if len(changes) != 1 {
		return fmt.Sprintf("Change %d files", len(changes))
	}
	verb := string(changes[0].Op)
	return strings.ToUpper(verb[:1]) + verb[1:] + " " + changes[0].Path
}
