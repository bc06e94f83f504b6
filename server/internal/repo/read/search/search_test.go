package search

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/server/internal/problem"
)

const roomyCache = 256 << 20

func cachedBytes(e *Engine) int64 {
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	return e.cache.size
}

func places(t *testing.T, e *Engine, c Corpus, query Query) []string {
	t.Helper()
	var found []string
	for {
		hits, more, _, err := e.Search(t.Context(), c, query)
		require.NoError(t, err)
		for _, hit := range hits {
			found = append(found, fmt.Sprintf("%s:%d", hit.Path, hit.Line))
			query.AfterPath = hit.Path
			query.AfterLine = hit.Line
		}
		if !more {
			return found
		}
	}
}

func TestSearchGivesPathLineAndPage(t *testing.T) {
	c := corpusOf(map[string]string{"a.pdf": paged("cover", "x\nNet revenue 4,287"), "b.md": "--- page 9 ---\nNet revenue", "c.bin": "\x00\x01Net revenue"})
	c.files[0].Truncated = true
	c.files = append(c.files, File{Path: "scan.pdf", Unread: "no_text"})
	hits, more, unread, err := New(roomyCache, nil).Search(t.Context(), c, Query{Text: "Net revenue", Limit: 2})
	require.NoError(t, err)
	assert.False(t, more)
	assert.Equal(t, []models.SearchHit{{Path: "a.pdf", Line: 5, Page: 2, Text: "Net revenue 4,287"}, {Path: "b.md", Line: 2, Text: "Net revenue"}}, hits)
	assert.Equal(t, models.Unread{Count: 3, Items: []models.UnreadDocument{
		{Path: "a.pdf", Status: "truncated"}, {Path: "scan.pdf", Status: "no_text"}, {Path: "c.bin", Status: "binary"},
	}}, unread)
}

func TestSearchReadsFilesAsPeopleSaveThem(t *testing.T) {
	c := corpusOf(map[string]string{
		"cr": "café 한\rnext\r", "nul": "café 한\n\x00\n", "bom": "\ufeffcafé 한\n", "crlf": "café 한\r\n", "nfd": norm.NFD.String("café 한"), "utf16": "\xff\xfec\x00a\x00f\x00\xe9\x00 \x00\x5c\xd5",
	})
	for _, query := range []Query{{Text: "café 한"}, {Text: norm.NFD.String("CAFÉ 한"), IgnoreCase: true}, {Text: "^caf. 한$", Regex: true}} {
		assert.Equal(t, []string{"bom:1", "cr:1", "crlf:1", "nfd:1", "nul:1", "utf16:1"}, places(t, New(roomyCache, nil), c, query), query.Text)
	}
}

func TestAFileThatIsNotUTF8IsSearchedAndListed(t *testing.T) {
	c := corpusOf(map[string]string{"new.csv": "Müller\n", "old.csv": "id\r\nM\xfcller\r\n", "torn.log": "Müller\n\xff\xfe\n", "wide.txt": "\xff\xfe\xe4\x00"})
	want := models.Unread{Count: 2, Items: []models.UnreadDocument{{Path: "old.csv", Status: "not_utf8"}, {Path: "torn.log", Status: "not_utf8"}}}
	e := New(roomyCache, nil)
	for _, state := range []string{"cold", "cached"} {
		hits, _, unread, err := e.Search(t.Context(), c, Query{Text: "Müller"})
		require.NoError(t, err)
		assert.Equal(t, []models.SearchHit{
			{Path: "new.csv", Line: 1, Text: "Müller"}, {Path: "old.csv", Line: 2, Text: "Müller"}, {Path: "torn.log", Line: 1, Text: "Müller"},
		}, hits, state)
		assert.Equal(t, want, unread, state)

		found, err := e.Explore(t.Context(), c, "Who is Müller?", 0)
		require.NoError(t, err)
		assert.Contains(t, found.Items, models.Excerpt{Path: "old.csv", Line: 1, Excerpt: "id\nMüller"}, state)
		assert.Equal(t, want, found.Unread, state)
	}
}

func TestABlockThatEndsInsideACharacterIsNoGuess(t *testing.T) {
	c := corpusOf(map[string]string{"line.txt": strings.Repeat("한", blockSize/3+10) + "끝"})
	hits, _, unread, err := New(roomyCache, nil).Search(t.Context(), c, Query{Text: "한끝"})
	require.NoError(t, err)
	assert.Len(t, hits, 1)
	assert.Zero(t, unread.Count)
}

