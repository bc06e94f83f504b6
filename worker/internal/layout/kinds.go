package layout

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func startsLower(text string) bool {
	return unicode.IsLower(firstRune(strings.TrimPrefix(text, "("))) && !isMarker(text)
}

// IsUnspaced reports whether r is of a script that puts no spaces between words.
func IsUnspaced(r rune) bool {
	return 0x2e80 <= r && r <= 0x9fff || 0xf900 <= r && r <= 0xfaff || 0xff00 <= r && r <= 0xff9f || 0x20000 <= r && r <= 0x3ffff
}

// isCaseless reports whether r is a letter of a script that has no capitals.
func isCaseless(r rune) bool { return unicode.Is(unicode.Lo, r) }

// isFigure reports whether text is a number, a date or a code, or a sign that stands for none.
func isFigure(text string) bool {
	digits, letters := 0, 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return digits > 0 && digits >= letters || letters == 0 && strings.ContainsAny(text, "-–—−") || strings.EqualFold(text, "n/a")
}

func isCurrencySign(text string) bool {
	sign, size := utf8.DecodeLastRuneInString(text)
	prefix := text[:len(text)-size]
	return unicode.Is(unicode.Sc, sign) && len(prefix) <= 2 && strings.TrimFunc(prefix, unicode.IsUpper) == ""
}

func isBullet(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && strings.ContainsRune("•◦▪▫■●○‣⁃·∙➢➤►▶❖◆♦", r)
}

var (
	enumerator    = regexp.MustCompile(`^(?:[(\[]?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)\]]|[-–*†‡o])$`)
	sectionNumber = regexp.MustCompile(`^[A-Z\d]\d?(?:\.\d{1,2})*\.?$`)
	year          = regexp.MustCompile(`(?:^|[^\d.,])(?:19|20)\d\d(?:$|[^\d.,])`)
)

// isMarker reports whether text can open an item of a list.
func isMarker(text string) bool {
	mayEnumerate := len(text) <= 7 && (strings.ContainsRune(".)]", lastRune(text)) || utf8.RuneCountInString(text) == 1)
	return isBullet(text) || mayEnumerate && enumerator.MatchString(text)
}

// endsOpen reports whether text stops where no label or sentence can end.
func endsOpen(text string) bool {
	switch text[strings.LastIndexByte(text, ' ')+1:] {
	case "a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with", "&":
		return true
	}
	return strings.HasSuffix(text, ",") || endsInHyphen(text) || strings.Count(text, "(") > strings.Count(text, ")")
}

func hasYear(text string) bool {
	return (strings.Contains(text, "19") || strings.Contains(text, "20")) && year.MatchString(text)
}
