package plan

import (
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/officeapi"
)

// mergedFile is a merge and its inputs. Its file is valid only without a Conflict.
type mergedFile struct {
	merge.Result
	target
	mine, file file
	options    merge.Options
	choices    office.Choices
	// takesChoices is set for a put, whose text conflicts have ids.
	takesChoices bool
	// office is set if the files were merged as workbooks or Word files.
	office *office.Result
}

// threeWay combines mine with the file that is there now. The author may have seen no file, if both sides added one.
func (w *workspace) threeWay(t target, mine file, choices models.Choices) (merged mergedFile, err error) {
	base, theirs := t.seen, t.current
	options := merge.Options{KeepBoth: w.State.Contract.KeepBoth, Added: !base.Exists()}
	merged = mergedFile{target: t, mine: mine, options: options}
	mode, agreed := mergeModes(base, theirs, mine)
	trivial, found, err := w.trivialMerge(t, mine)
	switch {
	case err != nil:
		return merged, err
	case agreed && found:
		merged.file = trivial
		merged.file.Mode = mode
		return merged, nil
	case !agreed || theirs.Mode == gitstore.Symlink || mine.Mode == gitstore.Symlink:
		merged.Conflict = merge.BothEdited
	case office.KindOf(t.path).Merges() && !options.Added:
		merged.choices = officeapi.Choices(choices, "")
		return w.mergeOffice(merged, mode)
	default:
		merged.options.Choices = textChoices(choices)
		merged.Result, err = w.mergeContent(merged)
	}
	if options.Added && merged.Conflict != "" && merged.Conflict != tooLarge {
		merged.Conflict = merge.BothAdded
	}
	// The result may share memory with a cached object, which an append must not reach.
	merged.file = gitstore.NewFile(mode, slices.Clip(merged.Content))
	return merged, err
}

func textChoices(byID models.Choices) merge.Choices {
	choices := merge.Choices{}
	for id, side := range byID {
		choices[id] = office.Side(side) == office.Mine
	}
	return choices
}

func mergeModes(base, theirs, mine file) (mode gitstore.Mode, agreed bool) {
	if mine.Mode == base.Mode || !base.Exists() {
		return theirs.Mode, true
	}
	return mine.Mode, theirs.Mode == base.Mode || theirs.Mode == mine.Mode
}

// trivialMerge is for content that only one side changed, or that both changed alike.
func (w *workspace) trivialMerge(t target, mine file) (result file, found bool, err error) {
	if same, err := w.sameContent(t.current, t.seen); same || err != nil {
		return mine, true, err
	}
	if same, err := w.sameContent(mine, t.seen); same || err != nil {
		return t.current, true, err
	}
	same, err := w.sameContent(t.current, mine)
	if same && err == nil && merge.KeepsRepeats(t.path) {
		// Two writers who add the same line to a log add two records.
		mergeable, err := w.isInline(t.current)
		return t.current, !mergeable, err
	}
	return t.current, same, err
}

func (w *workspace) mergeContent(m mergedFile) (result merge.Result, err error) {
	var sides [3][]byte
	for i, side := range []file{m.seen, m.current, m.mine} {
		if sides[i], err = w.content(side); err != nil {
			return result, err
		}
	}
	w.work += len(sides[1])
	if !w.merged[m.path] {
		w.held += len(sides[1])
	}
	if format.Of(m.path) != format.Lines {
		w.parsed += len(sides[1])
	}
	// Small files go on merging after a huge one has used a budget up.
	if (w.work > maxWorkBytes || w.held > maxHeldBytes || w.parsed > maxParsedBytes) && len(sides[1]) > freeMergeBytes {
		return merge.Result{Conflict: tooLarge}, nil
	}
	result = w.mergeText(m, sides)
	w.merged[m.path] = true
	if result.KeptBoth {
		w.keptBoth[m.path] = true
	}
	return result, nil
}

func (w *workspace) mergeText(m mergedFile, sides [3][]byte) merge.Result {
	if len(sides[2]) < slowMergeBytes || m.current.ID.IsZero() || len(m.options.Choices) > 0 {
		return merge.Text(m.path, sides[0], sides[1], sides[2], m.options)
	}
	seenID := m.seen.ID
	if m.seen.Exists() && seenID.IsZero() {
		seenID = gitstore.BlobID(sides[0])
	}
	key := mergeKey{m.path, seenID, m.current.ID, gitstore.BlobID(sides[2]), pathrule.MatchesAny(m.options.KeepBoth, m.path)}
	result, known := w.Memo.merges[key]
	if !known {
		result = merge.Text(m.path, sides[0], sides[1], sides[2], m.options)
		w.Memo.merges[key] = result
	}
	return result
}
