package numbering

import (
	"fmt"
	"strconv"
	"strings"
)

// Style is how a level's counter is written. Its value is the name that a docx file gives it.
type Style string

// The styles that readers refer to.
const (
	Decimal       Style = "decimal"
	PaddedDecimal Style = "decimalZero"
	Bullet        Style = "bullet"
	None          Style = "none"
)

// Unknown is the doubt about a document that has a style for which Known is false.
const Unknown = "some list numbers are written as 1, 2, 3, but the document shows them in another style"

// Symbol reads the "1", "a", "A", "i" or "I" by which HTML and OpenDocument name a style.
func Symbol(symbol string) Style {
	return map[string]Style{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}[symbol]
}

// Known reports whether counters are written as the document shows them.
func (s Style) Known() bool {
	return s == "" || s == Decimal || s == "decimalHalfWidth" || s == "hex" || s.format(1) != "1"
}

func (s Style) format(n int) string {
	switch s {
	case Bullet, None:
		return ""
	case PaddedDecimal:
		return fmt.Sprintf("%02d", n)
	case "001, 002, 003, ...", "0001, 0002, 0003, ...", "00001, 00002, 00003, ...":
		return fmt.Sprintf("%0*d", strings.Index(string(s), ","), n)
	case "hex":
		return fmt.Sprintf("%X", n)
	case "numberInDash":
		return fmt.Sprintf("- %d -", n)
	}
	if n < 1 && (n < 0 || s != "ordinal") || n > 3999 {
		return strconv.Itoa(n)
	}
	switch s {
	case "upperRoman":
		return roman(n)
	case "lowerRoman":
		return strings.ToLower(roman(n))
	case "ordinal":
		word := ordinalWords(n)
		return strconv.Itoa(n) + word[len(word)-2:]
	case "cardinalText":
		return capitalized(words(n))
	case "ordinalText":
		return capitalized(ordinalWords(n))
	case "chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting", "taiwaneseCountingThousand":
		return counting(n)
	}
	return s.inScript(n)
}

// inScript writes the styles that are only a set of characters.
func (s Style) inScript(n int) string {
	if letters := []rune(s.alphabet()); len(letters) > 0 {
		return strings.Repeat(string(letters[(n-1)%len(letters)]), (n-1)/len(letters)+1)
	}
	if signs := []rune(s.signs()); n <= len(signs) {
		return string(signs[n-1])
	}
	if digits := []rune(s.digits()); len(digits) > 0 {
		return strings.Map(func(digit rune) rune { return digits[digit-'0'] }, strconv.Itoa(n))
	}
	return strconv.Itoa(n)
}

// alphabet returns letters that are doubled once they run out, as in y, z, aa, bb.
func (s Style) alphabet() string {
	return map[Style]string{
		"lowerLetter": "abcdefghijklmnopqrstuvwxyz", "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "chicago": "*†‡§",
		"α, β, γ, ...": "αβγδεζηθικλμνξοπρστυφχψω", "Α, Β, Γ, ...": "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
		"russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя", "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
	}[s]
}

// signs returns one character for each of the first numbers.
func (s Style) signs() string {
	const circled = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
	return map[Style]string{
		"decimalEnclosedCircle": circled, "decimalEnclosedCircleChinese": circled,
		"decimalEnclosedFullstop": "⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛", "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
		"ideographTraditional": "甲乙丙丁戊己庚辛壬癸", "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
		"aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
		"irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン",
		"ganada":         "가나다라마바사아자차카타파하", "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ", "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
	}[s]
}

func (s Style) digits() string {
	return map[Style]string{
		"decimalFullWidth": "０１２３４５６７８９", "decimalFullWidth2": "０１２３４５６７８９", "ideographDigital": "〇一二三四五六七八九",
		"thaiNumbers": "๐๑๒๓๔๕๖๗๘๙", "hindiNumbers": "०१२३४५६७८९",
	}[s]
}

func roman(n int) string {
	var text strings.Builder
	numerals := []string{"M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"}
	for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		text.WriteString(strings.Repeat(numerals[i], n/value))
		n %= value
	}
	return text.String()
}

// counting writes Chinese and Japanese numerals, which differ from 100 on.
func counting(n int) string {
	if n >= 100 {
		return Style("ideographDigital").inScript(n)
	}
	digits := []string{"", "一", "二", "三", "四", "五", "六", "七", "八", "九"}
	if n < 10 {
		return digits[n]
	}
	return strings.TrimPrefix(digits[n/10], "一") + "十" + digits[n%10]
}

func words(n int) string {
	switch {
	case n >= 1000:
		return strings.TrimSpace(words(n/1000) + " thousand " + words(n%1000))
	case n >= 100:
		return strings.TrimSpace(words(n/100) + " hundred " + words(n%100))
	case n >= 20:
		return strings.TrimSuffix(strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")[n/10-2]+"-"+words(n%10), "-")
	}
	return strings.Split(" one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", " ")[n]
}

func ordinalWords(n int) string {
	cardinal := words(n)
	for ending, ordinal := range map[string]string{"one": "first", "two": "second", "three": "third", "ve": "fth", "eight": "eighth", "nine": "ninth", "y": "ieth"} {
		if stem, ok := strings.CutSuffix(cardinal, ending); ok {
			return stem + ordinal
		}
	}
	return cardinal + "th"
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
