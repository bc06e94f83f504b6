package search

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
)

const smallBudget = 2000

// questionSet is a public set of texts, with questions that people wrote about them.
type questionSet struct {
	Files     map[string]string
	Questions []struct{ Question, Path, Answer string }
}

func loadQuestions(t testing.TB, name string) (set questionSet) {
	content, err := os.ReadFile(filepath.Join(testenv.SharedDocuments(t), "..", "questions", name+".json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(content, &set))
	return set
}

// joined makes long files of short ones, under the first one's name, which then says nothing about most of the text.
func (s questionSet) joined(each int) questionSet {
	long, into := questionSet{Files: map[string]string{}, Questions: slices.Clone(s.Questions)}, map[string]string{}
	for paths := range slices.Chunk(slices.Sorted(maps.Keys(s.Files)), each) {
		for _, path := range paths {
			into[path] = paths[0]
			long.Files[paths[0]] += s.Files[path] + "\n"
		}
	}
	for i, q := range long.Questions {
		long.Questions[i].Path = into[q.Path]
	}
	return long
}

// answered is the share of questions whose answer is in an excerpt from the right file.
func (s questionSet) answered(explore func(question string) []models.Excerpt) (share float64) {
	oneLine := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	for _, q := range s.Questions {
		if slices.ContainsFunc(explore(q.Question), func(item models.Excerpt) bool {
			return item.Path == q.Path && strings.Contains(oneLine(item.Excerpt), oneLine(q.Answer))
		}) {
			share += 1 / float64(len(s.Questions))
		}
	}
	return share
}

// paragraphBM25 is the textbook ranking, with no stems, and with Chinese in pairs of characters. It cuts the last paragraph at the budget.
func paragraphBM25(files map[string]string) func(question string) []models.Excerpt {
	run := regexp.MustCompile(`\p{Han}+|[^\PL\p{Han}]+|\d+`)
	wordsOf := func(text string) (words []string) {
		for _, found := range run.FindAllString(strings.ToLower(text), -1) {
			letters := []rune(found)
			if !unspaced(letters[0]) || len(letters) == 1 {
				words = append(words, found)
			}
			for i := 2; i <= len(letters) && unspaced(letters[0]); i++ {
				words = append(words, string(letters[i-2:i]))
			}
		}
		return words
	}
	var paragraphs []models.Excerpt
	var lengths []float64
	counts, total := map[string]map[int]float64{}, 0.0
	for _, path := range slices.Sorted(maps.Keys(files)) {
		for text := range strings.SplitSeq(files[path], "\n\n") {
			words := wordsOf(text)
			for _, w := range words {
				if counts[w] == nil {
					counts[w] = map[int]float64{}
				}
				counts[w][len(paragraphs)]++
			}
			paragraphs, lengths = append(paragraphs, models.Excerpt{Path: path, Excerpt: text}), append(lengths, float64(len(words)))
			total += float64(len(words))
		}
	}
	all := float64(len(paragraphs))
	return func(question string) (items []models.Excerpt) {
		scores := map[int]float64{}
		for _, w := range wordsOf(question) {
			with := float64(len(counts[w]))
			for i, count := range counts[w] {
				scores[i] += math.Log(1+(all-with+0.5)/(with+0.5)) * count * 2.2 / (count + 1.2*(0.25+0.75*lengths[i]*all/total))
			}
		}
		left := smallBudget
		for _, i := range slices.SortedFunc(maps.Keys(scores), func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) }) {
			item := paragraphs[i]
			item.Excerpt = item.Excerpt[:min(len(item.Excerpt), left)]
			items, left = append(items, item), left-len(item.Excerpt)
			if left == 0 {
				break
			}
		}
		return items
	}
}

// compare gives the shares of every nth question that explore and BM25 answer.
func (s questionSet) compare(t testing.TB, nth int) (own, plain float64) {
	sample := questionSet{Files: s.Files}
	for i := 0; i < len(s.Questions); i += nth {
		sample.Questions = append(sample.Questions, s.Questions[i])
	}
	corpus, engine := corpusOf(s.Files), New(roomyCache, nil)
	own = sample.answered(func(question string) []models.Excerpt {
		found, err := engine.Explore(t.Context(), corpus, question, smallBudget)
		require.NoError(t, err)
		return found.Items
	})
	return own, sample.answered(paragraphBM25(s.Files))
}

func TestExploreBeatsBM25OnQuestionsThatPeopleWrote(t *testing.T) {
	for name, least := range map[string]float64{"tales": 0.72, "chinese": 0.98} {
		own, plain := loadQuestions(t, name).compare(t, 5)
		assert.GreaterOrEqual(t, own, max(least, plain), name)
	}
}

func TestCapitalizedNounsAsInGermanAreNotNames(t *testing.T) {
	tales := loadQuestions(t, "tales")
	usual, _ := tales.compare(t, 5)
	afterArticle := regexp.MustCompile(`\b(the|a|an|his|her|their|of) [a-z]`)
	for i, q := range tales.Questions {
		tales.Questions[i].Question = afterArticle.ReplaceAllStringFunc(q.Question, func(found string) string {
			return found[:len(found)-1] + strings.ToUpper(found[len(found)-1:])
		})
	}
	capitalized, _ := tales.compare(t, 5)
	assert.InDelta(t, usual, capitalized, 0.02)
}

// BenchmarkQuestions reports the share of all questions that have their answer within smallBudget bytes.
func BenchmarkQuestions(b *testing.B) {
	tales, chinese := loadQuestions(b, "tales"), loadQuestions(b, "chinese")
	for name, set := range map[string]questionSet{"tales": tales, "tales joined": tales.joined(4), "chinese": chinese, "chinese joined": chinese.joined(10)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				own, plain := set.compare(b, 1)
				b.ReportMetric(own, "explore")
				b.ReportMetric(plain, "BM25")
			}
		})
	}
}
