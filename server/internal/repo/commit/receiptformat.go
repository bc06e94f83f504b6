package commit

import (
	"encoding/json"
	"time"

	"bothy.example/bothy/gen/models"
)

// receipt is what the ledger keeps under a resend key. The types in this file are a stored
// format. They copy the API's types, so that regenerating the API cannot change what is stored.
type receipt struct {
	Fingerprint string       `json:"fingerprint"`
	Result      storedResult `json:"result"`
}

type storedResult struct {
	Changed          bool             `json:"changed"`
	Changes          []storedChange   `json:"changes,omitempty"`
	Commit           string           `json:"commit"`
	CompactionNeeded bool             `json:"compaction_needed,omitempty"`
	Merged           []string         `json:"merged"`
	Skipped          []storedConflict `json:"skipped,omitempty"`
	Tree             string           `json:"tree"`
	Verbatim         bool             `json:"verbatim,omitempty"`
	Version          int64            `json:"version"`
}

type storedChange struct {
	From string `json:"from,omitempty"`
	Op   string `json:"op"`
	Path string `json:"path"`
}

type storedConflict struct {
	ChangedBy *storedAuthor `json:"changed_by,omitempty"`
	Message   string        `json:"message"`
	Mine      storedSide    `json:"mine"`
	Path      string        `json:"path"`
	Reason    string        `json:"reason"`
	Theirs    storedSide    `json:"theirs"`
}

type storedSide struct {
	Exists bool    `json:"exists"`
	SHA256 string  `json:"sha256,omitempty"`
	Size   int64   `json:"size,omitempty"`
	Text   *string `json:"text,omitempty"`
}

type storedAuthor struct {
	Agent   string    `json:"agent,omitempty"`
	Run     string    `json:"run,omitempty"`
	Time    time.Time `json:"time"`
	User    string    `json:"user"`
	Version int64     `json:"version"`
}

func (r receipt) encode() []byte {
	// A receipt holds nothing that could fail to encode.
	encoded, _ := json.Marshal(r)
	return encoded
}

func decodeReceipt(encoded []byte) (decoded receipt, err error) {
	err = json.Unmarshal(encoded, &decoded)
	return decoded, err
}

func storeResult(result models.WriteResult) storedResult {
	stored := storedResult{
		Changed: result.Changed, Commit: result.Commit, CompactionNeeded: result.CompactionNeeded,
		Merged: result.Merged, Tree: result.Tree, Verbatim: result.Verbatim, Version: result.Version,
	}
	for _, change := range result.Changes {
		stored.Changes = append(stored.Changes, storedChange(change))
	}
	for _, c := range result.Skipped {
		stored.Skipped = append(stored.Skipped, storedConflict{
			ChangedBy: (*storedAuthor)(c.ChangedBy), Message: c.Message, Mine: storedSide(c.Mine), Path: c.Path, Reason: c.Reason, Theirs: storedSide(c.Theirs),
		})
	}
	return stored
}

func (stored storedResult) toAPI() models.WriteResult {
	result := models.WriteResult{
		Changed: stored.Changed, Commit: stored.Commit, CompactionNeeded: stored.CompactionNeeded,
		Merged: stored.Merged, Tree: stored.Tree, Verbatim: stored.Verbatim, Version: stored.Version,
	}
	for _, change := range stored.Changes {
		result.Changes = append(result.Changes, models.PathChange(change))
	}
	for _, c := range stored.Skipped {
		result.Skipped = append(result.Skipped, models.PathConflict{
			ChangedBy: (*models.Author)(c.ChangedBy), Message: c.Message, Mine: models.ConflictSide(c.Mine), Path: c.Path, Reason: c.Reason, Theirs: models.ConflictSide(c.Theirs),
		})
	}
	return result
}
