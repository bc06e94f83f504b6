package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/textcode"
)

const (
	unreadNamed = 5
	searchPage  = 1000
)

// Hits are the first matches of a search.
type Hits struct {
	Items []models.SearchHit `json:"items"`
	// More is how many were left out, or a lower bound if AtLeast is set.
	More    int           `json:"more"`
	AtLeast bool          `json:"more_at_least,omitempty"`
	Unread  models.Unread `json:"unread"`
	asked   models.SearchParams
}

// Search returns up to most matches, and counts those that remain on the last page that it fetched.
func Search(ctx context.Context, repo *bothy.Repo, params models.SearchParams, most int) (Hits, error) {
	hits := Hits{asked: params}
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

// Terms are how the CLI or MCP names the ways to search.
type Terms struct{ SeeMore, Words, IgnoreCase, Regex, Explore string }

// Text returns a line for each match, and says what is missing or what to try.
func (h Hits) Text(terms Terms) string {
	var text strings.Builder
	for i, hit := range h.Items {
		switch {
		case isSet(h.asked.Count):
			fmt.Fprintf(&text, "%s:%d\n", hit.Path, hit.Count)
		case isSet(h.asked.FilesOnly) || isSet(h.asked.Names):
			fmt.Fprintln(&text, hit.Path)
		default:
			h.writeWithContext(&text, i)
		}
	}
	switch {
	case len(h.Items) == 0:
		text.WriteString("No matches\n")
	case h.AtLeast:
		fmt.Fprintf(&text, "at least %d more (%s)\n", h.More, terms.SeeMore)
	case h.More > 0:
		fmt.Fprintf(&text, "%d more (%s)\n", h.More, terms.SeeMore)
	}
	return text.String() + unreadLines(h.Unread) + h.advice(terms)
}

func isSet(option *bool) bool { return option != nil && *option }

// writeWithContext prints no line twice, and parts groups of lines as grep does.
func (h Hits) writeWithContext(text *strings.Builder, i int) {
	hit := h.Items[i]
	printed, next := 0, math.MaxInt
	if i > 0 && h.Items[i-1].Path == hit.Path {
		printed = h.Items[i-1].Line + len(h.Items[i-1].After)
	}
	if i+1 < len(h.Items) && h.Items[i+1].Path == hit.Path {
		next = h.Items[i+1].Line
	}
	first := hit.Line - len(hit.Before)
	if i > 0 && h.asked.Context != nil && (printed == 0 || first > printed+1) {
		text.WriteString("--\n")
	}
	for offset, line := range slices.Concat(hit.Before, []string{""}, hit.After) {
		if number := first + offset; number == hit.Line {
			fmt.Fprintln(text, hitLine(hit))
		} else if number < next && (number > printed || number > hit.Line) {
			fmt.Fprintf(text, "%s-%d- %s\n", hit.Path, number, line)
		}
	}
}

// advice says what else to try after a search that found nothing.
func (h Hits) advice(terms Terms) string {
	if len(h.Items) > 0 {
		return ""
	}
	var ways []string
	if !isSet(h.asked.Regex) && strings.ContainsAny(h.asked.Q, `|\*[^`) {
		ways = append(ways, terms.Regex+" if the query is an expression")
	}
	if isSet(h.asked.Words) {
		ways = append(ways, "fewer words")
	} else if len(strings.Fields(h.asked.Q)) > 1 {
		ways = append(ways, terms.Words+" for these words in any order")
	}
	if !isSet(h.asked.IgnoreCase) && !isSet(h.asked.Words) {
		ways = append(ways, terms.IgnoreCase+" for any letter case")
	}
	return "Try " + strings.Join(append(ways, terms.Explore+" for related passages"), ", or ") + "\n"
}

// hitLine returns a matching line as grep would, with its page if it has one.
func hitLine(hit models.SearchHit) string {
	if hit.Page > 0 {
		return fmt.Sprintf("%s:%d: [page %d] %s", hit.Path, hit.Line, hit.Page, hit.Text)
	}
	return fmt.Sprintf("%s:%d: %s", hit.Path, hit.Line, strings.TrimSuffix(hit.Text, "\r"))
}

// Answer returns an answer, and each of its quotes after the place that it is from.
func Answer(answer models.Answer) string {
	var text strings.Builder
	fmt.Fprintln(&text, answer.Answer)
	for i, citation := range answer.Citations {
		if i == 0 {
			text.WriteString("\n")
		}
		quote := `"` + strings.Join(strings.Fields(citation.Quote), " ") + `"`
		fmt.Fprintln(&text, hitLine(models.SearchHit{Path: citation.Path, Line: citation.Line, Page: citation.Page, Text: quote}))
	}
	if answer.DroppedCitations > 0 {
		fmt.Fprintf(&text, "The model also gave %s that the files do not have\n", phrase.Count(answer.DroppedCitations, "quote"))
	}
	return text.String() + unreadLines(answer.Unread)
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
	return fmt.Sprintf(format, phrase.Count(count, noun), strings.Join(names, ", "))
}
