package layout

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	harbour = "The harbour opened early in the spring, when the ice had left the river. Boats came in from the islands with " +
		"fish and wool, and they went out again with salt, rope and flour. By June the quay was full from morning until night."
	railway = "Work on the railway began in 1884 and took eleven years. The line had to cross two valleys and a marsh, which " +
		"swallowed the first embankment in a single winter. Its engineers then drove piles and started over."
	market = "A market is held on the square every Friday. Traders pay a small fee for their stalls, and the town uses the money " +
		"to keep the old hall in repair."
)

func TestColumnsOfProseAreReadInTurn(t *testing.T) {
	for _, isJustified := range []bool{false, true} {
		for _, width := range []float64{110, 140, 175, 230} {
			for _, gutter := range []float64{10, 18, 60} {
				for _, offset := range []float64{0, 2, 5} {
					t.Run(fmt.Sprint(isJustified, width, gutter, offset), func(t *testing.T) {
						var s sheet
						s.left(72, 40, "Town report")
						s.right(72+2*width+gutter, 40, "7")
						want := append([]string{"Town report | 7"}, s.paragraph(72, 70, 3*width+2*gutter, false, market)...)
						for i, text := range []string{harbour + " " + market, railway + " " + market, harbour} {
							want = append(want, s.paragraph(72+float64(i)*(width+gutter), 120+float64(i)*offset, width, isJustified, text)...)
						}
						s.reads(t, want...)
					})
				}
			}
		}
	}
}

func TestParagraphsThatBreakInTheSamePlacesAreStillProse(t *testing.T) {
	var s sheet
	var want []string
	for _, x := range []float64{72, 320} {
		for _, y := range []float64{100, 184, 268} {
			want = append(want, s.paragraph(x, y, 220, false, harbour)...)
		}
	}
	s.reads(t, want...)
}

func TestEvenColumnsOfSentencesAreProse(t *testing.T) {
	var s sheet
	var want []string
	for x, side := range []string{"Left", "Right"} {
		for y := range 6 {
			want = append(want, fmt.Sprintf("%s column sentence %d tells of the harbour.", side, y))
			s.left(72+250*float64(x), 100+14*float64(y), want[len(want)-1])
		}
	}
	s.reads(t, want...)
}

func TestATableOfWordsIsNotProse(t *testing.T) {
	t.Run("cells of one line", func(t *testing.T) {
		var s sheet
		s.left(72, 100, "Duty", "The supplier delivers the goods to the site", "The buyer pays for every accepted order", "Either side may end the contract early")
		s.left(320, 100, "Deadline", "Within ten days of receiving the order", "Within thirty days of the invoice date", "After giving three months of notice")
		s.reads(t, "Duty | Deadline", "The supplier delivers the goods to the site | Within ten days of receiving the order",
			"The buyer pays for every accepted order | Within thirty days of the invoice date",
			"Either side may end the contract early | After giving three months of notice")
	})
	for _, padding := range []float64{0, 6} {
		t.Run(fmt.Sprint("wrapped cells with a padding of ", padding), func(t *testing.T) {
			var s sheet
			var want []string
			y := 100.0
			for _, cells := range [][2]string{{"Subject", "Account"}, {market, harbour}, {railway, market}, {"Fire", market}, {market, railway}} {
				lines := max(len(s.paragraph(72, y, 200, false, cells[0])), len(s.paragraph(290, y, 200, false, cells[1])))
				y += 12*float64(lines) + padding
				want = append(want, cells[0]+" | "+cells[1])
			}
			s.reads(t, want...)
		})
	}
}

func TestTablesAmongColumns(t *testing.T) {
	table := func(s *sheet, x, values, y float64) []string {
		s.left(x, y, "Item", "Rope", "Nails", "Tar")
		s.right(values, y, "Qty", "12", "3", "7")
		return []string{"Item | Qty", "Rope | 12", "Nails | 3", "Tar | 7"}
	}
	t.Run("across both", func(t *testing.T) {
		var s sheet
		s.reads(t, slices.Concat(s.paragraph(72, 100, 220, true, harbour), s.paragraph(310, 100, 220, true, railway), table(&s, 72, 400, 190),
			s.paragraph(72, 260, 220, true, railway), s.paragraph(310, 260, 220, true, harbour))...)
	})
	t.Run("inside one", func(t *testing.T) {
		var s sheet
		s.reads(t, slices.Concat(s.paragraph(72, 100, 220, true, harbour), table(&s, 72, 250, 184),
			s.paragraph(310, 100, 220, true, railway+" "+harbour+" "+market))...)
	})
	t.Run("beside prose", func(t *testing.T) {
		var s sheet
		s.reads(t, slices.Concat(s.paragraph(72, 100, 220, false, harbour+" "+market), table(&s, 320, 450, 112))...)
	})
}

