package report

import (
	"context"
	"fmt"
	"strings"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

const (
	unreadNamed = 5
	searchPage  = 1000
)

// Hits are the first matches of a search.
type Hits struct {
	shell.Listing[models.SearchHit]
	Unread models.Unread `json:"unread"`
}

// Search returns up to most matches, and counts those that remain on the last page that it fetched.
func Search(ctx context.Context, repo *bothy.Repo, params models.SearchParams, most int) (Hits, error) {
	var hits Hits
	hits.Items = []models.SearchHit{}
	params.Limit = new(searchPage)
	for page, err := range repo.Search(ctx, params) {
		if err != nil {
			return hits, err
		}
		if page.Unread.Count >= hits.Unread.Count {
			hits.Unread = page.Unread
		}
		kept := min(len(page.Items), most-len(hits.Items))
		hits.Items = append(hits.Items, page.Items[:kept]...)
		hits.More = len(page.Items) - kept
		if hits.More > 0 {
			hits.AtLeast = page.Next != ""
			break
		}
	}
	return hits, nil
}

// Text returns a line for each match. seeMore says how to get the rest.
func (h Hits) Text(seeMore string) string {
	var text strings.Builder
	for _, hit := range h.Items {
		fmt.Fprintln(&text, hitLine(hit))
	}
	switch {
	case len(h.Items) == 0:
		text.WriteString("No matches\n")
	case h.AtLeast:
		fmt.Fprintf(&text, "at least %d more (%s)\n", h.More, seeMore)
	case h.More > 0:
		fmt.Fprintf(&text, "%d more (%s)\n", h.More, seeMore)
	}
	return text.String() + unreadLine(h.Unread)
}

// hitLine returns a matching line as grep would, with its page if it has one.
func hitLine(hit models.SearchHit) string {
	if hit.Page > 0 {
		return fmt.Sprintf("%s:%d: [page %d] %s", hit.Path, hit.Line, hit.Page, hit.Text)
	}
	return fmt.Sprintf("%s:%d: %s", hit.Path, hit.Line, strings.TrimSuffix(hit.Text, "\r"))
}

// Excerpts returns each excerpt under a line that says where it is from.
func Excerpts(found models.Exploration) string {
	var text strings.Builder
	for _, item := range found.Items {
		place := fmt.Sprintf("line %d", item.Line)
		if item.Page > 0 {
			place = fmt.Sprintf("page %d", item.Page)
		}
		fmt.Fprintf(&text, "== %s, %s\n%s\n", item.Path, place, strings.TrimRight(item.Excerpt, "\r\n"))
	}
	if len(found.Items) == 0 {
		text.WriteString("Nothing relevant\n")
	}
	return text.String() + unreadLine(found.Unread)
}

// unreadLine returns a line that warns of a partial answer, or "" for a whole one.
func unreadLine(unread models.Unread) string {
	if unread.Count == 0 {
		return ""
	}
	var named []string
	for _, document := range unread.Items[:min(len(unread.Items), unreadNamed)] {
		named = append(named, document.Path+" ("+document.Status+")")
	}
	if more := unread.Count - len(named); more > 0 {
		named = append(named, fmt.Sprintf("%d more", more))
	}
	return fmt.Sprintf("Could not read %s: %s\n", shell.Count(unread.Count, "document"), strings.Join(named, ", "))
}
