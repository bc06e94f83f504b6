package read

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/read/search"
)

// Text returns a document's parsed text, or only some pages of it, such as "2,7-9".
func (r *Reader) Text(ctx context.Context, path, pages string) ([]byte, error) {
	ranges, err := parsePages(pages)
	if err != nil {
		return nil, err
	}
	file, err := r.findFile(r.resolve(path))
	if err != nil {
		return nil, err
	}
	if !isDocument(file) {
		return nil, problem.New(problem.NotFound, "%q is no document, so it has no parsed text or pages", file.path).WithHint("Read the file itself.")
	}
	documents, err := r.documents(ctx, []listedFile{file})
	if err != nil {
		return nil, err
	}
	parsed := documents[0]
	if parsed.Status == artifact.Pending && parsed.HasUnreadScans() {
		return nil, problem.New(problem.NotReady, "%q has no text yet: %s", file.path, parsed.FullReason()).WithHint("Each takes a few seconds. Try again then.")
	} else if parsed.Status == artifact.Pending {
		return nil, notReady(file.path)
	} else if parsed.Status != artifact.Ready {
		return nil, problem.New(problem.NotFound, "%q has no text (%s): %s", file.path, parsed.Status, cmp.Or(parsed.FullReason(), "none was found")).WithHint("Read the file itself.")
	}
	// Some pages are a copy, beside the whole text.
	if err := budget.Hold(ctx, 2*parsed.TextSize); err != nil {
		return nil, err
	}
	text, err := r.loadText(ctx, parsed)
	if err != nil || ranges == nil {
		return text, err
	}
	selected, last := selectPages(text, ranges)
	switch {
	case last == 0:
		return nil, problem.New(problem.InvalidRequest, "%q is not divided into pages", file.path).WithHint("Read its whole text.")
	case selected == nil:
		return nil, problem.New(problem.InvalidRequest, "%q has no page %s: its last is %d", file.path, pages, last).WithHint("Ask for pages from 1 to %d.", last)
	}
	return selected, nil
}

// Readable returns a file's text as search sees it, which for a document is its parsed text.
func (r *Reader) Readable(ctx context.Context, path string) (text []byte, isParsed bool, err error) {
	file, err := r.findFile(path)
	if err != nil {
		return nil, false, err
	}
	if isDocument(file) {
		text, err = r.Text(ctx, path, "")
		return text, true, err
	}
	content, _, err := r.File(ctx, path, false)
	text, _ = textcode.Decode(content)
	return norm.NFC.Bytes(search.WithLF(text, search.EndsInCR(text))), false, err
}

type pageRange struct{ first, last int }

func parsePages(pages string) (ranges []pageRange, err error) {
	if pages == "" {
		return nil, nil
	}
	for part := range strings.SplitSeq(strings.NewReplacer(" ", "", "–", "-").Replace(pages), ",") {
		from, to, spans := strings.Cut(part, "-")
		first, firstErr := strconv.Atoi(from)
		last, lastErr := first, error(nil)
		if spans {
			last, lastErr = strconv.Atoi(cmp.Or(to, strconv.Itoa(math.MaxInt)))
		}
		if firstErr != nil || lastErr != nil || first < 1 || last < first || len(ranges) == 1000 {
			return nil, problem.New(problem.InvalidRequest, "%.40q is no page or range of pages", part).WithHint(`Write pages as "7", "7-9", "7-" or "2,7-9".`)
		}
		ranges = append(ranges, pageRange{first, last})
	}
	return ranges, nil
}

func selectPages(text []byte, ranges []pageRange) (selected []byte, last int) {
	wanted := false
	for line := range bytes.Lines(text) {
		if page, opens := artifact.PageNumber(line); opens {
			last, wanted = page, slices.ContainsFunc(ranges, func(r pageRange) bool { return r.first <= page && page <= r.last })
		}
		if wanted {
			selected = append(selected, line...)
		}
	}
	return selected, last
}
