package purge

import (
	"context"
	"slices"
	"strings"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// A hash of a purged file is kept only if the file is too long to guess, even for someone who knows all but a text in it.
const minRememberedBytes, minRememberedWithText = 32, 256

// occurrence is some content that a version puts at a path.
type occurrence struct {
	path  string
	entry gitstore.Entry
	info  gitstore.BlobInfo
}

// step is a version whose content is stored.
type step struct {
	version int64
	tree    gitstore.ID
	// isFirst means that the version before has no content, so the differences are all of this one's files.
	isFirst     bool
	differences []gitstore.Difference
}

// survey finds what a purge would do. It changes nothing, and can be extended to versions that land meanwhile.
type survey struct {
	config     Config
	grant      access.Grant
	repository *repo.Repository
	objects    *gitstore.Reader
	texts      *texts
	// named are the files and folders to purge, and spared are those that must not stop the purge.
	named, spared []string

	// next is the first version that has not been surveyed, and lastStored is the last one before it with content.
	next, lastStored int64
	files            files
	successions      []succession
	renamer          renamer
	// steps has the versions that wait to be rewritten.
	steps    []step
	verdicts map[contentKey]verdict
	// remaining has all content of the files that stay, and hashes has the real hashes of those blobs that needed one.
	remaining []occurrence
	hashes    map[gitstore.ID]lfs.Pointer
	// doomed has the content of purged files, and whether its hash may be kept.
	doomed map[lfs.Pointer]bool
	// used has those of named that some file has matched.
	used map[string]bool
	findings
}

func newSurvey(config Config, grant access.Grant, r *repo.Repository, texts *texts, named, spared []string) *survey {
	return &survey{
		config: config, grant: grant, repository: r, objects: r.Store.NewReader(), texts: texts, named: named, spared: spared,
		lastStored: -2, files: files{}, renamer: renamer{texts, map[string]string{}, map[string]bool{}},
		verdicts: map[contentKey]verdict{}, hashes: map[gitstore.ID]lfs.Pointer{}, doomed: map[lfs.Pointer]bool{}, used: map[string]bool{},
		findings: newFindings(),
	}
}

// covering returns those of some files and folders that a path is in. They may be spelt as a preview shows them, with the mark.
func (s *survey) covering(filePath string, list []string) (found []string) {
	masked := s.texts.masked(filePath)
	for _, each := range list {
		if pathrule.Within(filePath, each) || pathrule.Within(masked, each) {
			found = append(found, each)
		}
	}
	return found
}

// extend surveys the versions up to a state's.
func (s *survey) extend(ctx context.Context, state repo.State) error {
	history := s.repository.Journal.Timeline(state.Version)
	defer history.Close()
	for version := s.next; version <= state.Version; version++ {
		entry, err := history.Entry(version)
		if err == nil {
			err = s.follow(entry)
		}
		if err != nil {
			return err
		}
	}
	known := len(s.remaining)
	for version := s.next; version <= state.Version; version++ {
		if !history.HasContent(state.HeadState, version) {
			continue
		}
		if err := s.list(ctx, history, version); err != nil {
			return err
		}
	}
	if len(s.texts.all) > 0 {
		if err := s.search(ctx, s.remaining[known:], s.next > 0); err != nil {
			return err
		}
	}
	for _, o := range s.remaining[known:] {
		s.note(o)
	}
	s.tags = slices.DeleteFunc(slices.Clone(history.Tags()), func(tag journal.Tag) bool { return !s.texts.areIn(tag.Name) })
	s.next = state.Version + 1
	s.findOtherNames()
	return s.findCopies()
}

// follow takes in the next version's entry, and marks the files to purge.
func (s *survey) follow(entry journal.Entry) error {
	if s.texts.areIn(entry.Message) {
		s.messages++
	}
	s.inAuthors = s.inAuthors || s.texts.areIn(entry.User+"\n"+entry.Agent+"\n"+entry.Run)
	for _, change := range entry.Changes {
		s.renamer.reserve(change.Path)
		found, names := s.files.follow(change, entry.Version), s.covering(change.Path, s.named)
		for _, name := range names {
			s.used[name] = true
		}
		if len(names) > 0 && !found.purged {
			if found.born < s.next {
				return errOvertaken()
			}
			found.purged = true
			for _, former := range found.paths {
				s.removed[former] = true
			}
		}
		if found.purged {
			s.removed[change.Path] = true
		}
	}
	s.noteSuccessions(entry)
	if s.removed[contract.AttributesFile] {
		return problem.New(problem.InvalidRequest, "%s cannot be purged as a whole, because it says which files are in LFS", contract.AttributesFile).
			WithHint("Purge the text in it instead.")
	}
	return nil
}

// list takes in the content that a version adds.
func (s *survey) list(ctx context.Context, history *journal.Timeline, version int64) error {
	next := step{version: version, tree: history.Tree(version), isFirst: s.lastStored != version-1}
	var before gitstore.ID
	if !next.isFirst {
		before = history.Tree(version - 1)
	}
	err := s.objects.DiffFiles(before, next.tree, "", "", func(d gitstore.Difference) error {
		next.differences = append(next.differences, d)
		if !d.After.Exists() {
			return nil
		}
		info, err := s.objects.Stat(d.After.ID)
		if err != nil {
			return err
		}
		o := occurrence{d.Path, d.After, info}
		if s.files.isPurged(d.Path, version) {
			return s.doom(o)
		}
		s.remaining = append(s.remaining, o)
		return ctx.Err()
	})
	s.steps, s.lastStored = append(s.steps, next), version
	return err
}

func (s *survey) doom(o occurrence) error {
	pointer, err := s.hashOf(o)
	if err != nil || pointer.Size == 0 {
		return err
	}
	remembered := pointer.Size >= minRememberedBytes
	if pointer.Size < minRememberedWithText && len(s.texts.all) > 0 {
		stored, err := s.objects.Blob(o.entry.ID)
		if err != nil {
			return err
		}
		remembered = remembered && !containsAny(stored, s.texts.all)
	}
	s.doomed[pointer] = remembered
	return nil
}

func (s *survey) hashOf(o occurrence) (lfs.Pointer, error) {
	if o.info.InLFS() {
		return o.info.Pointer, nil
	}
	if known, found := s.hashes[o.entry.ID]; found {
		return known, nil
	}
	content, err := s.objects.Blob(o.entry.ID)
	s.hashes[o.entry.ID] = lfs.PointerTo(content)
	return s.hashes[o.entry.ID], err
}

// findCopies notes each file that stays and that has, in some version, the content of a purged one.
func (s *survey) findCopies() error {
	sizes := map[int64]bool{}
	for pointer := range s.doomed {
		sizes[pointer.Size] = true
	}
	for _, o := range s.remaining {
		if !sizes[o.info.RealSize()] {
			continue
		}
		pointer, err := s.hashOf(o)
		if err != nil {
			return err
		}
		if _, isCopy := s.doomed[pointer]; isCopy {
			s.doomed[pointer] = false
			s.block(o.path, reasonCopy)
		}
	}
	return nil
}

// remembered returns the hashes that the purge's record keeps.
func (s *survey) remembered() (kept []journal.PurgedFile) {
	for pointer, mayKeep := range s.doomed {
		if mayKeep {
			kept = append(kept, journal.PurgedFile{SHA256: pointer.OID, Size: pointer.Size})
		}
	}
	slices.SortFunc(kept, func(a, b journal.PurgedFile) int { return strings.Compare(a.SHA256, b.SHA256) })
	return kept
}

func errOvertaken() error {
	return problem.New(problem.Overloaded, "the repository changed under the purge").WithHint("Nothing was changed. Try again.")
}