func TestAListIsNotATable(t *testing.T) {
	var s sheet
	s.left(72, 100, "•", "•", "1.", "(b)")
	s.left(95, 100, "Rope", "Nails", "Order them", "Pay")
	s.reads(t, "• Rope", "• Nails", "1. Order them", "(b) Pay")
}

func TestRaisedAndLoweredText(t *testing.T) {
	for _, c := range []struct {
		before, small, after string
		rise                 float64
		want                 string
	}{
		{"125", "3", "", 4, "125^3"},
		{"10", "-3", "", 4, "10^-3"},
		{"Sales", "(1)", "", 3, "Sales^(1)"},
		{"12%", "2", ",", 4, "12%^2,"},
		{"5", "2", "7", 4, "5^2 7"},
		{"1", "st", "", 4, "1st"},
		{"Acme", "®", "", 4, "Acme®"},
		{"", "3", "125", 4, "^3 125"},
		{"", "3", "See", 4, "3 See"},
		{"H", "2", "O", -2, "H2O"},
		{"101", "2", "", -2, "101_2"},
	} {
		t.Run(c.want, func(t *testing.T) {
			var s sheet
			s.left(100, 88, "Above it")
			s.left(100, 100, c.before, "Below it")
			s.small(100+widthOf(c.before), 100-c.rise, c.small)
			s.left(100+widthOf(c.before)+0.6*widthOf(c.small), 100, c.after)
			s.reads(t, "Above it", c.want, "Below it")
		})
	}
}

func TestHyphensAtLineEnds(t *testing.T) {
	for lines, want := range map[string]string{
		"a long-/term plan":               "a long-term plan",
		"an inter-/national plan":         "an international plan",
		"the manage-/ment":                "the management",
		"a third-/party claim":            "a third-party claim",
		"net-/zero by then":               "net-zero by then",
		"photosyn-/thetic cells":          "photosynthetic cells",
		"die Bundes-/regierung":           "die Bundesregierung",
		"non-/EU firms":                   "non-EU firms",
		"a 10-/year bond":                 "a 10-year bond",
		"see pages numbered 10-/12 of it": "see pages numbered 10-12 of it",
		"short-/and long-term":            "short- and long-term",
		"we co-operate, they co-/operate": "we co-operate, they co-operate",
		"a sandbarge, or sand-/barge":     "a sandbarge, or sandbarge",
		"900-/800-":                       "900-/800-",
		"it was late -/very late":         "it was late -/very late",
	} {
		var s sheet
		s.left(72, 100, strings.Split(lines, "/")...)
		assert.Equal(t, want, strings.Join(new(Document).Lines(s.Page), "/"))
	}
}

func TestOverprintedWordsAreReadOnce(t *testing.T) {
	var s sheet
	for _, offset := range []float64{0, 0.4, 0.8} {
		s.left(72+offset, 100+offset/2, "Total 11 all")
	}
	s.reads(t, "Total 11 all")
}

func TestADropCapStartsItsWord(t *testing.T) {
	var s sheet
	s.Words = []Word{{Text: "T", X: 72, Y: 124, Width: 24, Size: 40}}
	s.left(99, 100, "he harbour opened", "early in the spring,", "when the ice had")
	s.reads(t, "The harbour opened", "early in the spring,", "when the ice had")
}

func TestWordsFromOCRNeverJoin(t *testing.T) {
	words := []Word{{Text: "12", Width: 40, Size: 42}, {Text: "37", X: 42, Width: 40, Size: 42}}
	assert.Equal(t, []string{"12 37"}, new(Document).Lines(Page{Words: words}))
}

func TestAbsurdPositionsLoseNoOtherText(t *testing.T) {
	words := []Word{
		{Text: "a", X: math.NaN()}, {Text: "b", Y: 1e300, Size: 1e300}, {Text: "c", Y: -50, Width: -5, Size: -1},
		{Text: "Sound", X: 72, Y: 100, Width: 30, Size: 10},
	}
	assert.Contains(t, new(Document).Lines(Page{Words: words}), "Sound")
	assert.Empty(t, new(Document).Lines(Page{}))
}
