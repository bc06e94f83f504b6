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
	// Scope is the repo.ScopeID of the writer.
	Scope string `json:"scope,omitempty"`
	// Epoch is that of the write. A later purge leaves the receipt bare, with no fingerprint.
	Epoch int64 `json:"epoch,omitempty"`
}

type storedResult struct {
	Changed          bool             `json:"changed"`
	Changes          []storedChange   `json:"changes,omitempty"`
	Commit           string           `json:"commit"`
	CompactionNeeded bool             `json:"compaction_needed,omitempty"`
	KeptBoth         []string         `json:"kept_both,omitempty"`
	LeftInPlace      []storedLeft     `json:"left_in_place,omitempty"`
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

type storedLeft struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

type storedPlace struct {
	ID        string        `json:"id,omitempty"`
	Base      string        `json:"base"`
	ChangedBy *storedAuthor `json:"changed_by,omitempty"`
	Line      int           `json:"line"`
	Mine      string        `json:"mine"`
	Theirs    string        `json:"theirs"`
	Within    string        `json:"within,omitempty"`
}

type storedConflict struct {
	Base         *storedSide   `json:"base,omitempty"`
	ChangedBy    *storedAuthor `json:"changed_by,omitempty"`
	MergedMine   *string       `json:"merged_mine,omitempty"`
	MergedTheirs *string       `json:"merged_theirs,omitempty"`
	Message      string        `json:"message"`
	Mine         storedSide    `json:"mine"`
	Path         string        `json:"path"`
	Places       []storedPlace `json:"places,omitempty"`
	MorePlaces   int           `json:"more_places,omitempty"`
	Reason       string        `json:"reason"`
	Theirs       storedSide    `json:"theirs"`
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
		KeptBoth: result.KeptBoth, Merged: result.Merged, Tree: result.Tree, Verbatim: result.Verbatim, Version: result.Version,
	}
	for _, change := range result.Changes {
		stored.Changes = append(stored.Changes, storedChange(change))
	}
	for _, left := range result.LeftInPlace {
		stored.LeftInPlace = append(stored.LeftInPlace, storedLeft(left))
	}
	for _, conflict := range result.Skipped {
		stored.Skipped = append(stored.Skipped, storeConflict(conflict))
	}
	return stored
}

func storeConflict(c models.PathConflict) storedConflict {
	stored := storedConflict{
		Base: (*storedSide)(c.Base), ChangedBy: (*storedAuthor)(c.ChangedBy), MergedMine: c.MergedMine, MergedTheirs: c.MergedTheirs,
		Message: c.Message, Mine: storedSide(c.Mine), Path: c.Path, MorePlaces: c.MorePlaces, Reason: c.Reason, Theirs: storedSide(c.Theirs),
	}
	for _, p := range c.Places {
		stored.Places = append(stored.Places, storedPlace{ID: p.ID, Base: p.Base, ChangedBy: (*storedAuthor)(p.ChangedBy), Line: p.Line, Mine: p.Mine, Theirs: p.Theirs, Within: p.Within})
	}
	return stored
}

func (stored storedResult) toAPI() models.WriteResult {
	result := models.WriteResult{
		Changed: stored.Changed, Commit: stored.Commit, CompactionNeeded: stored.CompactionNeeded,
		KeptBoth: stored.KeptBoth, Merged: stored.Merged, Tree: stored.Tree, Verbatim: stored.Verbatim, Version: stored.Version,
	}
	for _, change := range stored.Changes {
		result.Changes = append(result.Changes, models.PathChange(change))
	}
	for _, left := range stored.LeftInPlace {
		result.LeftInPlace = append(result.LeftInPlace, models.LeftInPlace(left))
	}
	for _, conflict := range stored.Skipped {
		result.Skipped = append(result.Skipped, conflict.toAPI())
	}
	return result
}

func (c storedConflict) toAPI() models.PathConflict {
	conflict := models.PathConflict{
		Base: (*models.ConflictSide)(c.Base), ChangedBy: (*models.Author)(c.ChangedBy), MergedMine: c.MergedMine, MergedTheirs: c.MergedTheirs,
		Message: c.Message, Mine: models.ConflictSide(c.Mine), Path: c.Path, MorePlaces: c.MorePlaces, Reason: c.Reason, Theirs: models.ConflictSide(c.Theirs),
	}
	for _, p := range c.Places {
		conflict.Places = append(conflict.Places, models.ConflictPlace{ID: p.ID, Base: p.Base, ChangedBy: (*models.Author)(p.ChangedBy), Line: p.Line, Mine: p.Mine, Theirs: p.Theirs, Within: p.Within})
	}
	return conflict
}
