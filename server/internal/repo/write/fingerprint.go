package write

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"io"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/journal"
)

// resendBody is the part of a request that a resend must repeat. Its hash is stored in the ledger
// and the journal, so the labels and the fields in this file are a stored format: they copy the
// API's types, and must not follow a rename there. A new field must be left out when it is empty.
type resendBody struct {
	label  string
	fields any
}

// newResend hashes the decoded request, so that white space and the order of keys do not count.
func newResend(grant access.Grant, key string, body resendBody) (journal.Resend, error) {
	if key == "" {
		return journal.Resend{}, nil
	}
	hash := sha256.New()
	hash.Write([]byte(body.label))
	err := encodeFields(hash, body.fields)
	return journal.Resend{Key: journal.ResendKey(grant.UserID, key), Fingerprint: journal.ShortHash(hash.Sum(nil))}, err
}

// encodeFields writes what json.Encoder does, but never holds the JSON of more than one change.
func encodeFields(w io.Writer, fields any) error {
	submission, ok := fields.(submissionFields)
	if !ok {
		return json.NewEncoder(w).Encode(fields)
	}
	changes := submission.Changes
	submission.Changes = []changeFields{}
	frame, err := json.Marshal(submission)
	if err != nil {
		return err
	}
	// This cannot occur inside a string, where the quotes would be escaped.
	const opening = `"changes":[`
	at := bytes.Index(frame, []byte(opening)) + len(opening)
	pending := bytes.NewBuffer(slices.Clone(frame[:at]))
	encoder := json.NewEncoder(pending)
	for i := range changes {
		if i > 0 {
			_, _ = pending.WriteTo(w) // A hash never fails.
			pending.WriteByte(',')
		}
		if err := encoder.Encode(&changes[i]); err != nil {
			return err
		}
		pending.Truncate(pending.Len() - len("\n"))
	}
	pending.Write(append(frame[at:], '\n'))
	_, err = pending.WriteTo(w)
	return err
}

type submissionFields struct {
	AllowMassDelete bool           `json:"allow_mass_delete,omitempty"`
	AuthoredAt      *time.Time     `json:"authored_at,omitempty"`
	Base            *int64         `json:"base,omitempty"`
	BaseTree        string         `json:"base_tree,omitempty"`
	Changes         []changeFields `json:"changes"`
	DryRun          bool           `json:"dry_run,omitempty"`
	Message         string         `json:"message,omitempty"`
	OnStale         string         `json:"on_stale,omitempty"`
	Reads           []string       `json:"reads,omitempty"`
	RepoID          string         `json:"repo_id,omitempty"`
}

type changeFields struct {
	Base     *int64            `json:"base,omitempty"`
	Base64   *[]byte           `json:"base64,omitempty"`
	BaseText *string           `json:"base_text,omitempty"`
	Cells    []cellFields      `json:"cells,omitempty"`
	Choices  map[string]string `json:"choices,omitempty"`
	InPlace  bool              `json:"in_place,omitempty"`
	Keep     *keepFields       `json:"keep,omitempty"`
	LFS      *objectFields     `json:"lfs,omitempty"`
	Mode     string            `json:"mode,omitempty"`
	New      *string           `json:"new,omitempty"`
	Old      string            `json:"old,omitempty"`
	Op       string            `json:"op"`
	Path     string            `json:"path"`
	Text     *string           `json:"text,omitempty"`
	To       string            `json:"to,omitempty"`
}

type cellFields struct {
	Cell    string `json:"cell"`
	Date    string `json:"date,omitempty"`
	Formula string `json:"formula,omitempty"`
	Value   any    `json:"value,omitempty"`
}

type keepFields struct {
	End    int64  `json:"end,omitempty"`
	SHA256 string `json:"sha256"`
	Start  int64  `json:"start,omitempty"`
}

type objectFields struct {
	OID  string `json:"oid"`
	Size int64  `json:"size"`
}

func submissionBody(s models.Submission) resendBody {
	fields := submissionFields{
		AllowMassDelete: s.AllowMassDelete, AuthoredAt: s.AuthoredAt, Base: s.Base, BaseTree: s.BaseTree,
		Changes: make([]changeFields, len(s.Changes)), DryRun: s.DryRun, Message: s.Message, OnStale: string(s.OnStale), Reads: s.Reads, RepoID: s.RepoID,
	}
	for i, c := range s.Changes {
		fields.Changes[i] = changeFields{
			Base: c.Base, Base64: c.Base64, Keep: (*keepFields)(c.Keep), LFS: (*objectFields)(c.LFS), Mode: string(c.Mode),
			New: c.New, Old: c.Old, Op: string(c.Op), Path: c.Path, Text: c.Text, To: c.To, Choices: c.Choices,
			BaseText: c.BaseText, InPlace: c.InPlace,
		}
		for _, cell := range c.Cells {
			fields.Changes[i].Cells = append(fields.Changes[i].Cells, cellFields(cell))
		}
	}
	return resendBody{"models.Submission", fields}
}

type restoreFields struct {
	AllowMassDelete bool     `json:"allow_mass_delete,omitempty"`
	Base            *int64   `json:"base,omitempty"`
	Diffs           bool     `json:"diffs,omitempty"`
	DiffsAfter      string   `json:"diffs_after,omitempty"`
	DryRun          bool     `json:"dry_run,omitempty"`
	FollowMoves     bool     `json:"follow_moves,omitempty"`
	Message         string   `json:"message,omitempty"`
	Paths           []string `json:"paths,omitempty"`
	Version         int64    `json:"version"`
}

func restoreBody(r models.RestoreRequest) resendBody {
	return resendBody{"models.RestoreRequest", restoreFields(r)}
}

type revertFields struct {
	Base          *int64 `json:"base,omitempty"`
	Diffs         bool   `json:"diffs,omitempty"`
	DiffsAfter    string `json:"diffs_after,omitempty"`
	DryRun        bool   `json:"dry_run,omitempty"`
	Message       string `json:"message,omitempty"`
	SkipConflicts bool   `json:"skip_conflicts,omitempty"`
	Version       int64  `json:"version"`
}

func revertBody(r models.RevertRequest) resendBody {
	return resendBody{"models.RevertRequest", revertFields(r)}
}

type undoFields struct {
	Agent         string `json:"agent,omitempty"`
	Base          *int64 `json:"base,omitempty"`
	Diffs         bool   `json:"diffs,omitempty"`
	DiffsAfter    string `json:"diffs_after,omitempty"`
	DryRun        bool   `json:"dry_run,omitempty"`
	Message       string `json:"message,omitempty"`
	Run           string `json:"run"`
	SkipConflicts bool   `json:"skip_conflicts,omitempty"`
	User          string `json:"user,omitempty"`
}

func undoBody(r models.UndoRequest) resendBody {
	return resendBody{"models.UndoRequest", undoFields(r)}
}
