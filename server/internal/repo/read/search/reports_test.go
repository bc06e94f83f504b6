package search

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// company is invented. Its last aliases are the least like its name.
type company struct {
	name, ticker string
	aliases      []string
}

func companies() []company {
	return []company{
		{"Blue River Mills", "BRML", []string{"BlueRiver Mills", "BRM"}},
		{"Blue Harbor Airlines", "BHA", []string{"Blue Harbor", "BHA"}},
		{"Harlow & Finch", "HFN", []string{"Harlow and Finch", "H&F", "HnF"}},
		{"NovaTek", "NVTK", []string{"Novatek Corporation", "Nova Tek", "NVTK"}},
		{"General Orchard", "GORC", []string{"General Orchard Inc.", "GenOr"}},
		{"General Cable Works", "GCW", []string{"General Cable", "GCW"}},
		{"K.L. Marston", "KLM", []string{"KL Marston", "Marston", "KLMarston"}},
		{"4Sight", "FRST", []string{"4Sight Co.", "4sight"}},
		{"O'Dowd's", "ODWD", []string{"O’Dowd", "ODowds"}},
		{"Société Lumière", "SLUM", []string{"Societe Lumiere", "Lumière"}},
		{"Prime Value", "PVAL", []string{"Prime Value Stores", "PrimeValue"}},
		{"Bank of Tarn", "BOT", []string{"the Bank of Tarn", "BoT", "Tarn"}},
		{"Ostrava Zinc", "OZN", []string{"Ostrava", "OZN"}},
		{"Quill", "QLL", []string{"Quill Holdings", "QUILL"}},
	}
}

// topic is a row of a table that every report has once, and that its prose mentions often.
type topic struct {
	heading, row string
	asked        []string
}

func topics() []topic {
	return []topic{
		{"Consolidated Statements of Operations", "Net sales", []string{"net sales", "total revenue in the income statement"}},
		{"Consolidated Statements of Operations", "Earnings per share", []string{"earnings per share", "EPS"}},
		{"Consolidated Balance Sheets", "Inventories", []string{"inventory", "inventory on the balance sheet"}},
		{"Consolidated Balance Sheets", "Accounts payable", []string{"accounts payable", "payables"}},
		{"Consolidated Statements of Cash Flows", "Purchases of property and equipment", []string{"spending on property and equipment", "capital expenditure"}},
		{"Consolidated Statements of Cash Flows", "Dividends paid", []string{"dividend payment", "cash paid as dividends"}},
		{"Our People", "Full-time employees", []string{"number of employees", "headcount"}},
		{"Leases", "Operating lease liabilities", []string{"operating lease liability", "liability for leases"}},
		{"Income Taxes", "Effective tax rate", []string{"effective tax rate", "rate of tax"}},
		{"Environment", "Water withdrawn", []string{"water use", "volume of water withdrawn"}},
	}
}

type report struct {
	company       company
	year, quarter int
	path          string
	// pages gives the page of each heading.
	pages map[string]int
}

// asked is a question with the page that answers it.
type asked struct {
	text, path string
	page       int
}

type generator struct{ *rand.Rand }

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// generateReports makes long, similar reports that mention each other and the years around their own, and questions about them.
func generateReports(seed uint64, annualPages, questions int) (*memoryCorpus, []asked) {
	g := generator{rand.New(rand.NewPCG(seed, seed))}
	texts := map[string]string{}
	var reports []report
	for _, c := range companies() {
		style, first := g.IntN(6), 2016+g.IntN(4)
		for year := first; year < first+4; year++ {
			for _, quarter := range []int{0, 1, 2, 3} {
				if quarter > 0 && g.IntN(9) > 0 {
					continue
				}
				r := report{company: c, year: year, quarter: quarter, pages: map[string]int{}}
				r.path = g.path(r, style)
				texts[r.path] = g.text(r, annualPages/(1+2*min(1, quarter)))
				reports = append(reports, r)
			}
		}
	}
	all := make([]asked, questions)
	for i := range all {
		all[i] = g.question(oneOf(g, reports...))
	}
	return corpusOf(texts), all
}

func (g generator) path(r report, style int) string {
	words := strings.Fields(strings.NewReplacer("&", "", ".", "", "'", "").Replace(r.company.name))
	kind, quarter := "annual report", ""
	if r.quarter > 0 {
		kind = "interim"
		quarter = fmt.Sprint("Q", r.quarter)
	}
	return []string{
		fmt.Sprintf("%s_%d%s_report.pdf", strings.Join(words, ""), r.year, quarter),
		fmt.Sprintf("filings/%s-%s%d.pdf", strings.ToUpper(strings.Join(words, "")), quarter, r.year),
		fmt.Sprintf("%s/%d/%s %s.pdf", r.company.name, r.year, kind, quarter),
		fmt.Sprintf("%s-fy%d%s.pdf", strings.ToLower(strings.Join(words, "-")), r.year%100, quarter),
		fmt.Sprintf("%s %s %d.pdf", r.company.ticker, quarter, r.year),
		fmt.Sprintf("inbox/download-%d.pdf", 100000+g.IntN(900000)),
	}[style]
}

