package ask

import (
	"context"
	"fmt"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/read"
	"bothy.example/bothy/server/internal/repo/read/search"
)

const (
	excerptBytes = 4000
	listedFiles  = 60
	listedHits   = 20
	// A source is a page, or this much of a longer one around the place that was named.
	sourceBytes = 6000
)

// library is all that the models can reach: one folder of one version, read with the caller's grant.
type library struct {
	reads   *read.Service
	grant   access.Grant
	version int64
	scope   string
	unread  models.Unread
}

func openLibrary(ctx context.Context, reads *read.Service, grant access.Grant, request models.AskRequest) (*library, error) {
	reader, err := reads.Open(ctx, grant, read.Page{Version: request.Version})
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	scope, err := reader.Existing(request.Path)
	return &library{reads: reads, grant: grant, version: reader.Version, scope: scope}, err
}

// with opens a reader for one step, so that none is held while a model thinks.
func (l *library) with(ctx context.Context, limit int, step func(context.Context, *read.Reader) error) error {
	reader, err := l.reads.Open(ctx, l.grant, read.Page{Version: &l.version, Limit: &limit})
	if err != nil {
		return err
	}
	defer reader.Close()
	return reader.Work(ctx, budget.Computing, func(ctx context.Context) error { return step(ctx, reader) })
}

// within returns a path that a model typed, if it is in the folder that the question is about.
func (l *library) within(r *read.Reader, typed string) (string, error) {
	if pathrule.Clean(typed) == "" {
		return l.scope, nil
	}
	path, err := r.Existing(typed)
	if err == nil && !pathrule.Within(path, l.scope) {
		err = problem.New(problem.NotFound, "the question is only about %q", l.scope)
	}
	return path, err
}

func (l *library) list(ctx context.Context, folder string) (text string, err error) {
	err = l.with(ctx, listedFiles, func(_ context.Context, r *read.Reader) error {
		folder, err := l.within(r, folder)
		if err != nil {
			return err
		}
		page, err := r.Tree(read.TreeQuery{Folder: folder})
		for _, item := range page.Items {
			text += fmt.Sprintf("%s (%s)\n", item.Path, item.Type)
		}
		if page.Next != "" {
			text += "(there are more)\n"
		}
		return err
	})
	return text, err
}

func (l *library) search(ctx context.Context, words, path string) (text string, err error) {
	err = l.with(ctx, listedHits, func(ctx context.Context, r *read.Reader) error {
		path, err := l.within(r, path)
		if err != nil {
			return err
		}
		page, err := r.Search(ctx, search.Query{Text: words, Words: true}, read.Selection{Paths: []string{path}})
		for _, hit := range page.Items {
			text += fmt.Sprintf("%s: %s\n", place{Path: hit.Path, Page: hit.Page, Line: hit.Line}, hit.Text)
		}
		return err
	})
	return text, err
}

func (l *library) explore(ctx context.Context, question, path string) (found models.Exploration, err error) {
	err = l.with(ctx, 1, func(ctx context.Context, r *read.Reader) error {
		path, err := l.within(r, path)
		if err == nil {
			found, err = r.Explore(ctx, question, excerptBytes, path)
		}
		return err
	})
	return found, err
}

// place is where a model says that something stands. Page and Line are 0 if it does not say.
type place struct {
	Path    string `json:"path"`
	Page    int    `json:"page"`
	Line    int    `json:"line"`
	Excerpt string `json:"excerpt"`
}

func (p place) String() string {
	if p.Page > 0 {
		return fmt.Sprintf("%s, page %d, line %d", p.Path, p.Page, p.Line)
	}
	return fmt.Sprintf("%s, line %d", p.Path, p.Line)
}

// source is a part of one page, as the server read it. Its Line is that of its first line.
type source struct {
	place
	text string
	// above has the headings and the table's header that the text starts under, if it is not the whole page.
	above    string
	isParsed bool
}

// read returns the page of a place, or the part of it around the place's excerpt or line.
func (l *library) read(ctx context.Context, at place) (found source, err error) {
	err = l.with(ctx, 1, func(ctx context.Context, r *read.Reader) error {
		path, err := l.within(r, at.Path)
		if err != nil {
			return err
		}
		text, isParsed, err := r.Readable(ctx, path)
		if err != nil {
			return err
		}
		at.Path = path
		found, err = cutSource(pagesOf(string(text), isParsed), at)
		return err
	})
	return found, err
}

// pagesOf gives a text without pages as one, with the number 0.
func pagesOf(text string, isParsed bool) []source {
	pages := []source{{place: place{Line: 1}, isParsed: isParsed}}
	start, offset, number := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		if isParsed && strings.HasPrefix(line, "--- ") {
			if page, opens := artifact.PageNumber([]byte(line)); opens {
				pages[len(pages)-1].text, start = text[start:offset], offset
				pages = append(pages, source{place: place{Page: page, Line: number}, isParsed: true})
			}
		}
		offset += len(line)
	}
	pages[len(pages)-1].text = text[start:]
	if len(pages) > 1 && pages[0].text == "" {
		return pages[1:]
	}
	return pages
}

// pageOf returns the page that a place names by its number, or else by its line or its excerpt.
func pageOf(pages []source, at place) (source, error) {
	chosen := -1
	for i, page := range pages {
		if at.Page == 0 && at.Line == 0 && strings.Contains(page.text, at.Excerpt) {
			return page, nil
		}
		if page.Page == at.Page && at.Page > 0 || len(pages) == 1 || at.Page == 0 && (i == 0 || page.Line <= at.Line) {
			chosen = i
		}
	}
	if chosen < 0 {
		return source{}, problem.New(problem.NotFound, "%q has pages 1 to %d", at.Path, pages[len(pages)-1].Page)
	}
	return pages[chosen], nil
}

// offsetOf looks for a place's excerpt from its line on, since a file may have the same words under another heading.
func (s source) offsetOf(at place) (offset int) {
	for line := s.Line; line < at.Line && strings.Contains(s.text[offset:], "\n"); line++ {
		offset += strings.IndexByte(s.text[offset:], '\n') + 1
	}
	for _, from := range []int{offset, 0} {
		if start := strings.Index(s.text[from:], at.Excerpt); start >= 0 {
			return from + start
		}
		if start, _, found := search.FindQuote(s.text[from:], at.Excerpt); found {
			return from + start
		}
	}
	return offset
}

func cutSource(pages []source, at place) (source, error) {
	page, err := pageOf(pages, at)
	if err != nil {
		return source{}, err
	}
	focus := page.offsetOf(at)
	start := max(0, min(focus-sourceBytes/4, len(page.text)-sourceBytes))
	end := min(len(page.text), start+sourceBytes)
	// A part begins and ends with a whole line, so that no number is cut in two.
	if lineEnd := strings.IndexByte(page.text[start:focus], '\n'); start > 0 && lineEnd >= 0 {
		start += lineEnd + 1
	} else if start > 0 {
		start += strings.IndexByte(page.text[start:focus], ' ') + 1
	}
	if cut := strings.LastIndexAny(page.text[focus:end], "\n "); end < len(page.text) && cut > 0 {
		end = focus + cut
	}
	page.Path, page.Line = at.Path, page.Line+strings.Count(page.text[:start], "\n")
	page.above = search.SettingAt(search.File{Path: at.Path, Document: page.isParsed}, page.text, start)
	page.text = strings.ToValidUTF8(page.text[start:end], "")
	return page, nil
}
