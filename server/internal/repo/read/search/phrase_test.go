package search

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
)

func TestAPhraseIsFoundAsAReaderSeesIt(t *testing.T) {
	for text, queries := range map[string]map[string]bool{
		"the lease was\nterminated early":  {"lease was terminated": true, "was  terminated": true, "was\nterminated": true, "leasewas": false},
		"the lease was\n\nterminated":      {"was terminated": false},
		"Acme’s “best” year — by far…":     {`Acme's "best" year - by far...`: true, "year—by": true, "year -- by": true},
		"a long-\nterm plan, 10–12 weeks":  {"long-term plan": true, "10-12": true, "10 - 12": true, "1012": false},
		"Net revenue | $ 4,287 | 5\u00a0%": {"Net revenue $4,287 5%": true, "revenue | $ 4,287": true, "4, 287": false},
		"a loss of −250, and - 17":         {"-250": true, "-17": false, "of -250": true},
		"stable.^3 In 2^10 ways":           {"stable. In": true, "stable.^3 In": true, "2 ways": false, "210": false},
		"> as you\n> wrote":                {"you wrote": true},
		"- pay 10\n- 12 apples":            {"10-12": false},
		"the **net\nresult** was":          {"the net result was": true},
		strings.Repeat("a ", 600):          {strings.Repeat("a ", 500): true},
		"use -flag":                        {"--flag": false, "-flag": true, "use ": true, "us ": false},
		"本年度营业\n收入增长":                      {"营业收入": true},
	} {
		for query, found := range queries {
			assert.Equal(t, found, len(places(t, New(0, nil), corpusOf(map[string]string{"a": text}), Query{Text: query})) == 1, "%q in %q", query, text)
		}
		assert.Empty(t, places(t, New(0, nil), corpusOf(map[string]string{"a": text}), Query{Text: `was\sterminated|Acme's`, Regex: true}), "an expression is exact")
	}
}

func TestEveryPhraseOfAWrappedTextIsFoundAtItsFirstLine(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	var text strings.Builder
	var words []string
	var lines []int
	for line := 1; len(words) < 300; {
		words, lines = append(words, strings.Repeat(string(rune('a'+random.IntN(3))), 1+random.IntN(3))+"."), append(lines, line)
		text.WriteString(words[len(words)-1])
		if random.IntN(3) == 0 {
			text.WriteString("\n")
			line++
		} else {
			text.WriteString(" ")
		}
	}
	c, e := corpusOf(map[string]string{"a": text.String()}), New(roomyCache, nil)
	for i := range len(words) - 5 {
		phrase := strings.Join(words[i:i+2+i%4], " ")
		want := map[int]bool{}
		for j := range len(words) - 2 - i%4 + 1 {
			if strings.HasSuffix(strings.Join(words[j:j+2+i%4], " "), phrase) {
				want[lines[j]] = true
			}
		}
		hits, _, _, err := e.Search(t.Context(), c, Query{Text: phrase, Limit: 1000})
		require.NoError(t, err)
		got := map[int]bool{}
		for _, hit := range hits {
			got[hit.Line] = true
			require.Contains(t, hit.Text, phrase)
		}
		require.Equal(t, want, got, phrase)
		require.Len(t, places(t, e, c, Query{Text: phrase, Limit: 2}), len(want), phrase)
	}
}

func TestWaysToSearch(t *testing.T) {
	c, e := corpusOf(map[string]string{
		"lease.md":   "one\nRotterdam has a lease\nlease only\nthe LEASE in Rotterdam\nfive\n",
		"apart.md":   "a lease\nlease again\nin Rotterdam\n",
		"report.pdf": paged("a lease", "in Rotterdam", "Rotterdam\nlease"),
		"other.md":   "lease\n",
	}), New(0, nil)
	assert.Equal(t, []string{"apart.md:1", "apart.md:3", "lease.md:2", "lease.md:4", "report.pdf:6", "report.pdf:7"},
		places(t, e, c, Query{Text: "lease rotterdam", Words: true, Limit: 1}))
	assert.Equal(t, []string{"apart.md:1", "lease.md:2", "other.md:1", "report.pdf:2"}, places(t, e, c, Query{Text: "lease", FilesOnly: true, Limit: 1}))
	assert.Equal(t, []string{"apart.md:0", "report.pdf:0"}, places(t, e, c, Query{Text: "P rt.", Names: true, Words: true, Limit: 1}))
	assert.Empty(t, places(t, e, c, Query{Text: "page 1"}), "a page's marker is not its text")

	hits, _, _, err := e.Search(t.Context(), c, Query{Text: "lease", IgnoreCase: true, Count: true})
	require.NoError(t, err)
	assert.Equal(t, []int{2, 3, 1, 2}, []int{hits[0].Count, hits[1].Count, hits[2].Count, hits[3].Count})
	hits, _, _, err = e.Search(t.Context(), c, Query{Text: "LEASE", Context: 2})
	require.NoError(t, err)
	assert.Equal(t, []models.SearchHit{{
		Path: "lease.md", Line: 4, Text: "the LEASE in Rotterdam", Before: []string{"Rotterdam has a lease", "lease only"}, After: []string{"five"},
	}}, hits)
}

func TestAQuoteMustBeWholeWordsAndNumbers(t *testing.T) {
	const text = "The result was -250 in\nMay, and 1,300.5 for 10-12 weeks.\nRent | 900\n| Loan | –740 net\n\nThen -$65 due, 1'480 francs, 2\u202f610 euros"
	for quote, found := range map[string]bool{
		"was -250 in May": true, "Rent | 900": true, "rent 900": true, "12 weeks": true, "in May,": true,
		"Rent | 900\n| Loan": true, "-740 net\n\nThen": true, "740 net": false, "$65 due": false, "480 francs": false, "610 euros": false, "francs, 2": false,
		"250 in May": false, "300.5 for": false, "and 1,300": false, "and 1": false, "he result": false, "was 250": false, "": false, "|": false,
	} {
		_, _, ok := FindQuote(text, quote)
		assert.Equal(t, found, ok, quote)
	}
}