func (g generator) text(r report, count int) string {
	pages := make([]string, count)
	for i := range pages {
		pages[i] = g.prose(r, 12+g.IntN(14))
	}
	period := "Annual Report\nFor the year ended December 31"
	if r.quarter > 0 {
		period = "Interim Report\nFor the " + []string{"first", "second", "third"}[r.quarter-1] + " quarter"
	}
	pages[0] = fmt.Sprintf("Filed under the Companies Act of 1948\n%s\n%s, %d\nTrading symbol: %s\n%s", r.company.name, period, r.year, r.company.ticker, g.prose(r, 4))
	pages[1] = "Contents\n"
	free := g.Perm(count - 2)
	for i, t := range topics() {
		if r.pages[t.heading] == 0 {
			r.pages[t.heading] = free[i] + 3
			pages[1] += fmt.Sprintln(t.heading, free[i]+3)
			pages[free[i]+2] = fmt.Sprintf("%s%s\n%d %d %d\n", g.prose(r, g.IntN(8)), t.heading, r.year, r.year-1, r.year-2)
		}
		page := &pages[r.pages[t.heading]-1]
		for row := range 12 {
			label := oneOf(g, "Other", "Total", "Net", "Deferred") + " " + g.word()
			if row == 7 {
				label = t.row
			}
			*page += fmt.Sprintf("%s %d,%03d %d %d\n", label, g.IntN(90), g.IntN(1000), g.IntN(900), g.IntN(900))
		}
	}
	return paged(pages...)
}

// word draws from a long-tailed vocabulary whose common words are also found in names and questions.
func (g generator) word() string {
	if g.IntN(3) > 0 {
		return oneOf(g, "the", "of", "and", "in", "our", "to", "net", "total", "cash", "value", "general", "rate", "cost", "year", "operating",
			"market", "report", "quarter", "bank", "prime", "works", "annual", "share", "income", "number", "use", "capital", "fiscal")
	}
	var word string
	for n := 1 + g.IntN(1+g.IntN(1+g.IntN(8000))); n > 0; n /= 12 {
		word += []string{"ba", "cor", "di", "fen", "gu", "lo", "mer", "ni", "pra", "sto", "tul", "ve"}[n%12]
	}
	return word
}

func (g generator) prose(r report, lines int) string {
	var text strings.Builder
	for range lines {
		for range 18 {
			text.WriteString(g.word() + " ")
		}
		switch t := oneOf(g, topics()...); g.IntN(30) {
		case 0:
			fmt.Fprintf(&text, "We compete with %s, as in %d.", oneOf(g, companies()...).name, r.year-g.IntN(3))
		case 1, 2:
			fmt.Fprintf(&text, "%s expects more in fiscal %d.", r.company.name, r.year+1)
		case 3, 4, 5, 6:
			fmt.Fprintf(&text, "%s changed between %d and %d.", t.row, r.year-1, r.year)
		case 7:
			fmt.Fprintf(&text, "See the %s.", t.heading)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func (g generator) question(r report) asked {
	name, t := r.company.name, oneOf(g, topics()...)
	if g.IntN(2) == 0 {
		name = oneOf(g, r.company.aliases...)
	}
	when := oneOf(g, fmt.Sprint(r.year), fmt.Sprint("FY", r.year), fmt.Sprint("FY", r.year%100), fmt.Sprint("fiscal ", r.year),
		fmt.Sprintf("FY%d compared with FY%d", r.year, r.year-1))
	if r.quarter > 0 {
		when = oneOf(g, fmt.Sprintf("Q%d %d", r.quarter, r.year), fmt.Sprintf("%dQ%d", r.quarter, r.year%100), fmt.Sprintf("Q%d of FY%d", r.quarter, r.year),
			fmt.Sprintf("the %s quarter of %d", []string{"first", "second", "third"}[r.quarter-1], r.year))
	}
	text := fmt.Sprintf(oneOf(g,
		"What was %[1]s's %[2]s in %[3]s?",
		"%[1]s %[2]s %[3]s",
		"For %[3]s, give the %[2]s of %[1]s. Round the value to the nearest million.",
		"I am writing a general market report for a bank. How did %[2]s look at %[1]s in %[3]s?",
	), name, oneOf(g, t.asked...), when)
	if g.IntN(6) == 0 {
		text = strings.ToLower(text)
	}
	return asked{text, r.path, r.pages[t.heading]}
}
