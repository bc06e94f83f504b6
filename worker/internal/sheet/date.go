package sheet

import (
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	msPerDay = 24 * 60 * 60 * 1000
	// lastDay is the end of the year 9999.
	lastDay = 2958466
)

// WithISO appends the ISO form to a displayed date, unless it is in that form already. "03/04/24"
// alone is ambiguous, and no search for a date would find it.
func WithISO(shown, iso string) string {
	if strings.Contains(shown, iso) {
		return shown
	}
	return shown + " (" + iso + ")"
}

// moment is a cell's value both as a time and as a duration.
type moment struct {
	time.Time
	ms int64
}

func newMoment(days float64, from1904 bool, unitMs float64) moment {
	ms := int64(math.Round(days*msPerDay/unitMs) * unitMs)
	dayZero := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		dayZero = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 60 { // Excel counts a 29 February 1900, which did not exist.
		dayZero = dayZero.AddDate(0, 0, 1)
	}
	return moment{time.UnixMilli(dayZero.UnixMilli() + ms).UTC(), ms}
}

func (s *section) date(days float64, from1904 bool) string {
	if days < 0 && days > -lastDay && s.has(elapsed) {
		return "-" + s.date(-days, from1904)
	}
	if days < 0 || days >= lastDay {
		return generalNumber(days)
	}
	at := newMoment(days, from1904, math.Pow10(3-min(countDigits(s.tokens), 3)))
	milliseconds := pad(at.ms%1000, 3)
	var shown strings.Builder
	hasDay := false
	for i, t := range s.tokens {
		switch t.kind {
		case datePart:
			hasDay = hasDay || t.text == "d" || t.text == "dd"
			shown.WriteString(s.datePart(i, at))
		case elapsed:
			shown.WriteString(pad(at.ms/map[byte]int64{'h': 3600_000, 'm': 60_000, 's': 1000}[t.text[0]], len(t.text)))
		case meridiem:
			morning, afternoon, _ := strings.Cut(t.text, "/")
			if at.Hour() < 12 {
				shown.WriteString(morning)
			} else {
				shown.WriteString(afternoon)
			}
		case digit:
			shown.WriteByte(milliseconds[0])
			milliseconds = milliseconds[1:] + "0"
		default:
			shown.WriteString(t.text)
		}
	}
	if hasDay {
		return WithISO(shown.String(), at.Format(time.DateOnly))
	}
	return shown.String()
}

func (s *section) datePart(i int, at moment) string {
	code := s.tokens[i].text
	width := min(len(code), 2)
	switch code[0] {
	case 'y':
		if len(code) <= 2 {
			return at.Format("06")
		}
		return at.Format("2006")
	case 'e':
		return at.Format("2006")
	case 'd', 'a':
		return at.Format([]string{"2", "02", "Mon", "Monday"}[min(len(code), 4)-1])
	case 'h':
		if s.has(meridiem) {
			return pad(int64(at.Hour()+11)%12+1, width)
		}
		return pad(int64(at.Hour()), width)
	case 's':
		return pad(int64(at.Second()), width)
	}
	switch {
	case len(code) <= 2 && (s.neighbour(i, -1) == 'h' || s.neighbour(i, 1) == 's'):
		return pad(int64(at.Minute()), width)
	case len(code) == 5:
		return at.Month().String()[:1]
	}
	return at.Format([]string{"1", "01", "Jan", "January"}[min(len(code), 4)-1])
}

// neighbour returns the letter of the nearest date part before or after token i. That decides
// whether "m" means minutes or months.
func (s *section) neighbour(i, step int) byte {
	for j := i + step; 0 <= j && j < len(s.tokens); j += step {
		if t := s.tokens[j]; t.kind == datePart || t.kind == elapsed {
			return t.text[0]
		}
	}
	return 0
}

func pad(number int64, width int) string {
	digits := strconv.FormatInt(number, 10)
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}
