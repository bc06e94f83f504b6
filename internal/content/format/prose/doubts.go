package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/textcode"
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
		longest = len("appr")
		// Any short name could be an abbreviation, but far more of them end a sentence, as in "It is in Oslo."
		titles = " Acad Adm Amb Assoc Asst Atty Ave Brig Bros Calif Capt Colo Conn Dept Det Dir Dist Div Fed Fla Gov Hon Hosp Inst Ing Insp " +
			"Intl Maj Messrs Mich Minn Natl Okla Penn Pres Rep Sec Sen Soc Supt Tenn Univ Wis "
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
	if listed(titles, word) || textcode.IsASCII(word) && word != strings.ToUpper(word) && !strings.ContainsAny(strings.ToLower(word), "aeiouy") {
		return true
	}
	return !isName && utf8.RuneCountInString(word) <= longest && strings.IndexAny(next, "0123456789$€£") == 0
}
