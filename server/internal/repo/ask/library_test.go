package ask

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASourceHasThePlaceAndWhatItStandsUnder(t *testing.T) {
	prose, rows := strings.Repeat("The board met as usual.\n", 600), strings.Repeat("bolt,7,8\n", 2000)
	for _, c := range []struct {
		text        string
		at          place
		above, line string
	}{
		{"# Asia\n" + prose + "Sales fell.\n\nCosts rose.\n", place{Path: "a.md", Line: 1, Excerpt: "Sales fell.\n\nCosts rose."}, "# Asia\n…\n", "Costs rose."},
		{"# Europe\nTotal:\n5\n" + prose + "# Asia\n" + prose + "Total:\n9\n", place{Path: "a.md", Line: 604, Excerpt: "Total:"}, "# Asia\n…\n", "9"},
		{"item,2022,2021\n" + rows + "gasket,1,2\n", place{Path: "a.csv", Line: 2002}, "item,2022,2021\n…\n", "gasket,1,2"},
		{"--- sheet 1: Asia ---\nItem | 2022\n" + strings.Repeat("Bolt | 7\n", 2000) + "Gasket | 1\n", place{Path: "a.xlsx", Page: 1, Line: 2003}, "--- sheet 1: Asia ---\nItem | 2022\n…\n", "Gasket | 1"},
		{"--- page 1 ---\nCover\n--- page 2 ---\nSales fell.\n", place{Path: "a.pdf", Excerpt: "Sales fell"}, "", "Sales fell."},
	} {
		found, err := cutSource(pagesOf(c.text, strings.HasPrefix(c.text, "---")), c.at)
		require.NoError(t, err)
		assert.Equal(t, c.above, found.above, c.at)
		assert.True(t, strings.HasSuffix(found.text, "\n"+c.line+"\n"), c.at)
	}
}

func TestAPagesMarkerIsNoQuote(t *testing.T) {
	pages := pagesOf("--- page 1 ---\nSales fell.\n", true)
	_, holds := check(pages, "", 1, "page 1")
	assert.False(t, holds)
	citation, _ := check(pages, "", 1, "sales fell")
	assert.Equal(t, 2, citation.Line)
}
