package search

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/blob/folder"
)

func filler(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "The board met as usual and approved item %d of its agenda.\n", i)
	}
	return text.String()
}

func rows(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i, 100+i, 200+i)
	}
	return text.String()
}

func pathsOf(items []models.Excerpt) (paths []string) {
	for _, item := range items {
		paths = append(paths, item.Path)
	}
	return paths
}

func TestACommonWordInATitleDoesNotHideAStrongPassage(t *testing.T) {
	for _, sheet := range []string{"warehouse inventory.pdf", "Rotterdam.pdf", "stock.pdf"} {
		c := corpusOf(map[string]string{
			sheet:        paged("Warehouse inventory\n"+rows(20, "Warehouse bay %d | %d | %d"), rows(20, "Rotterdam warehouse bin %d | %d | %d")),
			"report.pdf": paged(filler(30), filler(10)+"The Rotterdam warehouse lease was terminated early, in March.\n"+filler(10)),
			"other.pdf":  paged(filler(31), filler(32)),
		})
		for _, question := range []string{"When was the Rotterdam warehouse lease terminated?", "when did the rotterdam warehouse lease terminate"} {
			assert.Contains(t, explore(t, c, question, 2000)[0].Excerpt, "terminated early, in March.", "%s, %s", sheet, question)
		}
	}
}

func TestTheNamesOfAQuestionShareTheBudget(t *testing.T) {
	texts := map[string]string{}
	for _, company := range []string{"Nike", "Best Buy", "Target"} {
		for _, year := range []int{2021, 2022} {
			stock := "Inventories | 4,100 | 3,900\n" + rows(9, "Inventory in store %d | %d | %d")
			texts[fmt.Sprint(strings.ReplaceAll(company, " ", ""), "_", year, ".pdf")] = paged(fmt.Sprintln(company, year), stock, filler(9), stock, stock)
		}
	}
	ask := func(question string) models.Exploration {
		found, err := New(0, nil).Explore(t.Context(), corpusOf(texts), question, 1500)
		require.NoError(t, err)
		return found
	}
	for _, question := range []string{"Compare Nike's and Best Buy's inventory", "Nike's inventory against that of Best Buy in 2022",
		"Nike vs Best Buy inventory", "compare nike and best buy inventory"} {
		found := ask(question)
		assert.ElementsMatch(t, []string{"Nike_2022.pdf", "BestBuy_2022.pdf"}, pathsOf(found.Items[:2]), question)
		assert.Empty(t, found.Unmatched, question)
	}
	assert.Equal(t, []string{"Initech"}, ask("Compare Nike's and Initech's inventory").Unmatched)
	assert.Equal(t, []string{"2015"}, ask("What was Nike's inventory in FY2015, in USD?").Unmatched)
}

func TestARowComesWithItsTablesTitleUnitsAndYears(t *testing.T) {
	const row = "Gasket sales | 1,204 | 1,150"
	for path, c := range map[string]struct{ text, want string }{
		"a.pdf": {
			paged(filler(9) + "Europe segment\n(in millions of euros)\n| 2022 | 2021\n" + rows(60, "Item %d | %d | %d") + "Spare parts\n" + rows(30, "Part %d | %d | %d") + row + "\n"),
			`^Europe segment\n\(in millions of euros\)\n\| 2022 \| 2021\n…\nSpare parts\n…\n(?s).*Gasket sales \| 1,204 \| 1,150$`,
		},
		"b.pdf": {"--- sheet 1: Europe ---\n1: Product | 2022 | 2021\n" + rows(900, "%d: Item | %d | %d") + "902: " + row + "\n", `^--- sheet 1: Europe ---\n1: Product \| 2022 \| 2021\n…\n(?s).*Gasket`},
		"c.csv": {"product,2022,2021\n" + rows(900, "item %d,%d,%d") + "Gasket sales,1204,1150\n", `^product,2022,2021\n…\n(?s).*Gasket sales,1204,1150$`},
		"d.md":  {"# Europe\n\n" + filler(90) + "\n| Product | 2022 | 2021 |\n|---|---|---|\n" + rows(90, "| Item %d | %d | %d |") + "| " + row + " |\n", `^# Europe\n…\n\| Product \| 2022 \| 2021 \|\n(?s).*Gasket`},
	} {
		assert.Regexp(t, c.want, explore(t, corpusOf(map[string]string{path: c.text}), "gasket sales", 1000)[0].Excerpt, path)
	}
}

