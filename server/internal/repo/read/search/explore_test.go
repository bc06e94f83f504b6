package search

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
)

func explore(t *testing.T, c Corpus, question string, budget int) []models.Excerpt {
	t.Helper()
	found, err := New(roomyCache, nil).Explore(t.Context(), c, question, budget)
	require.NoError(t, err)
	return found.Items
}

func TestExploreReadsNamesAndDatesAsPeopleWriteThem(t *testing.T) {
	cases := map[string][]string{
		"AcmeCorp_2022_report.pdf":              {"Acme Corp in FY22", "acme corporation's 2022", "ACME FY2021 to FY2022", "Acme 2021/22", "Acme in '22"},
		"AcmeCorp_2021_report.pdf":              {"Acme Corp in fiscal 21"},
		"AcmeCorp_2023_report.pdf":              {"Acme Corp", "What does Acme expect for 2024"},
		"AcmeCorp_2022Q2.pdf":                   {"Acme Q2 2022", "Acme 2Q22", "Acme Q22022", "Acme, second quarter of FY22", "Acme H1 2022", "Acme Q2'22"},
		"AcmeCorp_2022Q3.pdf":                   {"Acme's 3rd quarter 2022"},
		"AcmeCorp_2022Q3_slides.pdf":            {"Acme Q3 2022 presentation"},
		"AcmeFoodsInternational_2022.pdf":       {"Acme Foods 2022", "AFI 2022"},
		"board/minutes 2022-07-01.pdf":          {"board meeting on 1st July 2022", "minutes of July 1, 2022", "minutes 1/7/2022"},
		"board/minutes 20220914.pdf":            {"board minutes, September 2022"},
		"HARLOW_FINCH_2022.pdf":                 {"Harlow & Finch 2022", "H&F 2022", "HnF 2022", "HarlowFinch 2022"},
		"northernlightsenergy2022.pdf":          {"Northern Lights 2022", "Northern Lights Energy’s"},
		"UPW-2022.pdf":                          {"United Paper Works 2022"},
		"Socie\u0301te\u0301 Lumie\u0300re.pdf": {"Société Lumière", "societe lumiere"},
		"东方电力_2022年报.pdf":                       {"东方电力2022年"},
		"东方电力_2022年第二季度.pdf":                    {"东方电力2022年Q2", "东方电力２０２２年第2季度"},
		"한빛전자/2022년 3분기.pdf":                    {"한빛전자의 Q3 2022"},
		"한빛전자/2022년 1분기.pdf":                    {"한빛전자 2022년 1분기"},
	}
	texts := map[string]string{}
	for path := range cases {
		texts[path] = paged(fmt.Sprint("Cover ", len(texts)+100), "Revenue grew.")
	}
	for path, questions := range cases {
		for _, question := range questions {
			assert.Equal(t, path, explore(t, corpusOf(texts), question+" revenue?", 0)[0].Path, question)
		}
	}
}

func TestExploreUsesTitlesAndOpeningPages(t *testing.T) {
	c := corpusOf(map[string]string{
		"1.pdf": paged("Tarn Water\nAnnual report 2021", "Revenue 1"), "2.pdf": paged("Tarn Water\nAnnual report 2022", "Revenue 2"),
		"3.pdf": paged("Welcome", "Revenue 3"), "4.pdf": paged("Quill 2022", "Revenue, revenue and revenue"),
	})
	c.files[2].Title = "Ostrava Zinc 2022"
	assert.Equal(t, "2.pdf", explore(t, c, "Tarn Water revenue in FY22", 0)[0].Path)
	assert.Equal(t, "3.pdf", explore(t, c, "Ostrava revenue in FY22", 0)[0].Path)
}

func TestExploreFindsThePage(t *testing.T) {
	c := corpusOf(map[string]string{
		"zh.pdf":    paged("公司简介", "本年度营业收入增长百分之十", "员工人数为三百人", "所得税"),
		"ja.pdf":    paged("会社の概要", "データセンターの売上高は増加した"),
		"ko.pdf":    paged("회사 소개", "영업이익은 증가했습니다"),
		"book.pdf":  "--- sheet 1: Intro ---\n1 hello\n--- sheet 2: Travel ---\n1 train 40\n",
		"policy.md": "# Leave\nParents may take twenty weeks.\n",
	})
	for question, want := range map[string]string{
		"营业收入是多少？": "zh.pdf 2", "税": "zh.pdf 4", "売上高はいくらですか": "ja.pdf 2", "영업이익이 얼마입니까": "ko.pdf 2",
		"travel": "book.pdf 2", "How long is a parent's leave?": "policy.md 0", "our policies": "policy.md 0",
	} {
		first := explore(t, c, question, 0)[0]
		assert.Equal(t, want, fmt.Sprint(first.Path, " ", first.Page), question)
	}
	assert.Empty(t, explore(t, c, "zeppelin", 0))
	assert.Empty(t, explore(t, corpusOf(nil), "zeppelin", 0))
}

