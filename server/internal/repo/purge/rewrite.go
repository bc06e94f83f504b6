package purge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// maxDraftBytes is how much of the new history is held in memory before it is stored.
const maxDraftBytes = 32 << 20

type versionOf struct {
	path    string
	version int64
}

// rewriter builds the history of the next epoch beside the real one: trees, commits and the journal. It can be extended too.
type rewriter struct {
	survey  *survey
	began   repo.State
	draft   *gitstore.Draft
	journal *journal.Copy

	trees, commits map[int64]gitstore.ID
	// lastOriginal is the tree that was rewritten last.
	lastOriginal gitstore.ID
	// The commits so far are those from version oldest to version tip.
	oldest, tip int64
	edited      map[contentKey]gitstore.ID
	appendedTo  map[versionOf]int64
	// purgedPaths has the purged files that each version changed, and wrotePurged has the versions that wrote purged content.
	purgedPaths              map[int64][]string
	wrotePurged              map[int64]bool
	pathHashes, commitHashes map[string]bool
}

func newRewriter(s *survey, began repo.State) (*rewriter, error) {
	// The reserve of a full disk is for work like this. If it is too small, the writes themselves fail.
	_ = s.config.Disk.AdmitCleanup(s.repository.Journal.End().Size)
	copied, err := s.repository.Journal.NewCopy()
	if err != nil {
		return nil, problem.Outage("the repository's storage", err)
	}
	return &rewriter{
		survey: s, began: began, draft: s.repository.Store.NewDraft(), journal: copied, oldest: -1,
		trees: map[int64]gitstore.ID{}, commits: map[int64]gitstore.ID{}, edited: map[contentKey]gitstore.ID{}, appendedTo: map[versionOf]int64{},
		purgedPaths: map[int64][]string{}, wrotePurged: map[int64]bool{}, pathHashes: map[string]bool{}, commitHashes: map[string]bool{},
	}, nil
}

func (w *rewriter) close() {
	w.draft.Close()
	w.journal.Close()
}

// extend rewrites everything up to a state, and stores the result.
func (w *rewriter) extend(ctx context.Context, state repo.State) (purged commit.Purged, _ error) {
	// After a fence that is not this purge's, a collection may have removed what has been stored so far.
	if state.Epoch != w.began.Epoch || state.Collections != w.began.Collections {
		return purged, errOvertaken()
	}
	if err := w.survey.extend(ctx, state); err != nil {
		return purged, err
	}
	if err := w.survey.refusal(); err != nil {
		return purged, err
	}
	for _, next := range w.survey.steps {
		if err := errors.Join(ctx.Err(), w.rewriteTree(ctx, next), w.publish(maxDraftBytes)); err != nil {
			return purged, err
		}
	}
	w.survey.steps = nil
	if err := w.rewriteCommits(state); err != nil {
		return purged, err
	}
	history := w.survey.repository.Journal.Timeline(state.Version)
	defer history.Close()
	if err := w.journal.Extend(state.Sequence, func(record *journal.Record) error { return w.rewriteRecord(record, history) }); err != nil {
		return purged, asOutage(err)
	}
	purged = commit.Purged{
		Commit: w.commits[state.Version], Tree: w.trees[state.Version], Contract: w.contract(state.Contract),
		Record: journal.Purge{Files: w.survey.remembered(), Paths: slices.Sorted(maps.Keys(w.pathHashes)), Commits: slices.Sorted(maps.Keys(w.commitHashes))},
	}
	usage, err := w.usage(state.Usage, state.Tree, purged.Tree)
	purged.Usage = usage
	return purged, errors.Join(err, w.publish(0))
}

func asOutage(err error) error {
	if _, explained := errors.AsType[*problem.Error](err); explained {
		return err
	}
	return problem.Outage("the repository's storage", err)
}

// publish stores the draft if it holds more than so many bytes.
func (w *rewriter) publish(bytes int) error {
	if w.draft.Bytes() <= bytes {
		return nil
	}
	_ = w.survey.config.Disk.AdmitCleanup(w.draft.PackBytes())
	if err := w.draft.Publish(); err != nil {
		return asOutage(err)
	}
	w.draft.Close()
	w.draft = w.survey.repository.Store.NewDraft()
	return nil
}

// rewriteCommits extends the new chain to a state's head. It starts again if a compaction has shortened history meanwhile.
func (w *rewriter) rewriteCommits(state repo.State) error {
	if w.oldest != state.Oldest {
		w.oldest, w.tip = state.Oldest, state.Oldest-1
		clear(w.commits)
	}
	var newestFirst []gitstore.ID
	for version, id := state.Version, state.Commit; version > w.tip; version-- {
		original, err := w.draft.Commit(id)
		if err != nil {
			return err
		}
		newestFirst, id = append(newestFirst, id), original.Parent()
	}
	texts := w.survey.texts
	for _, id := range slices.Backward(newestFirst) {
		version := w.tip + 1
		copied, err := w.draft.Commit(id)
		if err != nil {
			return err
		}
		message := w.message(copied.Message, w.purgedPaths[version])
		for _, field := range []*string{&copied.Author.Name, &copied.Author.Email, &copied.Committer.Name, &copied.Committer.Email} {
			*field = texts.masked(*field)
		}
		if message != copied.Message {
			w.commitHashes[journal.CommitHash(copied.Author, "")] = true
		} else if w.wrotePurged[version] {
			w.commitHashes[journal.CommitHash(copied.Author, message)] = true
		}
		copied.Message, copied.Tree = message, w.trees[version]
		w.commits[version], err = w.draft.PutCommit(copied.On(w.commits[w.tip]))
		if err := errors.Join(err, w.publish(maxDraftBytes)); err != nil {
			return err
		}
		w.tip = version
	}
	return nil
}