func TestAnExcerptStandsUnderItsOwnHeadingsAndHeader(t *testing.T) {
	const sentence, row = "Gasket sales fell.\n", "Gasket sales | 1,204 | 1,150\n"
	prose, items := filler(30), rows(60, "Item %d | %d | %d")
	europe := "Europe\nItem | 2022 | 2021\n" + items
	for path, c := range map[string]struct{ text, above string }{
		"nested.md":     {"# Group\n## Europe\n### Costs\n" + prose + "## Asia\n### Sales\n" + prose + sentence, "# Group\n…\n## Asia\n### Sales"},
		"underlined.md": {"## Europe\n" + prose + "\nAsia\n----\n" + prose + sentence, "Asia"},
		"code.md":       {"# Asia\n```\n# a comment\n```\n" + prose + sentence, "# Asia"},
		"tables.md":     {"Item | 2020 | 2019\n" + items + "\nPart | 2022 | 2021\n" + items + row, "Part | 2022 | 2021"},
		"russian.csv":   {"товар,город\n" + strings.Repeat("болт,Казань\n", 90) + "gasket sales,Тверь\n", "товар,город"},
		"spaced.csv":    {"item, sold\n" + strings.Repeat("bolt, 7\n", 90) + "gasket sales, 9\n", "item, sold"},
		"wrapped.csv":   {"item,note\nnut,\"one\n\ntwo\"\n" + strings.Repeat("bolt,none\n", 90) + "gasket sales,none\n", "item,note"},
		"titled.csv":    {"Europe\nitem,2020\nbolt,1\n\nAsia\npart,2022\n" + strings.Repeat("bolt,7\n", 90) + "gasket sales,9\n", "Asia\npart,2022"},
		"prose.pdf":     {paged(europe + "Asia\n" + prose + sentence), "Asia"},
		"list.pdf":      {paged("Europe\n- Bolts\nAsia\nSales\n" + prose + sentence), "Asia\nSales"},
		"labels.pdf":    {paged("Item | 2022 | 2021\n" + items + "Asia\n(in yen)\n" + items + row), "Item | 2022 | 2021\n…\nAsia\n(in yen)"},
		"sheet.pdf":     {"--- sheet 1: Asia ---\n" + items + "Spares\nPart | 2022 | 2021\n" + items + row, "--- sheet 1: Asia ---\n…\nSpares\nPart | 2022 | 2021"},
	} {
		excerpt := explore(t, corpusOf(map[string]string{path: c.text}), "gasket", 400)[0].Excerpt
		assert.Equal(t, c.above, excerpt[:max(0, strings.LastIndex(excerpt, "\n…\n"))], path)
	}
}

func TestNothingIsSpentOnBoilerplate(t *testing.T) {
	const footer = "Acme reports its revenue under the usual standards.\n"
	contents := "Contents\nBusiness 3\nRisks 9\nRevenue 14\nCosts 21\nPeople 30\nSignatures 41\n"
	c := corpusOf(map[string]string{"Acme_2022.pdf": paged(
		contents, filler(20)+footer, filler(21)+footer, filler(22)+footer, "Revenue | 4,287 | 3,950\n",
		"Acme, 2022\n/s/ The Chief Revenue Officer\n", "Acme has caused this report for 2022 to be filed.\n",
	)})
	items := explore(t, c, "What was Acme's revenue in 2022?", 0)
	assert.Equal(t, 5, items[0].Page)
	var all string
	for _, item := range items {
		all += item.Excerpt + "\n"
	}
	assert.LessOrEqual(t, strings.Count(all, footer), 1)
	assert.NotContains(t, all, "/s/")
	assert.NotContains(t, all, "has caused")
}

func TestWordsMatchInTheirOtherForms(t *testing.T) {
	c := corpusOf(map[string]string{
		"de.md": "Die Verträge mit den Lieferanten sind nicht gekündigt, und das bleibt so.\n",
		"es.md": "Los trabajadores del puerto que llegaron por la tarde y las grúas.\n",
		"fr.md": "Les chevaux et les camions sont dans une grange du village.\n",
		"ru.md": "Договоры с новыми поставщиками подписаны в марте.\n",
		"el.md": "Οι προμηθευτές πληρώθηκαν τον Μάρτιο.\n",
	})
	for question, want := range map[string]string{
		"Welcher Vertrag?": "de.md", "¿Cuál trabajador?": "es.md", "Quel cheval ?": "fr.md", "Какой поставщик?": "ru.md", "προμηθευτής": "el.md",
	} {
		assert.Equal(t, []string{want}, pathsOf(explore(t, c, question, 0)), question)
	}
}

func TestAnIndexIsMadeOnceForAllProcesses(t *testing.T) {
	blobs, err := folder.Open(t.TempDir())
	require.NoError(t, err)
	c := corpusOf(map[string]string{"long.pdf": paged(filler(2000), "The zeppelin landed.\n"), "other.pdf": paged(filler(2001))})
	ask := func() (opens int64) {
		c.opens.Store(0)
		found, err := New(0, blobs).Explore(t.Context(), c, "zeppelin", 0)
		require.NoError(t, err)
		assert.Equal(t, []models.Excerpt{{Path: "long.pdf", Page: 2, Line: 2004, Excerpt: "The zeppelin landed."}}, found.Items)
		return c.opens.Load()
	}
	assert.EqualValues(t, 3, ask())
	require.NoError(t, SweepIndexes(t.Context(), blobs, time.Now()))
	assert.EqualValues(t, 1, ask(), "only the excerpt is read")
	require.NoError(t, SweepIndexes(t.Context(), blobs, time.Now().Add(2*indexLifetime)))
	assert.EqualValues(t, 3, ask())
}
