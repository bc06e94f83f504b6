package send

import (
	"cmp"
	"crypto/sha256"
	"io"
	"os"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/remote"
	"bothy.example/bothy/cli/internal/checkout/scan"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/splice"
)

// These keep one request within the server's limits of 64 MiB and 200,000 changes.
const (
	maxRequestBytes   = 60 << 20
	maxRequestChanges = 200_000
	changeOverhead    = 200
)

// builder fills one request.
type builder struct {
	office   *remote.Office
	tree     *worktree.Tree
	files    *worktree.Reader
	store    *state.Store
	show     func(path string) string
	maxBytes int

	request *request
	// uploads are the large files that the server must have before the request is sent.
	uploads []bothy.Upload
	size    int
	// largestDeleted is the size of the largest text file that the request deletes.
	largestDeleted int64
	// mergedInMemory means that the request holds content which is not in any working file.
	mergedInMemory bool
	// keptBoth lists the files in which such a merge kept two insertions at one place.
	keptBoth []string
}

func newBuilder(tree *worktree.Tree, store *state.Store, show func(path string) string, options Options) *builder {
	r := &request{Submission: submission{
		Base: store.Version, BaseTree: store.Tree, RepoID: store.RepoID,
		Message: options.Message, AllowMassDelete: options.AllowMassDelete, OnStale: onStaleReplay, Reads: options.Reads,
	}}
	if options.Reject {
		r.Submission.OnStale = onStaleReject
	}
	return &builder{tree: tree, files: tree.NewReader(), store: store, show: show, maxBytes: cmp.Or(options.RequestBytes, maxRequestBytes), request: r}
}

// addAll adds edits until the request is full, and reports whether any are left.
func (b *builder) addAll(edits []*state.Entry) (more bool, err error) {
	defer b.files.Close()
	if err := b.check(edits); err != nil {
		return false, err
	}
	b.request.Submission.Operations, b.request.Summary = make([]operation, 0, len(edits)), make([]summaryLine, 0, len(edits))
	b.request.After = make(map[string]state.SyncState, len(edits))
	// Deletions go first. They free names for the rest, and the contract's limit on deletions must see them all at once.
	changes := scan.Describe(edits)
	order := map[feedback.Op]int{feedback.Delete: -2, feedback.Move: -1}
	slices.SortStableFunc(changes, func(a, b feedback.Change) int { return cmp.Compare(order[a.Op], order[b.Op]) })
	for _, change := range changes {
		if fits, err := b.add(change); err != nil || !fits {
			return true, err
		}
	}
	return false, nil
}

func isText(base state.Blob) bool {
	return base.Exists() && !base.Pointer && base.Mode != worktree.Symlink
}

// inlineLimit is the size up to which a file is sent as text. The server has the last word on where it is stored.
func (b *builder) inlineLimit(e *state.Entry) int64 {
	if isText(e.Base) || lfs.MayBeRenamed(b.largestDeleted, e.Disk.Size) {
		return lfs.MaxTextSize
	}
	return b.store.MaxInlineBytes
}

func (b *builder) add(change feedback.Change) (fits bool, err error) {
	entry := b.store.Entry(change.Path)
	source := b.store.Entry(cmp.Or(change.From, change.Path))
	if (entry.Behind() || source.Behind()) && (change.Op != feedback.Modify || !entry.Head.Exists()) {
		return false, feedback.InUse(b.show(change.Path))
	}
	ops, after, err := b.operationsFor(change, entry, source)
	if err != nil || len(ops) == 0 {
		return true, err
	}
	for _, op := range ops {
		b.size += op.encodedSize()
	}
	r := b.request
	count := len(r.Submission.Operations) + len(ops)
	if len(r.Summary) > 0 && (b.size > b.maxBytes || count > maxRequestChanges) {
		return false, nil
	}
	last := ops[len(ops)-1]
	if last.LFS != nil && !entry.Disk.Pointer && !entry.Behind() {
		b.uploads = append(b.uploads, b.upload(entry.Path, last.LFS.toAPI()))
	}
	if entry.MayOverlap {
		// The server would keep twice the lines that its head may have already.
		r.Submission.OnStale = onStaleReject
	}
	if entry.Behind() {
		b.mergedInMemory = true
	} else if (last.Text != nil || last.Base64 != nil) && last.Keep == nil {
		ops[len(ops)-1].setContent([]byte{})
		r.Packed = append(r.Packed, count-1)
	}
	r.Submission.Operations = append(r.Submission.Operations, ops...)
	r.Summary = append(r.Summary, summaryLine{Op: string(change.Op), Path: change.Path, From: change.From})
	r.After[change.Path] = after
	if change.From != "" {
		r.After[change.From] = state.SyncState{}
	}
	return true, nil
}

// operationsFor returns the operations that make a change, and the path's sync state once they have landed.
// There are none if the file has just disappeared. source is the entry that a move comes from.
func (b *builder) operationsFor(change feedback.Change, entry, source *state.Entry) ([]operation, state.SyncState, error) {
	if (change.Op == feedback.Delete || change.Op == feedback.Move && entry.Disk.Mode != source.Base.Mode) && isText(source.Base) {
		b.largestDeleted = max(b.largestDeleted, source.Base.Size)
	}
	var ops []operation
	switch {
	case change.Op == feedback.Delete:
		return []operation{{Op: opDelete, Path: change.Path}}, state.SyncState{}, nil
	case change.Op == feedback.Move && entry.Disk.Mode == source.Base.Mode:
		after := source.SyncState
		after.HadContent = after.Base.Pointer && (after.HadContent || !entry.Disk.Pointer)
		return []operation{{Op: opMove, Path: change.From, To: change.Path}}, after, nil
	case change.Op == feedback.Move:
		// The API's move cannot change the mode, so this one is sent as a delete and a put.
		ops = append(ops, operation{Op: opDelete, Path: change.From})
	}
	put, after, err := b.put(entry)
	if err != nil || put == nil {
		return nil, state.SyncState{}, err
	}
	return append(ops, *put), after, nil
}

