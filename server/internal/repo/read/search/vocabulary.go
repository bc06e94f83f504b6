package search

import "strings"

// isStopWord reports whether a plain word says nothing about a question's subject.
func isStopWord(plain string) bool {
	switch plain {
	case "a", "an", "the", "and", "or", "but", "if", "then", "than", "so", "not", "no", "as", "also",
		"of", "in", "on", "at", "to", "for", "from", "by", "with", "about", "into", "between", "during", "over", "per",
		"is", "are", "was", "were", "be", "been", "has", "have", "had", "do", "does", "did",
		"can", "could", "will", "would", "should", "may", "might",
		"i", "me", "my", "we", "us", "our", "you", "your", "it", "its", "they", "them", "their", "he", "she", "his", "her",
		"this", "that", "these", "those", "there", "any", "some", "such", "each",
		"what", "which", "who", "whom", "when", "where", "why", "how", "much", "many",
		"please", "tell", "give", "show", "shown", "find", "explain", "answer", "question", "according", "based", "using":
		return true
	// Other languages' words for asking are rare in texts, so they would pass for telling ones.
	case "welche", "welcher", "welches", "welchen", "welchem", "wann", "warum", "wieviel", "wer", "wo", "wie",
		"cual", "cuales", "cuanto", "cuantos", "cuantas", "cuando", "donde", "quien", "quienes", "que",
		"quel", "quelle", "quels", "quelles", "combien", "pourquoi", "quand", "qual", "quais", "quantos", "quem", "quale", "quanti",
		"какой", "какая", "какое", "какие", "каком", "каких", "сколько", "когда", "почему", "где", "кто", "что", "как",
		"什么", "什麼", "哪里", "哪些", "哪个", "哪一", "多少", "怎样", "怎么", "为什", "是什", "是谁", "在哪", "是哪", "有哪", "什", "么", "哪", "谁", "是", "的":
		return true
	}
	return false
}

// looksAhead reports whether a plain word asks about a year that had not ended when the document was written.
func looksAhead(plain string) bool {
	for _, stem := range []string{"expect", "forecast", "outlook", "guidance", "anticipat", "projected", "planned"} {
		if strings.HasPrefix(plain, stem) {
			return true
		}
	}
	return false
}

// synonyms are sets of phrases that office documents use for one thing.
func synonyms() [][]string {
	return [][]string{
		{"revenue", "sales", "turnover", "top line"},
		{"net profit", "net income", "net earnings", "bottom line"},
		{"operating profit", "operating income", "income from operations"},
		{"income statement", "statement of income", "statement of operations", "statement of earnings", "profit and loss", "p l"},
		{"balance sheet", "statement of financial position"},
		{"cash flow statement", "statement of cash flows"},
		{"capex", "capital expenditure", "capital spending", "purchases of property"},
		{"cogs", "cost of goods sold", "cost of sales", "cost of revenue"},
		{"working capital", "current assets", "current liabilities"},
		{"gross margin", "gross profit"},
		{"operating margin", "operating income"},
		{"operating cash flow", "cash from operations", "cash provided by operating activities"},
		{"ppe", "pp e", "fixed assets", "property plant and equipment"},
		{"d a", "depreciation and amortization"},
		{"r d", "research and development"},
		{"debt", "borrowings"},
		{"inventory", "stock on hand"},
		{"buyback", "repurchase"},
		{"employees", "staff", "headcount", "workforce"},
		{"salary", "compensation", "remuneration"},
		{"customer", "client"},
		{"supplier", "vendor"},
		{"lawsuit", "litigation", "legal proceedings"},
		{"contract", "agreement"},
		{"acquire", "acquisition"},
		{"ceo", "chief executive"},
		{"holiday", "vacation", "annual leave"},
	}
}

// kinds is a set of kinds of document.
type kinds uint8

const (
	annual kinds = 1 << iota
	quarterly
	announcement
	results
	presentation
	transcript
	minutes
)

// kindNamed returns the kinds of document that a name stands for. The name is one plain word, or two run together.
func kindNamed(name string) kinds {
	switch name {
	case "annualreport", "annualaccounts", "10k", "20f", "年报", "年報":
		return annual
	case "quarterlyreport", "interimreport", "10q", "季报", "季報":
		return quarterly
	case "currentreport", "8k", "6k", "announcement", "公告":
		return announcement
	case "earningsrelease", "earningsreport", "pressrelease", "resultsrelease":
		return results
	case "earningscall":
		return results | transcript
	case "presentation", "slides", "deck", "pptx", "ppt", "odp":
		return presentation
	case "transcript":
		return transcript
	case "minutes", "meetingnotes":
		return minutes
	}
	return 0
}

// kindHinted is like kindNamed, for words that name a kind in a file's name but are ordinary words in a sentence.
func kindHinted(plain string) kinds {
	switch plain {
	case "annual", "yearly":
		return annual
	case "quarterly", "interim":
		return quarterly
	case "earnings", "results":
		return results
	}
	return 0
}

func kindsIn(words []word) (named, hinted kinds) {
	for i, w := range words {
		named = named | kindNamed(w.plain)
		hinted = hinted | kindHinted(w.plain)
		if i > 0 {
			named |= kindNamed(words[i-1].plain + w.plain)
		}
	}
	return named, hinted
}
