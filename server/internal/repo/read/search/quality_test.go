package search

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/blob/folder"
)

const answerBudget = 4000

// baseline is textbook BM25 over whole pages, with an optional boost for the words of the path.
type baseline struct {
	pages     []*baselinePage
	pagesWith map[string]float64
	meanWords float64
}

type baselinePage struct {
	models.Excerpt
	counts       map[string]float64
	name         []string
	words, score float64
}

var plainWord = regexp.MustCompile(`\pL+|\d+`)

func plainWords(text string) []string { return plainWord.FindAllString(strings.ToLower(text), -1) }

func newBaseline(c *memoryCorpus) *baseline {
	b := &baseline{pagesWith: map[string]float64{}}
	for _, file := range c.files {
		for i, text := range strings.Split(c.texts[file.Path], "--- page ")[1:] {
			page := &baselinePage{Excerpt: models.Excerpt{Path: file.Path, Page: i + 1, Excerpt: text}, counts: map[string]float64{}, name: plainWords(file.Path)}
			for _, w := range plainWords(text) {
				page.counts[w]++
				if page.counts[w] == 1 {
					b.pagesWith[w]++
				}
				page.words++
			}
			b.pages = append(b.pages, page)
			b.meanWords = b.meanWords + page.words
		}
	}
	b.meanWords /= float64(len(b.pages))
	return b
}

func (b *baseline) explore(question string, nameBoost float64) (items []models.Excerpt) {
	words := plainWords(question)
	for _, page := range b.pages {
		page.score = 0
		for _, w := range words {
			if count, with := page.counts[w], b.pagesWith[w]; count > 0 {
				page.score += math.Log(1+(float64(len(b.pages))-with+0.5)/(with+0.5)) * count * 2.2 / (count + 1.2*(0.25+0.75*page.words/b.meanWords))
			}
			if slices.Contains(page.name, w) {
				page.score += nameBoost
			}
		}
	}
	slices.SortFunc(b.pages, func(x, y *baselinePage) int { return cmp.Compare(y.score, x.score) })
	for i, left := 0, answerBudget; left > 0; i++ {
		items = append(items, b.pages[i].Excerpt)
		left = left - len(b.pages[i].Excerpt.Excerpt)
	}
	return items
}

// grade gives the share of questions with the right document first, and with the right page anywhere.
func grade(t *testing.T, name string, questions []asked, explore func(string) []models.Excerpt) (document, page float64) {
	for _, q := range questions {
		items := explore(q.text)
		if len(items) > 0 && items[0].Path == q.path {
			document++
		}
		if slices.ContainsFunc(items, func(item models.Excerpt) bool { return item.Path == q.path && item.Page == q.page }) {
			page++
		}
	}
	document = document / float64(len(questions))
	page = page / float64(len(questions))
	t.Logf("%-22s right document first %.2f, right page within %d bytes %.2f", name, document, answerBudget, page)
	return document, page
}

func TestExploreBeatsBM25OnSimilarReports(t *testing.T) {
	c, questions := generateReports(2, 36, 100)
	b, e := newBaseline(c), New(roomyCache, nil)
	t.Logf("%d reports, %d pages, %d questions", len(c.files), len(b.pages), len(questions))
	plainDocument, plainPage := grade(t, "BM25", questions, func(q string) []models.Excerpt { return b.explore(q, 0) })
	boostedDocument, boostedPage := grade(t, "BM25 with name boost", questions, func(q string) []models.Excerpt { return b.explore(q, 5) })
	document, page := grade(t, "explore", questions, func(q string) []models.Excerpt {
		found, err := e.Explore(t.Context(), c, q, answerBudget)
		require.NoError(t, err)
		return found.Items
	})
	assert.Greater(t, document, max(0.9, plainDocument, boostedDocument))
	assert.Greater(t, page, max(0.85, plainPage, boostedPage))
}

func Benchmark10000Pages(b *testing.B) {
	c, questions := generateReports(3, 165, 50)
	pages := 0
	for _, text := range c.texts {
		pages += strings.Count(text, "--- page ")
	}
	require.GreaterOrEqual(b, pages, 10_000)
	e := New(roomyCache, nil)
	warm := func(name string, call func(i int) error) {
		require.NoError(b, call(0))
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				require.NoError(b, call(i))
			}
		})
	}
	// None of these fills a page of results, so each reads everything.
	for name, query := range map[string]Query{
		"literal":       {Text: "net cash of Atlantis"},
		"ignore case":   {Text: "net cash of Atlantis", IgnoreCase: true},
		"regex":         {Text: `(dividends|inventories) \w+ 99,\d+`, Regex: true, IgnoreCase: true},
		"regex of sets": {Text: `[A-Z]{3}\d{6}`, Regex: true},
	} {
		warm("search "+name, func(int) error {
			_, _, _, err := e.Search(b.Context(), c, query)
			return err
		})
	}
	for name, engine := range map[string]*Engine{"explore": e, "explore with no cache": New(0, nil)} {
		warm(name, func(i int) error {
			_, err := engine.Explore(b.Context(), c, questions[i%len(questions)].text, 0)
			return err
		})
	}
}

// BenchmarkExplore500MB asks about 1,000 reports, within the server's cache. With no cache, it reads each stored index.
func BenchmarkExplore500MB(b *testing.B) {
	few, questions := generateReports(3, 220, 50)
	c := &memoryCorpus{texts: map[string]string{}}
	for size := int64(0); size < 500e6; size += c.files[len(c.files)-1].Size {
		// The copies share their memory, but not their index.
		file, shelf := few.files[len(c.files)%len(few.files)], len(c.files)/len(few.files)
		text := few.texts[file.Path]
		file.Path, file.ContentID = fmt.Sprint("shelf", shelf, "/", file.Path), fmt.Sprint(file.ContentID, shelf)
		c.files, c.texts[file.Path] = append(c.files, file), text
	}
	blobs, err := folder.Open(b.TempDir())
	require.NoError(b, err)
	cached := New(roomyCache, blobs)
	_, err = cached.Explore(b.Context(), c, questions[0].text, 0)
	require.NoError(b, err)
	b.Logf("%d files, whose indexes take %d MiB", len(c.files), cachedBytes(cached)>>20)
	for name, engine := range map[string]*Engine{"cached": cached, "stored": New(0, blobs)} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				_, err := engine.Explore(b.Context(), c, questions[i%len(questions)].text, 0)
				require.NoError(b, err)
			}
		})
	}
}

func Benchmark10000Notes(b *testing.B) {
	g := generator{rand.New(rand.NewPCG(4, 4))}
	texts := map[string]string{}
	r := report{company: companies()[0], year: 2022}
	for i := range 10_000 {
		texts[fmt.Sprintf("notes/%s/%s %s %d.md", g.word(), g.word(), g.word(), i)] = g.prose(r, 18)
	}
	c, e := corpusOf(texts), New(roomyCache, nil)
	ask := func() {
		_, err := e.Explore(b.Context(), c, g.question(r).text, 0)
		require.NoError(b, err)
	}
	ask()
	for b.Loop() {
		ask()
	}
}
