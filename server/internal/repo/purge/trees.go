package purge

import (
	"bytes"
	"context"
	"errors"
	"io"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/lfsstore"
)

// fate is what becomes of one difference.
type fate struct {
	gitstore.Difference
	// path is empty for a purged file, and entry is zero for a deletion too.
	path  string
	entry gitstore.Entry
}

func (f fate) isUnchanged() bool { return f.path == f.Path && f.entry == f.After }

// rewriteTree makes the tree of the next version that has content.
func (w *rewriter) rewriteTree(ctx context.Context, next step) (err error) {
	fates := make([]fate, len(next.differences))
	for i, d := range next.differences {
		if fates[i], err = w.fateOf(ctx, d, next.version); err != nil {
			return err
		}
	}
	// While no earlier file is affected, most folders can be shared with the original.
	fromOriginal := next.isFirst || w.lastOriginal == w.trees[next.version-1]
	editor := w.draft.Edit(w.trees[next.version-1])
	if fromOriginal {
		editor = w.draft.Edit(next.tree)
	}
	for _, f := range fates {
		if fromOriginal && f.path != f.Path {
			err = errors.Join(err, editor.Remove(f.Path))
		} else if !fromOriginal && f.path != "" && !f.entry.Exists() {
			err = errors.Join(err, editor.Remove(f.path))
		}
	}
	for _, f := range fates {
		if err == nil && f.entry.Exists() && (!fromOriginal || !f.isUnchanged()) {
			err = place(editor, f)
		}
	}
	if err != nil {
		return err
	}
	w.trees[next.version], w.lastOriginal = editor.Write(), next.tree
	return nil
}

// place refuses to put a new file over another, which only two names that have become one could ask for.
func place(editor *gitstore.Editor, f fate) error {
	present, err := editor.Get(f.path)
	if err != nil {
		return err
	}
	if present.Exists() && !f.Before.Exists() && (f.path != f.Path || present.Entry != f.After) {
		return cannotRename(f.path)
	}
	err = editor.Set(f.path, gitstore.File{Entry: f.entry})
	if _, blocked := errors.AsType[*gitstore.BlockedError](err); blocked {
		return cannotRename(f.path)
	}
	return err
}

func (w *rewriter) fateOf(ctx context.Context, d gitstore.Difference, version int64) (f fate, err error) {
	f.Difference = d
	if w.survey.files.isPurged(d.Path, version) {
		w.purgedPaths[version] = append(w.purgedPaths[version], d.Path)
		w.noteChanged(d.Path, version, d.After.Exists())
		return f, nil
	}
	if f.path, err = w.survey.renamer.pathOf(d.Path); err != nil || !d.After.Exists() {
		return f, err
	}
	f.entry = d.After
	previous, wasEdited := w.edited[keyOf(d.Path, d.Before)]
	if !wasEdited {
		previous = d.Before.ID
	}
	if d.Path == contract.AttributesFile {
		f.entry.ID, err = w.attributes(d.After.ID, version)
	} else if found := w.survey.verdicts[keyOf(d.Path, d.After)]; found.marks > 0 && found.blocker == "" {
		f.entry.ID, err = w.edit(ctx, d, previous)
	}
	if err == nil && (wasEdited || f.entry != d.After) {
		w.appendedTo[versionOf{d.Path, version}], err = w.sizeBeforeAppend(previous, f.entry.ID)
	}
	if !f.isUnchanged() {
		w.noteChanged(f.path, version, true)
	}
	return f, err
}

// noteChanged records a path whose file the purge removes or changes, and whether a version wrote what is purged.
func (w *rewriter) noteChanged(path string, version int64, wrote bool) {
	// Nothing may be kept that was computed from a text.
	if !w.survey.texts.areIn(path) {
		w.pathHashes[journal.PathHash(path)] = true
	}
	w.wrotePurged[version] = w.wrotePurged[version] || wrote
}

// edit returns the blob of a file with the mark for each text.
func (w *rewriter) edit(ctx context.Context, d gitstore.Difference, previous gitstore.ID) (gitstore.ID, error) {
	key := keyOf(d.Path, d.After)
	if known, found := w.edited[key]; found {
		return known, nil
	}
	info, err := w.draft.Stat(d.After.ID)
	if err != nil {
		return gitstore.ID{}, err
	}
	stream, err := w.survey.open(ctx, d.After.ID, info)
	if err != nil {
		return gitstore.ID{}, err
	}
	defer stream.Close()
	content, err := io.ReadAll(stream)
	if err != nil {
		return gitstore.ID{}, lfsstore.Outage(err)
	}
	content, _ = w.survey.texts.inFile(content)
	if info.InLFS() {
		pointer, config := lfs.PointerTo(content), w.survey.config
		// On a full disk this frees what it can, and the write itself says if that was too little.
		_ = config.Disk.AdmitCleanup(pointer.Size)
		if err := config.Blobs.Put(ctx, lfs.Key(w.survey.repository.ID, pointer.OID), bytes.NewReader(content), lfsstore.Digest(pointer)); err != nil {
			return gitstore.ID{}, lfsstore.Outage(err)
		}
		content = pointer.Bytes()
	}
	w.edited[key] = w.draft.PutBlob(content, previous)
	return w.edited[key], nil
}

// attributes returns the top attributes file of a version. The service's own lines there name files.
func (w *rewriter) attributes(id gitstore.ID, version int64) (gitstore.ID, error) {
	content, err := w.draft.Blob(id)
	if err != nil {
		return id, err
	}
	managed, users := contract.SplitManaged(content)
	users, marks := w.survey.texts.inFile(users)
	remaining, changed := map[string]bool{}, marks > 0
	for path := range managed {
		if w.survey.files.isPurged(path, version) {
			changed = true
			continue
		}
		renamed, err := w.survey.renamer.pathOf(path)
		if err != nil {
			return id, err
		}
		remaining[renamed], changed = true, changed || renamed != path
	}
	if !changed {
		return id, nil
	}
	return w.draft.PutBlob(contract.JoinManaged(remaining, users), id), nil
}

// sizeBeforeAppend returns zero unless one blob is the start of another.
func (w *rewriter) sizeBeforeAppend(beforeID, afterID gitstore.ID) (int64, error) {
	if beforeID.IsZero() {
		return 0, nil
	}
	before, beforeErr := w.draft.Blob(beforeID)
	after, afterErr := w.draft.Blob(afterID)
	if len(before) >= len(after) || !bytes.HasPrefix(after, before) {
		before = nil
	}
	return int64(len(before)), errors.Join(beforeErr, afterErr)
}

// usage returns the totals of a state's rewritten head.
func (w *rewriter) usage(usage contract.Usage, original, rewritten gitstore.ID) (contract.Usage, error) {
	err := w.draft.DiffFiles(original, rewritten, "", "", func(d gitstore.Difference) error {
		for sign, entry := range map[int64]gitstore.Entry{-1: d.Before, 1: d.After} {
			if entry.Exists() {
				info, err := w.draft.Stat(entry.ID)
				if err != nil {
					return err
				}
				usage.Count(info, sign)
			}
		}
		return nil
	})
	return usage, err
}
