package audit

import (
	"regexp"
	"slices"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
)

const defaultLimit = 100

var idPattern = regexp.MustCompile(`^[0-9a-f]{16}[a-z2-7]{8}$`)

// Query asks for one page of a log. Only Limit is required.
type Query struct {
	// Action is a whole action, or the kind before its dot.
	Action string
	User   string
	// Cursor is the id of the last entry on the page before.
	Cursor string
	Limit  int
}

// NewQuery checks a request's parameters.
func NewQuery(params models.ListAuditParams) (Query, error) {
	text := func(optional *string) string {
		if optional == nil {
			return ""
		}
		return *optional
	}
	query := Query{Action: text(params.Action), User: text(params.User), Cursor: text(params.Cursor), Limit: defaultLimit}
	if params.Limit != nil {
		query.Limit = *params.Limit
	}
	if query.Cursor != "" && !idPattern.MatchString(query.Cursor) {
		return query, problem.New(problem.InvalidRequest, "the cursor is not from this list").WithHint(`Use the "next" of the page before.`)
	}
	return query, nil
}

// Kind returns the part of an action before its dot.
func Kind(action string) string {
	kind, _, _ := strings.Cut(action, ".")
	return kind
}

// NeedsRepos reports whether the repositories' logs may have matches. Otherwise the query can be answered while a cell is down.
func (q Query) NeedsRepos() bool {
	return q.Action == "" || slices.ContainsFunc([]RepoAction{ContractChanged, Purged, TagCreated, TagDeleted}, func(action RepoAction) bool {
		return q.Action == string(action) || q.Action == Kind(string(action))
	})
}

// Matches reports whether an entry belongs on the page or on a later one.
func (q Query) Matches(e Entry) bool {
	return e.ID > q.Cursor && (q.User == "" || e.User == q.User) && (q.Action == "" || e.Action == q.Action || Kind(e.Action) == q.Action)
}

// Page returns the first page of the entries that match. They may be in any order.
func (q Query) Page(entries []Entry) models.AuditPage {
	found := models.AuditPage{Items: []models.AuditEntry{}}
	for _, entry := range entries {
		if q.Matches(entry) {
			found.Items = append(found.Items, entry.Show())
		}
	}
	return q.Merge(found)
}

// Merge joins the pages that several logs gave for this query. An entry that two of them have appears once.
func (q Query) Merge(pages ...models.AuditPage) models.AuditPage {
	items, more := []models.AuditEntry{}, false
	for _, page := range pages {
		items = append(items, page.Items...)
		more = more || page.Next != ""
	}
	slices.SortFunc(items, func(a, b models.AuditEntry) int { return strings.Compare(a.ID, b.ID) })
	items = slices.CompactFunc(items, func(a, b models.AuditEntry) bool { return a.ID == b.ID })
	merged := models.AuditPage{Items: items[:min(len(items), q.Limit)]}
	if len(items) > q.Limit || more && len(items) > 0 {
		merged.Next = merged.Items[len(merged.Items)-1].ID
	}
	return merged
}
