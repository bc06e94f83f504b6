package layout

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEmptyCellsKeepTheirColumn(t *testing.T) {
	for name, setHeader := range map[string]func(s *sheet, x float64, text string){
		"headers on the right": func(s *sheet, x float64, text string) { s.right(x+70, 100, text) },
		"headers on the left":  func(s *sheet, x float64, text string) { s.left(x, 100, text) },
		"headers centred":      func(s *sheet, x float64, text string) { s.left(x+35-widthOf(text)/2, 100, text) },
	} {
		t.Run(name, func(t *testing.T) {
			var s sheet
			s.left(72, 100, "Item", "Rent", "Loan")
			setHeader(&s, 200, "Debit")
			setHeader(&s, 280, "Credit")
			s.right(270, 112, "900")
			s.right(350, 112, "", "900")
			s.reads(t, "Item | Debit | Credit", "Rent | 900", "Loan | | 900")
		})
	}
	t.Run("no header", func(t *testing.T) {
		var s sheet
		s.left(72, 100, "Rent", "Loan", "Fees")
		s.right(270, 100, "900")
		s.right(350, 100, "", "900", "5")
		s.reads(t, "Rent | 900", "Loan | | 900", "Fees | | 5")
	})
	t.Run("an empty column and an empty label", func(t *testing.T) {
		var s sheet
		s.left(72, 100, "Item", "Loan", "Fees")
		s.right(270, 100, "Debit")
		s.right(350, 100, "Credit", "900", "5", "905")
		s.right(320, 200, "7")
		s.reads(t, "Item | Debit | Credit", "Loan | | 900", "Fees | | 5", "| | 905", "7")
	})
}

func TestSparseTablesReadAsTheyWereMade(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	labels := []string{"Rent", "Cost of sales", "Interest on loans and leases", "Tax", "Other operating income", "Wages"}
	for round := range 100 {
		var s sheet
		var want []string
		columns, pitch, width := 2+random.IntN(5), 12+random.Float64()*18, 48+random.Float64()*50
		header, body := float64(random.IntN(3))/2, float64(random.IntN(3))/2
		for y := range 3 + random.IntN(10) {
			cells, share := []string{labels[random.IntN(len(labels))]}, body
			filled := random.IntN(columns)
			for x := range columns {
				cell := fmt.Sprintf([]string{"%d", "-%d", "(%d)", "%d.50", "%d%%"}[random.IntN(5)], random.IntN(5000))
				if y == 0 {
					cell, share = []string{"Debit", "Credit", "Qty", "Net", "2024", "Tax due"}[x], header
				} else if x != filled && random.IntN(2) == 0 {
					cell = ""
				}
				s.left(210+width*float64(x)+share*(width-8-widthOf(cell)), pitch*float64(y), cell)
				cells = append(cells, cell)
			}
			s.left(72, pitch*float64(y), cells[0])
			want = append(want, strings.Join(strings.Fields(strings.TrimRight(strings.Join(cells, " | "), " |")), " "))
		}
		if !t.Run(fmt.Sprint(round), func(t *testing.T) { s.reads(t, want...) }) {
			return
		}
	}
}

func TestCellsNeverFuse(t *testing.T) {
	t.Run("narrow gaps", func(t *testing.T) {
		var s sheet
		s.right(100, 100, "Qty", "12", "3", "7")
		s.left(105, 100, "Code", "37", "410", "5")
		s.reads(t, "Qty | Code", "12 | 37", "3 | 410", "7 | 5")
	})
	t.Run("only a border between them", func(t *testing.T) {
		var s sheet
		s.right(100, 100, "12", "3")
		s.left(101, 100, "37", "410")
		s.Rules = []Rule{{100.5, 90, 100.5, 115}}
		s.reads(t, "12 | 37", "3 | 410")
	})
	t.Run("a label that runs into its value", func(t *testing.T) {
		var s sheet
		s.left(72, 100, "Tax", "Warehouse 1200", "Rent")
		s.left(135, 100, "5", "34", "6")
		s.reads(t, "Tax | 5", "Warehouse 1200 | 34", "Rent | 6")
	})
	t.Run("a row on its own", func(t *testing.T) {
		var s sheet
		s.left(72, 100, "Total")
		s.left(200, 100, "900")
		s.left(228, 100, "800")
		s.reads(t, "Total | 900 | 800")
	})
}

func TestAFinancialStatement(t *testing.T) {
	var s sheet
	s.left(72, 76, "The table shows the results of the group for each of the last two years, as they were reported.")
	s.left(330, 100, "Year ended")
	s.Rules = []Rule{{290, 103, 420, 103}}
	s.right(350, 114, "Audited", "2024")
	s.right(420, 114, "Restated", "2023")
	s.left(72, 126, "(in millions)", "Operating income:", "Net sales", "Amortization of the cost of licences and", "other intangible assets",
		"Impairment .............", "Total")
	s.left(290, 150, "$", "", "", "", "$")
	s.left(354, 150, "$", "", "", "", "$")
	s.right(350, 150, "1,200", "", "(45", "", "1,155")
	s.left(352, 174, ")")
	s.right(420, 150, "980", "", "—", "(7", "973")
	s.left(420, 186, ")")
	s.reads(t, "The table shows the results of the group for each of the last two years, as they were reported.",
		"| Year ended", "(in millions) | Audited 2024 | Restated 2023", "Operating income:", "Net sales | $ 1,200 | $ 980",
		"Amortization of the cost of licences and other intangible assets | (45) | —", "Impairment | | (7)", "Total | $ 1,155 | $ 973")
}

