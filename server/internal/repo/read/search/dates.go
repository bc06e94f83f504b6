package search

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// period is the dates that a question, a name or an opening page mentions.
type period struct {
	years []int
	// quarters holds 1 to 4. A half-year counts as the quarter that ends it.
	quarters []int
	days     []monthDay
}

// monthDay is a day of the year, or a whole month if day is 0.
type monthDay struct{ month, day int }

// periodOf reads the dates among words, and marks the words that they are made of.
func periodOf(words []word) period {
	r := dateReader{words: words}
	for i := range words {
		if !words[i].dated {
			_ = r.quarter(i) || r.numericDate(i) || r.year(i) || r.namedMonth(i)
		}
	}
	return r.period
}

// dateReader's methods each try one way of writing a date, at the word with index i.
type dateReader struct {
	period
	words []word
}

func (r *dateReader) at(i int) word {
	if i < 0 || i >= len(r.words) {
		return word{}
	}
	return r.words[i]
}

func (r *dateReader) is(i int, choices ...string) bool {
	return slices.Contains(choices, r.at(i).plain)
}

// number returns the value of word i, or -1 if that is not a number or has the wrong count of digits.
func (r *dateReader) number(i, minDigits, maxDigits int) int {
	if w := r.at(i); w.class == digit && len(w.plain) >= minDigits && len(w.plain) <= maxDigits {
		if n, err := strconv.Atoi(w.plain); err == nil {
			return n
		}
	}
	return -1
}

func (r *dateReader) mark(first, last int) bool {
	for i := first; i <= last; i++ {
		r.words[i].dated = true
	}
	return true
}

func (r *dateReader) addDay(month, day int) bool {
	valid := month >= 1 && month <= 12 && day >= 0 && day <= 31
	if valid {
		r.days = append(r.days, monthDay{month, day})
	}
	return valid
}

// joined reports whether the word follows the one before as the parts of a numeric date do.
func (r *dateReader) joined(i int) bool {
	gap := r.at(i).gap
	return len(gap) == 1 && strings.Contains("-/._", gap) || gap == "–"
}

func isYear(n int) bool { return n >= 1900 && n < 2100 }

func fullYear(twoDigits int) int {
	if twoDigits >= 70 {
		return 1900 + twoDigits
	}
	return 2000 + twoDigits
}

// quarter reads Q2, 2Q, Q22023, 2Q23, H1, "second quarter", "2nd quarter", 第二季度, 第2四半期 and 2분기.
func (r *dateReader) quarter(i int) bool {
	n, unit, last := r.ordinal(i), i+1, i+1
	switch both := r.number(i+1, 5, 5); {
	case r.is(i, "q") && isYear(both%10000) && both/10000 <= 4:
		r.years = append(r.years, both%10000)
		n = both / 10000
		unit = i
	case r.is(i, "q", "h", "quarter"):
		n = r.number(i+1, 1, 1)
		unit = i
	case r.is(i+1, "st", "nd", "rd", "th", "fiscal"):
		unit = i + 2
		last = i + 2
	}
	switch name := r.at(unit).plain; {
	case n < 1 || n > 4:
		return false
	case r.is(unit, "h", "half") && n <= 2:
		n *= 2
	case !r.is(unit, "q", "quarter", "qtr", "季度", "四半") && name != string(appendPlain(nil, []byte("분기"))):
		return false
	}
	r.quarters = append(r.quarters, n)
	if year := r.number(last+1, 2, 2); year >= 0 && r.is(unit, "q", "h") {
		r.years = append(r.years, fullYear(year))
		last++
	}
	return r.mark(i, last)
}

func (r *dateReader) ordinal(i int) int {
	for _, names := range [][]string{{"first", "second", "third", "fourth"}, {"一季", "二季", "三季", "四季"}} {
		if n := slices.Index(names, r.at(i).plain); n >= 0 {
			return n + 1
		}
	}
	return r.number(i, 1, 1)
}

// numericDate reads 20220701, 2022-07-01, 7月1日, and 1/7/2022 in both of its meanings.
func (r *dateReader) numericDate(i int) bool {
	if n := r.number(i, 8, 8); isYear(n/10000) && r.addDay(n/100%100, n%100) {
		r.years = append(r.years, n/10000)
		return r.mark(i, i)
	}
	first, second := r.number(i, 1, 4), r.number(i+1, 1, 2)
	if strings.HasPrefix(r.at(i+1).raw, "月") || strings.HasPrefix(r.at(i+1).raw, "월") {
		return r.addDay(first, max(0, r.number(i+2, 1, 2))) && r.mark(i, i)
	}
	if !r.joined(i+1) || !r.joined(i+2) {
		return false
	}
	year := r.number(i+2, 4, 4)
	if isYear(first) && r.addDay(second, r.number(i+2, 1, 2)) {
		year = first
	} else if !isYear(year) {
		return false
	} else if monthFirst, dayFirst := r.addDay(first, second), r.addDay(second, first); !monthFirst && !dayFirst {
		return false
	}
	r.years = append(r.years, year)
	return r.mark(i, i+2)
}

// year reads 2022, FY22, "fiscal 22", '22, 2021/22 and 2022-07.
func (r *dateReader) year(i int) bool {
	year, first, last := r.number(i, 4, 4), i, i
	if r.is(i-1, "fy", "cy", "fye", "fiscal") {
		first--
	}
	gap := r.at(i).gap
	if short := r.number(i, 2, 2); short >= 0 && (first < i || strings.HasSuffix(gap, "'") || strings.HasSuffix(gap, "’")) {
		year = fullYear(short)
	}
	if !isYear(year) {
		return false
	}
	r.years = append(r.years, year)
	if next := r.number(i+1, 2, 2); next >= 0 && r.joined(i+1) && !r.is(i+2, "k", "q", "f") {
		if next == (year+1)%100 {
			r.years = append(r.years, year+1)
			last++
		} else if r.addDay(next, 0) {
			last++
		}
	}
	return r.mark(first, last)
}

// namedMonth reads "July 1", "1st of July" and "Jul 2022".
func (r *dateReader) namedMonth(i int) bool {
	name, month := r.at(i).plain, 0
	for m := time.January; m <= time.December && len(name) >= 3; m++ {
		if full := m.String(); (len(name) == 3 || len(name) == len(full) || name == "sept") && strings.EqualFold(name, full[:min(len(name), len(full))]) {
			month = int(m)
		}
	}
	if month == 0 {
		return false
	}
	before := i - 1
	for r.is(before, "of", "st", "nd", "rd", "th") {
		before--
	}
	switch {
	case r.number(before, 1, 2) > 0 && !r.at(before).dated:
		return r.addDay(month, r.number(before, 1, 2)) && r.mark(before, i)
	case r.number(i+1, 1, 2) > 0:
		return r.addDay(month, r.number(i+1, 1, 2)) && r.mark(i, i+1)
	}
	// Alone, "may" and "mar" are more often other words.
	return (len(name) > 3 || r.at(i+1).class == digit) && r.addDay(month, 0) && r.mark(i, i)
}