// put returns the operation that writes a working file, or nil if the file has just disappeared.
func (b *builder) put(e *state.Entry) (*operation, state.SyncState, error) {
	var data []byte
	var err error
	switch {
	case e.Behind() && remote.CanMerge(*e):
		return b.putMergedOffice(e)
	case e.Behind():
		return b.putMerged(e)
	case e.Disk.Mode == worktree.Symlink || !e.Disk.Pointer && e.Disk.Size <= b.inlineLimit(e):
		limit := max(b.inlineLimit(e), pathrule.MaxPathBytes)
		scanned := e.Disk.Content
		b.store.Edit(e.Path).Disk, data, err = b.files.Read(e.Path, limit)
		if err == nil {
			err = b.checkAgain(e, scanned, data)
		}
		if err == nil {
			err = b.check([]*state.Entry{e}) // It may have grown since the scan.
		}
		if err != nil || !e.Disk.Exists() {
			return nil, state.SyncState{}, err
		}
	}
	content := e.Disk.Content
	// The server refuses text that is a pointer with something appended. A conflict copy
	// of such a file goes to LFS instead, so that it does not block the rest of the submit.
	if data != nil && !content.Pointer && !lfs.IsBinary(data) && (!lfs.Resembles(data) || !e.IsCopy) {
		return b.putInline(e, data, data)
	}
	put := &operation{Op: opPut, Path: e.Path, LFS: &lfsObject{OID: content.Sum.String(), Size: content.Size}, Mode: changedMode(e)}
	content.Pointer = true
	return put, state.SyncState{Base: state.Blob{Content: content}, HadContent: !e.Disk.Pointer}, nil
}

// putMerged is for a file that could not be updated to its head because a program keeps
// writing to it. The merge is made in memory, so the file can still be sent.
func (b *builder) putMerged(e *state.Entry) (*operation, state.SyncState, error) {
	scanned := e.Disk.Content
	texts, err := scan.New(b.tree, b.store).Texts(e)
	if err == nil && texts != nil {
		err = b.checkAgain(e, scanned, texts.Disk)
	}
	if err != nil {
		return nil, state.SyncState{}, err
	}
	merged := decide.Merge(*e, texts, b.store.KeepBoth)
	if merged.IsConflict() {
		return nil, state.SyncState{}, feedback.InUse(b.show(e.Path))
	}
	if merged.KeptBoth {
		b.keptBoth = append(b.keptBoth, e.Path)
	}
	return b.putInline(e, texts.Disk, merged.Content)
}

// checkAgain refuses a stale save that was made after the scan. The next scan reports it as a conflict.
func (b *builder) checkAgain(e *state.Entry, scanned worktree.Content, text []byte) error {
	if e.Disk.Content == scanned {
		return nil
	}
	conflict, err := scan.New(b.tree, b.store).StaleSave(e, text)
	if conflict != nil {
		return feedback.InUse(b.show(e.Path))
	}
	return err
}

// putInline sends data in the request itself. onDisk is what the working file held, which becomes its base.
func (b *builder) putInline(e *state.Entry, onDisk, data []byte) (*operation, state.SyncState, error) {
	kept := b.keptOfHead(e, data)
	sent := kept.Middle(data)
	encoded := bothy.Put(e.Path, sent)
	put := &operation{Op: opPut, Path: e.Path, Text: encoded.Text, Base64: encoded.Base64, Mode: changedMode(e)}
	// Base64 is shorter for text that JSON's escapes would more than double, or would make too long for a request.
	if put.Text != nil && put.encodedSize() > min(2*len(sent)+changeOverhead+2*len(e.Path), maxRequestBytes) {
		put.Text = nil
		put.Base64 = &sent
	}
	if !kept.IsZero() {
		put.Keep = &keep{Kept: kept, Sum: e.Disk.Sum}
	}
	if !kept.IsZero() && e.Behind() {
		// What is sent is a merge, and not the working file.
		put.Keep.Sum, kept = sha256.Sum256(data), splice.Kept{}
	}
	base, err := b.store.AddSplice(e.Disk.Content, onDisk, e.Head, kept, e.Base)
	return put, state.SyncState{Base: base}, err
}

// keptOfHead returns what new content keeps of the file's head, which is what the server has at the request's base.
func (b *builder) keptOfHead(e *state.Entry, data []byte) splice.Kept {
	if !isText(e.Head) || min(e.Head.Size, int64(len(data))) < splice.MinSize {
		return splice.Kept{}
	}
	head, _ := b.store.Bytes(e.Head) // Without it, the whole file is sent.
	return splice.Between(head, data)
}

// changedMode names a mode only if the user changed it, so that someone else's change of mode is kept.
func changedMode(e *state.Entry) string {
	if e.Disk.Mode == e.Base.Mode && e.Disk.Mode != worktree.Symlink {
		return ""
	}
	return e.Disk.Mode.APIName()
}

// upload sends only as many bytes as were hashed, so a file that was appended to since then can still be sent.
func (b *builder) upload(path string, object models.LFSObject) bothy.Upload {
	return bothy.Upload{Name: path, Object: object, Open: func() (io.ReadCloser, error) {
		file, err := b.tree.OpenFile(path, os.O_RDONLY)
		if worktree.IsMissing(err) {
			return nil, bothy.ErrContentMismatch
		}
		return struct {
			io.Reader
			io.Closer
		}{io.LimitReader(file, object.Size), file}, err
	}}
}
