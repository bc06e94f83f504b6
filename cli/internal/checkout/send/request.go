package send

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"iter"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/splice"
)

// request is a submit as it is saved. Its JSON is part of the checkout's stored format, so it uses no
// generated type. The first send is converted from it just as a resend is, so the two cannot differ.
type request struct {
	Key        string     `json:"key"`
	Submission submission `json:"submission"`
	// Summary is what to tell the user once the submit has landed.
	Summary []summaryLine `json:"changes"`
	// After is the sync state of each path once the submit has landed.
	After map[string]state.SyncState `json:"sent"`
	// Packed lists, by index, the operations that are saved without their content,
	// because the pack already has it as the path's base in After.
	Packed []int `json:"packed,omitempty"`
	// Signature tells whether a later command has the same token, and so certainly the same user.
	Signature []byte `json:"signature,omitempty"`
}

type submission struct {
	AllowMassDelete bool        `json:"allow_mass_delete,omitempty"`
	Base            int64       `json:"base"`
	BaseTree        string      `json:"base_tree,omitempty"`
	Operations      []operation `json:"changes"`
	Message         string      `json:"message,omitempty"`
	OnStale         string      `json:"on_stale,omitempty"`
	Reads           []string    `json:"reads,omitempty"`
	RepoID          string      `json:"repo_id,omitempty"`
}

// operation is one change in a submission. A put has one of Base64, LFS and Text.
type operation struct {
	Base64 *[]byte `json:"base64,omitempty"`
	// Keep is set if Base64 or Text has only the part that differs from the file at the submission's base.
	Keep *keep      `json:"keep,omitempty"`
	LFS  *lfsObject `json:"lfs,omitempty"`
	Mode string     `json:"mode,omitempty"`
	Op   string     `json:"op"`
	Path string     `json:"path"`
	Text *string    `json:"text,omitempty"`
	To   string     `json:"to,omitempty"`
}

type keep struct {
	splice.Kept
	// Sum is that of the whole new file.
	Sum worktree.Sum `json:"sha256"`
}

type lfsObject struct {
	OID  string `json:"oid"`
	Size int64  `json:"size"`
}

type summaryLine struct {
	Op   string `json:"op"`
	Path string `json:"path"`
	From string `json:"from,omitempty"`
}

// The stored values of operation.Op and submission.OnStale, which are sent to the API as they are.
const (
	opPut    = "put"
	opDelete = "delete"
	opMove   = "move"

	onStaleReplay = "replay"
	onStaleReject = "reject"
)

// streamedBytes is the size from which a request is sent as it is read from the pack, and never held whole.
const streamedBytes = 1 << 20

// submit sends a saved request.
func (r *request) submit(ctx context.Context, repo *bothy.Repo, store *state.Store) (models.WriteResult, error) {
	s := r.Submission
	submission := models.Submission{
		AllowMassDelete: s.AllowMassDelete, Base: &s.Base, BaseTree: s.BaseTree, Message: s.Message, OnStale: models.OnStale(s.OnStale), RepoID: s.RepoID,
		Reads: s.Reads,
	}
	var size int64
	for _, i := range r.Packed {
		size += r.After[s.Operations[i].Path].Base.Size
	}
	if size >= streamedBytes {
		return repo.SubmitStream(ctx, submission, r.apiChanges(store), bothy.WithKey(r.Key))
	}
	for change, err := range r.apiChanges(store) {
		if err != nil {
			return models.WriteResult{}, err
		}
		submission.Changes = append(submission.Changes, change)
	}
	return repo.Submit(ctx, submission, bothy.WithKey(r.Key))
}

// apiChanges yields the operations, with the content of those that are packed.
func (r *request) apiChanges(store *state.Store) iter.Seq2[models.Change, error] {
	return func(yield func(models.Change, error) bool) {
		for i, op := range r.Submission.Operations {
			var err error
			if _, packed := slices.BinarySearch(r.Packed, i); packed {
				var content []byte
				content, err = store.Bytes(r.After[op.Path].Base)
				op.setContent(content)
			}
			if !yield(op.toAPI(), err) {
				return
			}
		}
	}
}

func (o operation) toAPI() models.Change {
	change := models.Change{Op: models.ChangeOp(o.Op), Path: o.Path, To: o.To, Mode: models.ChangeMode(o.Mode), Text: o.Text, Base64: o.Base64}
	if o.LFS != nil {
		change.LFS = new(o.LFS.toAPI())
	}
	if o.Keep != nil {
		change.Keep = &models.Keep{Start: o.Keep.Start, End: o.Keep.End, SHA256: o.Keep.Sum.String()}
	}
	return change
}

func (o lfsObject) toAPI() models.LFSObject { return models.LFSObject{OID: o.OID, Size: o.Size} }

func (r *request) changes() []feedback.Change {
	changes := make([]feedback.Change, len(r.Summary))
	for i, line := range r.Summary {
		changes[i] = feedback.Change{Op: feedback.Op(line.Op), Path: line.Path, From: line.From}
	}
	return changes
}

// save gives the request a key and stores it durably, so that a later command can learn its outcome by resending it.
func (r *request) save(store *state.Store, token string) error {
	r.Key = rand.Text()
	r.Signature = r.sign(token)
	encoded, err := json.Marshal(r)
	if err != nil {
		return err
	}
	store.Pending, err = store.Add(worktree.Describe(encoded, worktree.Regular), encoded)
	if err != nil {
		return err
	}
	return store.CommitDurably()
}

// sign returns a value by which a token can be recognised, but from which it cannot be recovered.
func (r *request) sign(token string) []byte {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(r.Key))
	return mac.Sum(nil)
}

func (r *request) isSignedBy(token string) bool {
	return token != "" && hmac.Equal(r.Signature, r.sign(token))
}

// loadRequest returns the saved request.
func loadRequest(store *state.Store) (*request, error) {
	encoded, err := store.Bytes(store.Pending)
	if err != nil {
		return nil, err
	}
	r := &request{}
	if json.Unmarshal(encoded, r) != nil {
		return nil, state.ErrDamaged
	}
	return r, nil
}

// setContent uses whichever of Text and Base64 the put already has, since a resend must be the same request.
func (o *operation) setContent(content []byte) {
	if o.Text != nil {
		o.Text = new(string(content))
	} else {
		o.Base64 = &content
	}
}