func TestRowsAreJoinedOnlyWhereACellWraps(t *testing.T) {
	t.Run("a header of several lines", func(t *testing.T) {
		var s sheet
		s.left(72, 112, "Item", "Rope", "Nails")
		s.right(220, 100, "Unit", "Price", "4.50", "0.10")
		s.right(300, 88, "Total", "Order", "Value", "54.00", "0.30")
		s.reads(t, "Item | Unit Price | Total Order Value", "Rope | 4.50 | 54.00", "Nails | 0.10 | 0.30")
	})
	t.Run("values at the top of a wrapped cell", func(t *testing.T) {
		var s sheet
		s.left(72, 100, "Item", "Rope, tarred, in coils of", "twenty metres", "Nails")
		s.right(250, 100, "Qty", "12", "", "3")
		s.reads(t, "Item | Qty", "Rope, tarred, in coils of twenty metres | 12", "Nails | 3")
	})
	t.Run("values in the middle of a wrapped cell", func(t *testing.T) {
		var s sheet
		s.left(72, 100, "Item", "Harbour Works", "North Limited", "Nails")
		s.right(250, 100, "Qty", "", "", "3")
		s.right(250, 118, "12")
		s.reads(t, "Item | Qty", "Harbour Works North Limited | 12", "Nails | 3")
	})
	t.Run("headings and lower case", func(t *testing.T) {
		var s sheet
		s.left(72, 100, "kind", "fruit", "", "Current assets", "Cash", "of which pledged")
		s.left(200, 100, "name", "apple", "pear", "", "12", "3")
		s.reads(t, "kind | name", "fruit | apple", "| pear", "Current assets", "Cash | 12", "of which pledged | 3")
	})
	t.Run("borders", func(t *testing.T) {
		var s sheet
		s.left(72, 100, "Firm", "Acme", "Marine", "Brill")
		s.left(200, 100, "City", "New", "York", "Oslo")
		for _, y := range []float64{91, 103, 127, 139} {
			s.Rules = append(s.Rules, Rule{70, y, 260, y})
		}
		s.reads(t, "Firm | City", "Acme Marine | New York", "Brill | Oslo")
	})
	t.Run("borders only around groups", func(t *testing.T) {
		var s sheet
		s.left(72, 100, "Firm", "Acme", "Brill", "Cole", "Dunn")
		s.left(200, 100, "City", "York", "Oslo", "Rome", "Bern")
		for _, y := range []float64{91, 103, 127, 151} {
			s.Rules = append(s.Rules, Rule{70, y, 260, y})
		}
		s.reads(t, "Firm | City", "Acme | York", "Brill | Oslo", "Cole | Rome", "Dunn | Bern")
	})
}

func TestTurnedText(t *testing.T) {
	var table sheet
	table.left(0, 0, "Item", "Rope")
	table.right(100, 0, "Qty", "12")
	t.Run("a sideways table between upright lines", func(t *testing.T) {
		s := sheet{table.turned(-90, 100, 300)}
		s.left(72, 100, "Appendix B")
		s.left(72, 700, "Page 9")
		s.readsUpright(t, []string{"Appendix B", "Item | Qty", "Rope | 12", "Page 9"})
	})
	t.Run("a stamp in the margin", func(t *testing.T) {
		var stamp sheet
		stamp.left(0, 0, "Draft copy")
		s := sheet{stamp.turned(-90, 30, 160)}
		s.readsUpright(t, s.paragraph(72, 100, 200, false, harbour), []string{"Draft copy"})
	})
	t.Run("headings on their side", func(t *testing.T) {
		var headings sheet
		headings.left(0, 0, "First aid", "", "Forklift", "", "Welding")
		s := sheet{headings.turned(-90, 206, 100)}
		s.left(72, 100, "Name", "Ann", "Bob")
		s.left(200, 112, "1")
		s.left(224, 124, "2")
		s.left(248, 112, "3")
		s.readsUpright(t, []string{"Name | First aid | Forklift | Welding", "Ann | 1 | | 3", "Bob | | 2"})
	})
}

func TestARightToLeftTableStartsOnTheRight(t *testing.T) {
	var s sheet
	s.right(400, 100, "פריט", "שכירות", "הלוואה")
	s.right(300, 100, "חובה", "900")
	s.right(200, 100, "זכות", "", "-250")
	s.reads(t, "פריט | חובה | זכות", "שכירות | 900", "הלוואה | | -250")
}

func TestATableKeepsItsColumnsOnTheNextPage(t *testing.T) {
	var first, second, third sheet
	first.left(72, 100, "Item", "Rent")
	first.right(270, 100, "Debit", "900")
	first.right(350, 100, "Credit")
	second.left(72, 100, "Loan", "Grant")
	second.right(350, 100, "900", "50")
	third.left(72, 100, "Gift")
	third.right(350, 100, "7")
	var d Document
	assert.Equal(t, []string{"Item | Debit | Credit", "Rent | 900"}, d.Lines(first.Page))
	assert.Equal(t, []string{"Loan | | 900", "Grant | | 50"}, d.Lines(second.Page))
	assert.Equal(t, []string{"Gift | | 7"}, d.Lines(third.Page))
}
