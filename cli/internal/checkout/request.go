package checkout

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
)

// What one request may hold, within the server's 64 MiB and 200,000 changes.
const (
	maxRequestBytes   = 60 << 20
	maxRequestChanges = 200_000
	changeOverhead    = 200
)

// request is a submit as it is saved before it is sent.
type request struct {
	Key        string            `json:"key"`
	Submission models.Submission `json:"submission"`
	Changes    []Change          `json:"changes"`
	// Sent is the standing of each path once the submit has landed.
	Sent map[string]state.Standing `json:"sent"`
	// Packed numbers the changes whose content is their base in Sent, and so is not saved a second time.
	Packed []int `json:"packed,omitempty"`

	uploads []bothy.Upload
	size    int
	merged  bool
}

// build turns edits into a request. If they are too many for one, it says that there are more.
func (s *submit) build(edits []*state.Entry) (r *request, more bool, err error) {
	if err := s.checkNames(edits); err != nil {
		return nil, false, err
	}
	r = &request{Sent: make(map[string]state.Standing, len(edits)), Submission: models.Submission{
		Base: new(s.state.Version), BaseTree: s.state.Tree, RepoID: s.state.RepoID,
		Message: s.Message, AllowMassDelete: s.AllowMassDelete, OnStale: models.OnStaleReplay,
	}}
	if s.Reject {
		r.Submission.OnStale = models.OnStaleReject
	}
	// Deletions make room for the rest, and must all be counted against the contract at once.
	changes := describe(edits)
	order := map[Op]int{Delete: -2, Move: -1}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(order[a.Op], order[b.Op]) })
	for _, change := range changes {
		if fits, err := s.addChange(r, change); err != nil || !fits {
			return r, true, err
		}
	}
	return r, false, nil
}

// checkNames refuses what the server would, before anything is uploaded. JSON could not even carry some names.
func (s *submit) checkNames(edits []*state.Entry) error {
	var violations []models.Violation
	for _, entry := range edits {
		if err := pathrule.Check(entry.Path); err != nil {
			violations = append(violations, models.Violation{
				Rule: "path", Path: entry.Path, Message: fmt.Sprintf("%q %v", entry.Path, err), Fix: "Rename it, or add it to .gitignore.",
			})
		}
	}
	if len(violations) == 0 {
		return nil
	}
	return &bothy.Problem{Problem: models.Problem{
		Status: http.StatusUnprocessableEntity, Title: http.StatusText(http.StatusUnprocessableEntity), Code: bothy.CodeContractViolation,
		Detail: violations[0].Message, Hint: violations[0].Fix, Violations: violations,
	}}
}

func (s *submit) addChange(r *request, change Change) (fits bool, err error) {
	entry := s.state.Entry(change.Path)
	source := s.state.Entry(cmp.Or(change.From, change.Path))
	if (entry.Behind() || source.Behind()) && (change.Op != Modify || !entry.Head.Exists()) {
		return false, s.inUse(change.Path)
	}
	var ops []models.Change
	var after state.Standing
	switch change.Op {
	case Delete:
		ops = append(ops, models.Change{Op: models.ChangeOpDelete, Path: change.Path})
	case Move:
		ops, after = append(ops, models.Change{Op: models.ChangeOpMove, Path: change.From, To: change.Path}), source.Standing
		after.Seen = after.Base.Pointer && (after.Seen || !entry.Disk.Pointer)
		if entry.Disk.Mode == source.Base.Mode {
			break
		}
		// A move cannot change the mode too.
		ops[0] = models.Change{Op: models.ChangeOpDelete, Path: change.From}
		fallthrough
	default:
		put, sent, err := s.put(entry)
		if err != nil || put == nil {
			return true, err
		}
		ops, after = append(ops, *put), sent
	}
	for _, op := range ops {
		r.size += encodedSize(op)
	}
	if len(r.Changes) > 0 && (r.size > cmp.Or(s.RequestBytes, maxRequestBytes) || len(r.Submission.Changes)+len(ops) > maxRequestChanges) {
		return false, nil
	}
	last := ops[len(ops)-1]
	if last.LFS != nil && !entry.Disk.Pointer {
		r.uploads = append(r.uploads, s.upload(entry.Path, *last.LFS))
	}
	if entry.Behind() {
		r.merged = true
	} else if last.Text != nil || last.Base64 != nil {
		r.Packed = append(r.Packed, len(r.Submission.Changes)+len(ops)-1)
	}
	r.Submission.Changes, r.Changes, r.Sent[change.Path] = append(r.Submission.Changes, ops...), append(r.Changes, change), after
	if change.From != "" {
		r.Sent[change.From] = state.Standing{}
	}
	return true, nil
}