func TestSearchAgreesWithMatchingEveryLine(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pick := func(count int, pieces ...string) (text string) {
		for range count {
			text += pieces[r.IntN(len(pieces))]
		}
		return text
	}
	texts := map[string]string{}
	for i := range 12 {
		texts[fmt.Sprint("file", i)] = pick(r.IntN(120), "a", "B", "s", "S", "ſ", "é", "É", "ß", "ẞ", "語", " ", "z{`@[aaaa", "\xff", "\n", "\n")
	}
	c, e := corpusOf(texts), New(roomyCache, nil)
	for range 1500 {
		query := Query{Regex: true, IgnoreCase: r.IntN(2) == 0, Limit: 1 + r.IntN(40)}
		query.Text = pick(1+r.IntN(4), "a", "b", "s", "é", "ß", "語", "Z", "ÿ", ".", "|", "^", "$", "a*", "(s|éa)", "B+", "(as){0,2}", "(?i:sb)", `\n`, `\x{fffd}`, "[a-c]{2}", "[^a]", `\pL{3}`, `(\s[sé]){2}`)
		expression := regexp.MustCompile(map[bool]string{true: "(?i)"}[query.IgnoreCase] + query.Text)
		var want []string
		for _, file := range c.files {
			number := 0
			for line := range strings.Lines(texts[file.Path]) {
				number++
				if !utf8.ValidString(line) {
					line = string(textcode.Unknown.Decode([]byte(line)))
				}
				if expression.MatchString(strings.TrimSuffix(line, "\n")) {
					want = append(want, fmt.Sprintf("%s:%d", file.Path, number))
				}
			}
		}
		require.Equal(t, want, places(t, e, c, query), "%+v", query)
	}
}

func TestSearchStreamsHugeFilesAndLines(t *testing.T) {
	long := strings.Repeat("x", blockSize-3) + "needle" + strings.Repeat("é", 1000) + "needle"
	c := corpusOf(map[string]string{"a.pdf": paged(strings.Repeat("some filler text\n", 300_000)+long, "needle")})
	e := New(1<<20, nil)
	hits, _, _, err := e.Search(t.Context(), c, Query{Text: "needle"})
	require.NoError(t, err)
	require.Len(t, hits, 2)
	assert.Equal(t, []int{300_002, 1, 300_004, 2}, []int{hits[0].Line, hits[0].Page, hits[1].Line, hits[1].Page})
	assert.Regexp(t, "^…x{120}needleé{137}…$", hits[0].Text)
	assert.Zero(t, cachedBytes(e))
}

func TestACostlyMatchOfALongLineEndsWithItsRequest(t *testing.T) {
	costly, err := compile(Query{Text: "(?:x{1000}|y{1000}|z{1000})?needle", Regex: true})
	require.NoError(t, err)
	line := []byte(strings.Repeat("é", 20_000) + "needle")
	ctx, leave := context.WithCancel(t.Context())
	assert.Equal(t, 40_000, costly.find(ctx, line))
	leave()
	assert.Equal(t, -1, costly.find(ctx, line))
}

func TestBadQueriesAreRefused(t *testing.T) {
	for _, query := range []Query{
		{}, {Text: "a\nb", Regex: true}, {Text: "\xff"}, {Text: strings.Repeat("a", 1001)},
		{Text: "(?<=a)b", Regex: true}, {Text: strings.Repeat(".{1000}", 5), Regex: true},
	} {
		_, _, _, err := New(0, nil).Search(t.Context(), corpusOf(nil), query)
		assert.True(t, problem.Is(err, problem.InvalidRequest), "%q: %v", query.Text, err)
	}
}

func TestAFailedReadIsNeverAnEmptyAnswer(t *testing.T) {
	c := corpusOf(map[string]string{"a.md": "text"})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, _, err := New(0, nil).Search(cancelled, c, Query{Text: "text"})
	require.ErrorIs(t, err, context.Canceled)

	c.texts = nil
	_, _, _, err = New(0, nil).Search(t.Context(), c, Query{Text: "text"})
	require.ErrorContains(t, err, "a.md")
	_, err = New(0, nil).Explore(t.Context(), c, "text", 0)
	require.ErrorContains(t, err, "a.md")
}

func TestTheCacheIsBoundedAndEmptiesWhenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		texts := map[string]string{}
		for i := range 100 {
			texts[fmt.Sprint(i)] = fmt.Sprint(i, strings.Repeat(" filler", 1400))
		}
		c, e := corpusOf(texts), New(800_000, nil)
		places(t, e, c, Query{Text: "absent"})
		places(t, e, c, Query{Text: "absent"})
		assert.InDelta(t, 130, c.opens.Load(), 15, "a corpus larger than the cache should still mostly hit")
		assert.LessOrEqual(t, cachedBytes(e), int64(800_000))

		time.Sleep(idleAfter)
		synctest.Wait()
		assert.Zero(t, cachedBytes(e))
		c.opens.Store(0)
		places(t, e, c, Query{Text: "absent"})
		assert.EqualValues(t, 100, c.opens.Load())
	})
}
