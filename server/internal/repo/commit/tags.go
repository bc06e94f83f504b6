package commit

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/storage/space"
)

const (
	maxTags         = 1000
	maxTagNameBytes = 100
	// tagBytes is about what a tag takes in the journal, with its entry in the audit log.
	tagBytes = 1000
)

var (
	tagName = regexp.MustCompile(`^[\pL\p{Nd}][\pL\pM\p{Nd}._+-]*$`)
	// versionName matches what a client would read as a version's number.
	versionName = regexp.MustCompile(`^[vV]?[0-9]+$`)
	// gitName matches what Git would refuse as a tag, or take for something else.
	gitName = regexp.MustCompile(`(?i)^(head|main|[0-9a-f]{40})$|\.\.|\.$|\.lock$`)
)

// CreateTag names a version, by default the head. A tag never moves, but asking for the same one again is no error.
func (s *Service) CreateTag(ctx context.Context, grant access.Grant, name string, version *int64) (models.Tag, error) {
	name = norm.NFC.String(name)
	if err := cmp.Or(grant.CheckTag(), s.checkTagName(name)); err != nil {
		return models.Tag{}, err
	}
	r, state, err := s.Open(ctx, grant)
	if err != nil {
		return models.Tag{}, err
	}
	wanted := journal.Tag{Name: name, Version: *cmp.Or(version, &state.Version), Actor: grant.Actor, UserID: grant.UserID}
	if err := state.CheckExists(wanted.Version); err != nil {
		return models.Tag{}, err
	}
	// Git must be able to read all that the snapshot reaches, from the moment that it exists.
	if err := r.ShowToGit(ctx); err != nil {
		return models.Tag{}, problem.Outage("the repository's storage", err)
	}
	var made journal.Tag
	done, err := s.run(ctx, r, &job{grant: grant, decide: func(_ context.Context, a *acceptor) (decided verdict, err error) {
		made, decided.effect, err = a.tag(grant, wanted)
		return decided, err
	}})
	return made.Summary(done.state.HeadState), err
}

func (s *Service) checkTagName(name string) error {
	refuse := func(fault string) *problem.Error {
		return problem.New(problem.InvalidRequest, "%.120q cannot be a tag: %s", name, fault)
	}
	switch {
	case len(s.Scanner.Find([]byte(name))) > 0:
		return problem.New(problem.InvalidRequest, "the tag's name is a secret").WithHint("Choose another name.")
	case len(name) > maxTagNameBytes:
		return refuse(fmt.Sprintf("it is longer than %d bytes", maxTagNameBytes)).WithHint("Choose a shorter name.")
	case !tagName.MatchString(name):
		return refuse("a name starts with a letter or digit, and has only those and . _ - +").WithHint("Write one such as sent-to-client.")
	case versionName.MatchString(name):
		return refuse("it would be read as a version's number").WithHint("Write one such as release-%s.", strings.TrimLeft(name, "vV"))
	case gitName.MatchString(name):
		return refuse("Git would refuse it, or take it for something else").WithHint("Write one such as sent-to-client.")
	}
	return nil
}

// tag returns no effect if the tag exists already.
func (a *acceptor) tag(grant access.Grant, tag journal.Tag) (journal.Tag, *effect, error) {
	head, history := a.view.State.HeadState, a.view.History
	tags := history.Tags()
	switch existing, found := tags.Named(tag.Name); {
	case found && existing.Version == tag.Version:
		return existing, nil, nil
	case found:
		return tag, nil, problem.New(problem.AlreadyExists, "the tag %q already names version %d", existing.Name, existing.Version).
			WithHint("A tag never moves. Choose another name, or delete that tag first.")
	case len(tags) >= maxTags:
		return tag, nil, contract.Refusal(models.Violation{Rule: "max_tags", Message: fmt.Sprintf("the repository has %d tags, which is the limit", maxTags), Fix: "Delete one first."})
	}
	if err := cmp.Or(history.CheckReadable(head, tag.Version), a.disk.Admit(space.SmallWrite)); err != nil {
		return tag, nil, err
	}
	// An owner who is out of room must still be able to keep a version before compacting the rest.
	if full := a.view.State.Contract.CheckGrowth(contract.Growth{Stored: head.Stored, Bytes: tagBytes}); full != nil && !grant.Own {
		return tag, nil, contract.Refusal(full...)
	}
	var err error
	tag.Time = time.Now().UTC().Truncate(time.Microsecond)
	tag.Snapshot, err = a.publishSnapshot(tag.Version)
	if err != nil {
		return tag, nil, problem.Outage("the repository's storage", err)
	}
	head.Tags++
	return tag, &effect{
		head: head, tags: []journal.TagChange{{Tag: tag}},
		audit: []audit.Entry{audit.InRepo(grant, audit.TagCreated, tag.Name, audit.Change{Field: "version", To: strconv.FormatInt(tag.Version, 10)})},
	}, nil
}

// publishSnapshot stores a commit that reaches one version and none of its history. It is the same for each of the version's tags.
// It goes straight to a pack, since Git must be able to read it although the branch does not move.
func (a *acceptor) publishSnapshot(version int64) (gitstore.ID, error) {
	draft := a.store.NewDraft()
	defer draft.Close()
	id, err := draft.PutCommit(Snapshot(a.view.History, version, a.view.History.Tree(version)))
	if err != nil {
		return id, err
	}
	return id, draft.Publish()
}

// Snapshot returns the commit that a tag of a version has.
func Snapshot(history *journal.Timeline, version int64, tree gitstore.ID) gitstore.Commit {
	bothy := gitstore.Signature{Name: "Bothy", Email: "tag@bothy.invalid", When: history.Time(version)}
	return gitstore.Commit{Tree: tree, Author: bothy, Committer: bothy, Message: fmt.Sprintf("Snapshot of version %d\n", version)}
}

// DeleteTag deletes a tag. Collection later frees whatever only that tag kept.
func (s *Service) DeleteTag(ctx context.Context, grant access.Grant, name string) error {
	if err := grant.CheckTag(); err != nil {
		return err
	}
	_, err := s.run(ctx, s.config.Repos.Open(grant.Repo.ID), &job{grant: grant, decide: func(_ context.Context, a *acceptor) (verdict, error) {
		tag, found := a.view.History.Tags().Named(name)
		if !found {
			return verdict{}, problem.New(problem.NotFound, "there is no tag %.120q", name).WithHint("List the tags to see their names.")
		}
		// No undo brings back what a tag kept, so an agent may delete only what its own run made.
		if isTheirs := tag.UserID == grant.UserID && (grant.Actor.Agent == "" || grant.Actor == tag.Actor); !isTheirs && !grant.Own {
			return verdict{}, problem.New(problem.Forbidden, "only an owner, or the user or agent run that made the tag %q, may delete it", tag.Name).
				WithHint("Ask %s, or an owner of the project.", tag.User)
		}
		head := a.view.State.HeadState
		head.Tags--
		return verdict{effect: &effect{
			head: head, tags: []journal.TagChange{{Tag: tag, Deleted: time.Now().UTC()}},
			audit: []audit.Entry{audit.InRepo(grant, audit.TagDeleted, tag.Name, audit.Change{Field: "version", From: strconv.FormatInt(tag.Version, 10)})},
		}}, nil
	}})
	return err
}