// put returns the change that writes a working file, or nil if the file has just gone.
func (s *submit) put(e *state.Entry) (*models.Change, state.Standing, error) {
	var data []byte
	var err error
	switch {
	case e.Behind():
		return s.putMerged(e)
	case e.Disk.Mode == worktree.Symlink || !e.Disk.Pointer && e.Disk.Size <= s.state.MaxInlineBytes:
		limit := max(s.state.MaxInlineBytes, pathrule.MaxPathBytes)
		if s.state.Edit(e.Path).Disk, data, err = s.tree.Read(e.Path, limit); err != nil || !e.Disk.Exists() {
			return nil, state.Standing{}, err
		}
	}
	content := e.Disk.Content
	// The server refuses a pointer that was appended to, but the copy of one must not hold up the rest.
	if data != nil && !content.Pointer && !lfs.IsBinary(data) && (!lfs.Resembles(data) || !e.Copy) {
		return s.putInline(e, data, data)
	}
	change := &models.Change{Op: models.ChangeOpPut, Path: e.Path, LFS: new(objectOf(content)), Mode: modeChange(e)}
	content.Pointer = true
	return change, state.Standing{Base: state.Blob{Content: content}, Seen: !e.Disk.Pointer}, nil
}

// putMerged is for a file that could not take in its head because a program keeps
// writing to it. The merge is made in memory, so the file can still be sent.
func (s *submit) putMerged(e *state.Entry) (*models.Change, state.Standing, error) {
	mine, result, err := s.mergeText(e)
	if err == nil && result.Conflict != "" {
		err = s.inUse(e.Path)
	}
	if err != nil {
		return nil, state.Standing{}, err
	}
	return s.putInline(e, mine, result.Content)
}

// putInline sends data for a working file that held read.
func (s *submit) putInline(e *state.Entry, read, data []byte) (*models.Change, state.Standing, error) {
	change := bothy.Put(e.Path, data)
	if change.Text != nil && encodedSize(change) > 2*len(data)+changeOverhead+2*len(e.Path) {
		change.Text, change.Base64 = nil, &data
	}
	change.Mode = modeChange(e)
	base, err := s.state.Add(e.Disk.Content, read, e.Base)
	return &change, state.Standing{Base: base}, err
}

// modeChange names a mode only if the user changed it, so that someone else's change of it stays.
func modeChange(e *state.Entry) models.ChangeMode {
	if e.Disk.Mode == e.Base.Mode && e.Disk.Mode != worktree.Symlink {
		return ""
	}
	return models.ChangeMode(nameOfMode(e.Disk.Mode))
}

// encodedSize is at least the size of a change as JSON.
func encodedSize(change models.Change) int {
	size := changeOverhead + escapedSize(change.Path) + escapedSize(change.To)
	if change.Text != nil {
		size += escapedSize(*change.Text)
	}
	if change.Base64 != nil {
		size += len(*change.Base64) * 4 / 3
	}
	return size
}

func escapedSize(text string) int {
	size := len(text)
	for _, r := range text {
		switch {
		case r == '\n', r == '\r', r == '\t', r == '"', r == '\\':
			size++
		case r < ' ', r == '<', r == '>', r == '&', r == '\u2028', r == '\u2029':
			size += len(`u0000`)
		}
	}
	return size
}

// upload sends as much as was hashed, so a file that has only grown since still goes.
func (c *Checkout) upload(path string, object models.LFSObject) bothy.Upload {
	return bothy.Upload{Name: path, Object: object, Open: func() (io.ReadCloser, error) {
		file, err := c.tree.OpenFile(path, os.O_RDONLY)
		if worktree.IsMissing(err) {
			return nil, bothy.ErrContentMismatch
		}
		return struct {
			io.Reader
			io.Closer
		}{io.LimitReader(file, object.Size), file}, err
	}}
}
