package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"bothy.example/bothy/internal/content"
)

// MayBeOneSentence returns the runs of sentences in a paragraph or an item that may really be one.
// They stay apart in the tree, so that blame and undo are exact where the split is right.
func MayBeOneSentence(block *content.Unit) (runs [][]*content.Unit) {
	parts := block.Children
	// closed says of each part whether punctuation ends it, or ends the lines that follow it.
	closed := make([]bool, len(parts)+1)
	for i := len(parts) - 1; i >= 0; i-- {
		closed[i] = parts[i].Kind == content.Sentence && (!parts[i].OwnLine || closed[i+1] && !isRecord(parts[i+1].Value))
	}
	for first, next := 0, 1; next <= len(parts); next++ {
		if next < len(parts) && mayGoOn(block, parts[first].Value, next, closed[next]) {
			continue
		}
		if next-first > 1 {
			runs = append(runs, parts[first:next])
		}
		first = next
	}
	return runs
}

// mayGoOn reports whether a block's part may go on with the sentence before it, which starts with the opening.
func mayGoOn(block *content.Unit, opening string, part int, closed bool) bool {
	above, below := block.Children[part-1], block.Children[part]
	switch {
	case above.Kind != content.Sentence, below.Kind != content.Sentence, above.Value == "", below.Value == "":
		return false
	case isRecord(below.Value), isMarkup(above.Value), isMarkup(below.Value), listed(starters, firstWord(below.Value)):
		return false
	case !above.OwnLine:
		return mayBeInnerMark(above.Value, below.Value)
	case startsUpper(below.Value):
		return closed && !isRecord(above.Value) && !strings.HasSuffix(above.Value, "**") || endsMidSentence(strings.TrimRight(above.Value, `\ `))
	}
	isBroken := strings.HasSuffix(above.Value, `\`) || strings.HasPrefix(block.Gaps[part-1], "  ")
	isCode := strings.ContainsAny(above.Value, "={}") || strings.Contains(above.Value, "://")
	return closed || isBroken || !isCode && (startsUpper(opening) || block.Kind == content.Item)
}

// mayBeInnerMark reports whether the mark that ends a text may belong to a name or an abbreviation.
func mayBeInnerMark(text, next string) bool {
	const (
		longest  = len("Assoc")
		calendar = " March April May June July "
		titles   = " Adm Amb Assoc Asst Atty Brig Det Dir Ing Insp Maj Messrs Pres Rep Supt "
	)
	word, mark := lastWord(text[:len(text)-1]), text[len(text)-1]
	first, size := utf8.DecodeRuneInString(word)
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) || firstWord(next) == firstWord(text) {
		return false
	}
	isName := unicode.IsUpper(first) && startsLower(word[size:])
	if mark != '.' {
		return isName && (mark == '!' || mark == '?')
	}
	if listed(titles, word) || isASCII(word) && word != strings.ToUpper(word) && !strings.ContainsAny(strings.ToLower(word), "aeiouy") {
		return true
	}
	isShort := utf8.RuneCountInString(word) <= longest && !listed(calendar, word)
	return isShort && (isName && strings.Contains(text, " ") || strings.IndexAny(next, "0123456789$€£") == 0)
}
