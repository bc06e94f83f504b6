// Package audit defines the entries of the audit log.
//
// An entry is stored in the same atomic step as the change that it describes, so neither exists without the other.
// The control plane keeps its entries in the catalog, and a repository keeps its own in its journal. The control
// plane merges them when the log is read.
package audit

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
)

// Entry says who did what. Its JSON is a stored format. It must hold no secret, and none of a file's content.
type Entry struct {
	// ID sorts the newest entry first.
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	access.Actor
	TokenID string `json:"token_id,omitempty"`
	// Action is KIND.VERB, such as "member.add".
	Action string `json:"action"`
	// Repo is empty in a repository's own journal, since the repository may get another name.
	Repo    string   `json:"repo,omitempty"`
	Subject string   `json:"subject,omitempty"`
	Changes []Change `json:"changes,omitempty"`
}

// Change is one value before and after. An empty side had no value.
type Change struct {
	Field string `json:"field"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
}

// RepoAction is an action that a repository's journal records. Query.NeedsRepos must list each.
type RepoAction string

// These are the actions in a repository.
const (
	ContractChanged RepoAction = "contract.change"
	Purged          RepoAction = "repo.purge"
	TagCreated      RepoAction = "tag.create"
	TagDeleted      RepoAction = "tag.delete"
)

// InRepo returns the entry for something that the holder of a grant is doing now.
func InRepo(grant access.Grant, action RepoAction, subject string, changes ...Change) Entry {
	return Entry{Actor: grant.Actor, TokenID: grant.TokenID, Action: string(action), Subject: subject, Changes: changes}.At(time.Now())
}

// At gives the entry its time and its id.
func (e Entry) At(moment time.Time) Entry {
	e.Time = moment.UTC().Truncate(time.Microsecond)
	e.ID = Position(moment) + strings.ToLower(rand.Text()[:8])
	return e
}

// Position sorts after the ids of all later entries, and before the others.
func Position(moment time.Time) string { return fmt.Sprintf("%016x", math.MaxInt64-moment.UnixMicro()) }

// Diff lists the JSON fields in which two structs differ. Either may be nil.
func Diff(before, after any) []Change {
	from, to := fields(before), fields(after)
	all := maps.Clone(from)
	maps.Copy(all, to)
	var changes []Change
	for _, field := range slices.Sorted(maps.Keys(all)) {
		if from[field] != to[field] {
			changes = append(changes, Change{field, from[field], to[field]})
		}
	}
	return changes
}

func fields(record any) map[string]string {
	var encoded bytes.Buffer
	var values map[string]json.RawMessage
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	// Only a mistake in the program can make either step fail.
	_ = encoder.Encode(record)
	_ = json.Unmarshal(encoded.Bytes(), &values)
	texts := map[string]string{}
	for field, value := range values {
		var text string
		if json.Unmarshal(value, &text) != nil && string(value) != "[]" {
			text = string(value)
		}
		texts[field] = text
	}
	return texts
}

// Show converts the entry for the API.
func (e Entry) Show() models.AuditEntry {
	changes := make([]models.AuditChange, len(e.Changes))
	for i, change := range e.Changes {
		changes[i] = models.AuditChange{Field: change.Field, From: change.From, To: change.To}
	}
	return models.AuditEntry{
		ID: e.ID, Time: e.Time, User: e.User, Agent: e.Agent, Run: e.Run, TokenID: e.TokenID,
		Action: e.Action, Repo: e.Repo, Subject: e.Subject, Changes: changes,
	}
}

// FromAPI is the reverse of Show.
func FromAPI(shown models.AuditEntry) Entry {
	entry := Entry{
		ID: shown.ID, Time: shown.Time, Actor: access.Actor{User: shown.User, Agent: shown.Agent, Run: shown.Run},
		TokenID: shown.TokenID, Action: shown.Action, Repo: shown.Repo, Subject: shown.Subject,
	}
	for _, change := range shown.Changes {
		entry.Changes = append(entry.Changes, Change{change.Field, change.From, change.To})
	}
	return entry
}