// message returns that of a version which changed some purged files.
func (w *rewriter) message(original string, purgedPaths []string) string {
	if len(purgedPaths) > 0 {
		original = withoutNames(original, slices.Concat(purgedPaths, w.survey.named))
	}
	return w.survey.texts.masked(original)
}

// idOf returns a version's new id. A compacted version has none, and its old one is a hash of purged content, so it gets a made-up one.
func (w *rewriter) idOf(ids map[int64]gitstore.ID, version int64) gitstore.ID {
	if id, found := ids[version]; found {
		return id
	}
	return gitstore.BlobID(fmt.Appendf(nil, "%s %d", w.journal.Operation, version))
}

func (w *rewriter) rewriteRecord(record *journal.Record, history *journal.Timeline) error {
	for i := range record.Entries {
		if err := w.rewriteEntry(&record.Entries[i]); err != nil {
			return err
		}
	}
	swap, texts := &record.Swap, w.survey.texts
	swap.Commit, swap.Tree = w.idOf(w.commits, swap.Version), w.idOf(w.trees, swap.Version)
	swap.Rewritten, swap.Replaced = journal.Rewrite{}, journal.Replaced{}
	if swap.Contract != nil {
		swap.Contract = new(w.contract(*swap.Contract))
	}
	for i := range swap.TagChanges {
		tag := &swap.TagChanges[i]
		tag.Name, tag.Snapshot = texts.masked(tag.Name), w.idOf(nil, tag.Version)
		if tree, stored := w.trees[tag.Version]; stored {
			var err error
			if tag.Snapshot, err = w.draft.PutCommit(commit.Snapshot(history, tag.Version, tree)); err != nil {
				return err
			}
		}
	}
	for i := range swap.Audit {
		entry := &swap.Audit[i]
		entry.Subject = texts.masked(entry.Subject)
		for j := range entry.Changes {
			change := &entry.Changes[j]
			change.From, change.To = w.auditValue(change.From), w.auditValue(change.To)
		}
	}
	return nil
}

// auditValue is for a contract's value, which may be a list of patterns in JSON.
func (w *rewriter) auditValue(value string) string {
	if strings.HasPrefix(value, "[") {
		value = withoutNames(value, slices.Collect(maps.Keys(w.survey.removed)))
	}
	return w.survey.texts.masked(value)
}

func (w *rewriter) rewriteEntry(entry *journal.Entry) (err error) {
	files, renamer := w.survey.files, &w.survey.renamer
	var purgedPaths []string
	changes := make([]journal.Change, 0, len(entry.Changes))
	for _, change := range entry.Changes {
		if files.isPurged(change.Path, entry.Version) {
			purgedPaths = append(purgedPaths, change.Path, change.From)
			continue
		}
		if size, edited := w.appendedTo[versionOf{change.Path, entry.Version}]; edited && change.AppendedTo > 0 {
			change.AppendedTo = size
		}
		if change.Path, err = renamer.pathOf(change.Path); err != nil {
			return err
		}
		if change.From, err = renamer.pathOf(change.From); err != nil {
			return err
		}
		changes = append(changes, change)
	}
	entry.Changes, entry.Message = changes, w.message(entry.Message, purgedPaths)
	entry.Commit, entry.Tree = w.idOf(w.commits, entry.Version), w.idOf(w.trees, entry.Version)
	// A fingerprint is a hash of a request's content.
	entry.Resend.Fingerprint = ""
	if entry.Rollback == nil {
		return nil
	}
	for version, paths := range entry.Rollback.Skipped {
		paths = slices.DeleteFunc(paths, func(path string) bool { return files.isPurged(path, version) })
		for i := range paths {
			if paths[i], err = renamer.pathOf(paths[i]); err != nil {
				return err
			}
		}
		entry.Rollback.Skipped[version] = paths
	}
	return nil
}

// contract drops the patterns that name a purged file or have a purged text.
func (w *rewriter) contract(original contract.Contract) contract.Contract {
	for _, patterns := range []*[]string{&original.KeepBoth, &original.AllowSecrets} {
		*patterns = slices.DeleteFunc(slices.Clone(*patterns), func(pattern string) bool {
			return w.survey.removed[strings.TrimPrefix(pattern, "/")] || w.survey.texts.areIn(pattern)
		})
	}
	return original
}