func TestExcerptsFitTheBudgetAndSayWhereTheyStart(t *testing.T) {
	filler := strings.Repeat("un été très ordinaire\n\n", 400)
	c := corpusOf(map[string]string{
		"a.pdf": paged(filler, filler+"the zeppelin landed\n"+filler), "b.txt": strings.Repeat("語", 9000) + " zeppelin " + strings.Repeat("語", 9000),
	})
	for _, budget := range []int{7, 300, 1000, 16 << 10} {
		used := 0
		for _, item := range explore(t, c, "zeppelin", budget) {
			used += len(item.Excerpt)
			assert.True(t, utf8.ValidString(item.Excerpt))
			assert.True(t, budget < 300 || strings.Contains(item.Excerpt, "zeppelin"), item.Excerpt)
			opening, _, _ := strings.Cut(item.Excerpt, "\n")
			assert.NotEmpty(t, opening, "every line contains the empty string")
			assert.Contains(t, strings.Split(c.texts[item.Path], "\n")[item.Line-1], opening)
		}
		assert.Positive(t, used)
		assert.LessOrEqual(t, used, budget)
	}
}

func TestExploreSaysWhenAFileWasTooLongToIndex(t *testing.T) {
	c := corpusOf(map[string]string{"huge.log": "zeppelin\n" + strings.Repeat(strings.Repeat("=", 999)+"\n", (maxIndexedBytes+2*blockSize)/1000)})
	found, err := New(0, nil).Explore(t.Context(), c, "zeppelin", 0)
	require.NoError(t, err)
	assert.Len(t, found.Items, 1)
	assert.Equal(t, []models.UnreadDocument{{Path: "huge.log", Status: "truncated"}}, found.Unread.Items)
}

// gatedCorpus holds every Open until its gate is closed.
type gatedCorpus struct {
	*memoryCorpus
	gate chan struct{}
}

func (c gatedCorpus) Open(ctx context.Context, file File) (io.ReadCloser, error) {
	defer func() { <-c.gate }()
	return c.memoryCorpus.Open(ctx, file)
}

func TestManyQuestionsIndexFewLargeFilesAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := gatedCorpus{corpusOf(map[string]string{"a.csv": "a", "b.csv": "b", "c.csv": "c"}), make(chan struct{})}
		for i := range c.files {
			c.files[i].Size = blockSize + 1
		}
		engine := New(roomyCache, nil)
		var askers sync.WaitGroup
		for range 10 {
			askers.Go(func() {
				_, err := engine.Explore(t.Context(), c, "zeppelin", 0)
				assert.NoError(t, err)
			})
		}
		synctest.Wait()
		assert.EqualValues(t, largeIndexers, c.opens.Load())
		close(c.gate)
		askers.Wait()
		assert.LessOrEqual(t, c.opens.Load(), int64(largeIndexers*len(c.files)), "those who waited find the index built")
	})
}

func TestBadQuestionsAreRefused(t *testing.T) {
	for question, budget := range map[string]int{"": 0, "?!": 0, strings.Repeat("a ", 2001): 0, "low": -1, "high": maxBudget + 1} {
		_, err := New(0, nil).Explore(t.Context(), corpusOf(nil), question, budget)
		assert.True(t, problem.Is(err, problem.InvalidRequest), "%q: %v", question, err)
	}
}

func FuzzExplore(f *testing.F) {
	f.Add("A&B's Q22023 1st of May", "AB/2023-05-01 q2.pdf", "--- page 1 ---\nA and B \u0301 語\xff")
	f.Add("second half '22", "h2", "--- sheet 1: x ---\n")
	f.Fuzz(func(t *testing.T, question, path, text string) {
		found, err := New(0, nil).Explore(t.Context(), corpusOf(map[string]string{path: text, "b.pdf": text + question}), question, 50)
		require.True(t, err == nil || problem.Is(err, problem.InvalidRequest), err)
		for _, item := range found.Items {
			require.True(t, utf8.ValidString(item.Excerpt) && len(item.Excerpt) <= 50)
		}
	})
}
