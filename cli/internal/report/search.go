package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/textcode"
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
		hits.Unread = joinUnread(hits.Unread, page.Unread)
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

// joinUnread adds a page's unread files to those of the pages before. Every page lists the documents without text,
// but only its own files that are not UTF-8. Files that no page names cannot be told apart, so the count may be low.
func joinUnread(before, page models.Unread) models.Unread {
	items := append([]models.UnreadDocument{}, before.Items...)
	for _, file := range page.Items {
		if !slices.ContainsFunc(items, func(known models.UnreadDocument) bool { return known.Path == file.Path }) {
			items = append(items, file)
		}
	}
	return models.Unread{Count: max(before.Count, page.Count, len(items)), Items: items}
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
	return text.String() + unreadLines(h.Unread)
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
	if len(found.Unmatched) > 0 {
		fmt.Fprintf(&text, "No document matched: %s\n", strings.Join(found.Unmatched, ", "))
	}
	return text.String() + unreadLines(found.Unread)
}

// unreadLines warns of a partial answer. It returns "" for a whole one.
func unreadLines(unread models.Unread) (text string) {
	var missed, guessed []string
	for _, file := range unread.Items {
		if file.Status == textcode.StatusGuessed {
			guessed = append(guessed, file.Path)
		} else {
			missed = append(missed, file.Path+" ("+file.Status+")")
		}
	}
	// The server lists documents first, so the files that it does not name are of the last kind that it does.
	unnamed := unread.Count - len(unread.Items)
	if len(guessed) == 0 {
		return warning("Could not read %s: %s\n", "document", missed, unnamed)
	}
	return warning("Could not read %s: %s\n", "document", missed, 0) +
		warning("Letters outside ASCII are a guess (Windows-1252) in %s, so matches may be missing: %s\n", "file", guessed, unnamed)
}

// warning fills a format with a count and the first few names. It returns "" if there are none.
func warning(format, noun string, names []string, unnamed int) string {
	count := len(names) + unnamed
	if count == 0 {
		return ""
	}
	names = names[:min(len(names), unreadNamed)]
	if more := count - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return fmt.Sprintf(format, shell.Count(count, noun), strings.Join(names, ", "))
}
