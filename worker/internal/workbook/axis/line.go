package axis

import (
	"cmp"
	"slices"
)

// line is a Line made ready for comparing.
type line struct {
	// tokens are sorted.
	tokens []Token
	// name is the first token that is a value.
	name Token
	// values counts the tokens that are not formulas.
	values  int
	hasText bool
	sum     uint64
}

func prepare(lines []Line) []line {
	prepared := make([]line, len(lines))
	for i, tokens := range lines {
		l := &prepared[i]
		for _, token := range tokens {
			l.sum, l.hasText = l.sum+token.Hash, l.hasText || token.Kind == Text
			if token.Kind != Shape {
				l.name, l.values = cmp.Or(l.name, token), l.values+1
			}
		}
		l.tokens = tokens
		slices.SortFunc(tokens, func(a, b Token) int { return cmp.Compare(a.Hash, b.Hash) })
	}
	return prepared
}

// common counts the values and the formulas that two lines both have.
func common(a, b line) (values, formulas int) {
	if a.sum == b.sum {
		return a.values, len(a.tokens) - a.values
	}
	for i, j := 0, 0; i < len(a.tokens) && j < len(b.tokens); {
		switch x, y := a.tokens[i], b.tokens[j]; {
		case x.Hash < y.Hash:
			i++
		case x.Hash > y.Hash:
			j++
		case x.Kind == Shape:
			formulas, i, j = formulas+1, i+1, j+1
		default:
			values, i, j = values+1, i+1, j+1
		}
	}
	return values, formulas
}

func shared(a, b line) int {
	values, _ := common(a, b)
	return values
}

// differences is about how many cells must be edited to turn one line into the other.
func differences(a, b line) int {
	values, formulas := common(a, b)
	return max(len(a.tokens), len(b.tokens)) - values - formulas
}

// similarity is the share of the shorter line's values that the other has too. Formulas count only where there are no values.
func similarity(a, b line) float64 {
	values, formulas := common(a, b)
	switch {
	case a.sum == b.sum:
		return 1
	case a.values > 0 && b.values > 0:
		return float64(values) / float64(min(a.values, b.values))
	}
	return float64(formulas) / float64(max(len(a.tokens), len(b.tokens)))
}

// Similarity is the share of their tokens that two sets have in common. Two empty sets are equal.
func Similarity(a, b Line) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	lines := prepare([]Line{a, b})
	values, formulas := common(lines[0], lines[1])
	return float64(values+formulas) / float64(max(len(a), len(b)))
}
