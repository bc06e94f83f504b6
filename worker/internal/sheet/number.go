package sheet

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// precision is how many digits Excel keeps.
const precision = 15

// generalNumber keeps every digit, where Excel would drop some to fit the column.
func generalNumber(value float64) string {
	if value == math.Trunc(value) && math.Abs(value) < 1e15 {
		return strconv.FormatInt(int64(value), 10)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', precision-1, 64), 64)
	if size := math.Abs(rounded); size < 1e-9 || size >= 1e21 {
		return strconv.FormatFloat(rounded, 'E', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// decimal returns the digits of value times ten to the shift, rounded half up to the given
// places. It works in decimal, as Excel appears to, so that 1.005 rounds to 1.01.
func decimal(value float64, shift, places int) (whole, fraction string) {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(value, 'e', precision-1, 64), "e")
	exponent, _ := strconv.Atoi(power)
	digits := mantissa[:1] + mantissa[2:]
	switch keep := exponent + shift + 1 + places; {
	case keep < 0:
		digits = ""
	case keep >= precision:
		digits += strings.Repeat("0", keep-precision)
	default:
		kept, _ := strconv.ParseUint("0"+digits[:keep], 10, 64)
		if digits[keep] >= '5' {
			kept++
		}
		digits = strconv.FormatUint(kept, 10)
	}
	digits = strings.Repeat("0", max(places-len(digits), 0)) + digits
	return strings.TrimLeft(digits[:len(digits)-places], "0"), digits[len(digits)-places:]
}

// number displays a value that is not negative.
func (s *section) number(value float64) string {
	if at := s.index(exponent); at >= 0 {
		return scientific(s.tokens[:at], s.tokens[at], s.tokens[at+1:], value)
	}
	if at := s.index(slash); at > 0 && at+1 < len(s.tokens) && s.tokens[at-1].kind == digit && isDenominator(s.tokens[at+1]) {
		return fraction(s.tokens[:at], s.tokens[at+1:], value)
	}
	if !s.has(digit) {
		var shown strings.Builder
		for _, t := range s.tokens {
			if t.kind == general {
				t.text = generalNumber(value)
			}
			shown.WriteString(t.text)
		}
		return shown.String()
	}
	return fixed(s.tokens, value, 0)
}

func splitAtPoint(tokens []token) (whole, fraction []token) {
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.kind == point }); at >= 0 {
		return tokens[:at], tokens[at:]
	}
	return tokens, nil
}

func countDigits(tokens []token) (count int) {
	for _, t := range tokens {
		if t.kind == digit {
			count++
		}
	}
	return count
}

func fixed(tokens []token, value float64, shift int) string {
	grouped := false
	for i, t := range tokens {
		switch {
		case t.kind == percent:
			shift += 2
		case t.kind != comma || countDigits(tokens[:i]) == 0:
		case i+1 < len(tokens) && tokens[i+1].kind == digit:
			grouped = true
		default: // A comma after the digits divides the value by a thousand.
			shift -= 3
		}
	}
	before, after := splitAtPoint(tokens)
	whole, fraction := decimal(value, shift, countDigits(after))
	return fillWhole(before, whole, grouped) + fillFraction(after, fraction)
}

// fillWhole puts digits into placeholders from the right. The leftmost placeholder takes all that
// are left over.
func fillWhole(tokens []token, digits string, grouped bool) string {
	var shown []byte
	places := countDigits(tokens)
	written := 0
	write := func(c byte) {
		if grouped && written > 0 && written%3 == 0 {
			shown = append(shown, ',')
		}
		shown = append(shown, c)
		written++
	}
	if places == 0 {
		tokens = append(slices.Clip(tokens), token{digit, "#"})
		places = 1
	}
	for _, t := range slices.Backward(tokens) {
		switch t.kind {
		case comma:
		case digit:
			if written >= len(digits) && t.text == "0" {
				write('0')
			} else if written < len(digits) {
				write(digits[len(digits)-1-written])
			}
			places--
			for places == 0 && written < len(digits) {
				write(digits[len(digits)-1-written])
			}
		default:
			for i := len(t.text) - 1; i >= 0; i-- {
				shown = append(shown, t.text[i])
			}
		}
	}
	slices.Reverse(shown)
	return string(shown)
}

func fillFraction(tokens []token, digits string) string {
	var shown strings.Builder
	for _, t := range tokens {
		switch t.kind {
		case comma:
		case digit:
			if t.text == "0" || strings.Trim(digits, "0") != "" {
				shown.WriteByte(digits[0])
			}
			digits = digits[1:]
		default:
			shown.WriteString(t.text)
		}
	}
	return shown.String()
}

func scientific(mantissa []token, mark token, powerTokens []token, value float64) string {
	before, after := splitAtPoint(mantissa)
	step := max(countDigits(before), 1)
	power := 0
	if value > 0 {
		power = int(math.Floor(math.Floor(math.Log10(value))/float64(step))) * step
	}
	if whole, _ := decimal(value, -power, countDigits(after)); len(whole) > step {
		power += step
	}
	sign := strings.TrimSuffix(mark.text[1:], "-")
	if power < 0 {
		sign = "-"
	}
	return fixed(mantissa, value, -power) + mark.text[:1] + sign + fillWhole(powerTokens, strconv.Itoa(max(power, -power)), false)
}

func isDenominator(t token) bool {
	return t.kind == digit || len(t.text) == 1 && '1' <= t.text[0] && t.text[0] <= '9'
}

// fraction displays formats such as "# ?/?" and "?/8".
func fraction(before, after []token, value float64) string {
	for len(before) > 0 && before[len(before)-1].kind == digit {
		before = before[:len(before)-1]
	}
	pattern := ""
	for ; len(after) > 0 && isDenominator(after[0]); after = after[1:] {
		pattern += after[0].text
	}
	whole := 0.0
	if countDigits(before) > 0 {
		whole, value = math.Modf(value)
	}
	denominator, err := strconv.ParseFloat(pattern, 64)
	if err != nil || denominator == 0 {
		denominator = bestDenominator(value, math.Pow10(min(len(pattern), 4))-1)
	}
	numerator := math.Round(value * denominator)
	if countDigits(before) > 0 && numerator == denominator {
		whole = whole + 1
		numerator = 0
	}
	digits, _ := decimal(whole, 0, 0)
	part := generalNumber(numerator) + "/" + generalNumber(denominator)
	if numerator == 0 && countDigits(before) > 0 {
		part = ""
		if digits == "" {
			digits = "0"
		}
	}
	return fillWhole(before, digits, false) + part + fillWhole(after, "", false)
}

func bestDenominator(value, limit float64) float64 {
	best := 1.0
	smallest := math.Inf(1)
	for denominator := 1.0; denominator <= limit && smallest > 0; denominator++ {
		if miss := math.Abs(value - math.Round(value*denominator)/denominator); miss < smallest {
			best = denominator
			smallest = miss
		}
	}
	return best
}
