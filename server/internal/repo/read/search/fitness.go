package search

import "slices"

const (
	yearWeight    = 3.0
	quarterWeight = 1.2
	dayWeight     = 1.5
	kindWeight    = 1.2
	// undated is the fit of a document whose year is unknown, which is better than that of a wrong year.
	undated = 0.45
	// ageCost is the penalty for each year of a document's age, up to maxAge years. It applies
	// if the question names no year, so that the latest document wins.
	ageCost = 0.2
	maxAge  = 4
)

// fitness says how well a document's period and kind suit the question, and returns its year if
// it has one. It trusts the path most, then the title, then the first page.
func (q *question) fitness(name, title, opening label) (score float64, year int) {
	var quarter int
	var kind kinds
	for _, l := range []label{opening, title, name} {
		if l.kinds != 0 {
			kind = l.kinds
		}
		if len(l.period.quarters) > 0 {
			quarter = l.period.quarters[0]
		} else if l.kinds&annual != 0 {
			quarter = 0
		}
	}
	switch {
	case len(name.period.years) > 0:
		year = slices.Max(name.period.years)
	case len(title.period.years) > 0:
		year = slices.Max(title.period.years)
	default:
		year = openingYear(opening.period.years)
	}
	score = q.yearFit(year) + quarterWeight*q.quarterFit(quarter, kind)
	score += dayWeight * max(q.dayFit(name.period.days), openingShare*q.dayFit(opening.period.days))
	if q.kinds&kind != 0 {
		score += kindWeight
	}
	return score, year
}

// openingYear is the first year on the page, passing over old ones such as a founding date.
func openingYear(years []int) int {
	for _, year := range years {
		if year > slices.Max(years)-20 {
			return year
		}
	}
	return 0
}

// yearFit favours the latest year asked about, since a report repeats the years before its own.
func (q *question) yearFit(year int) float64 {
	switch asked := q.period.years; {
	case len(asked) == 0:
		return 0
	case year == 0:
		return yearWeight * undated
	}
	switch distance := year - slices.Max(q.period.years); {
	case distance == 0:
		return yearWeight
	case distance == -1 && q.ahead:
		return yearWeight * 0.9
	case distance == 1 || slices.Contains(q.period.years, year):
		return yearWeight * 0.5
	case distance == 2 || distance == -1:
		return yearWeight * 0.25
	}
	return 0
}

func (q *question) quarterFit(quarter int, kind kinds) float64 {
	asked := q.period.quarters
	switch {
	case len(asked) > 0 && quarter == slices.Max(asked):
		return 1
	case slices.Contains(asked, quarter):
		return 0.7
	case len(asked) > 0 && quarter > 0:
		return -0.5
	case len(asked) > 0 && kind&(quarterly|results) != 0:
		return 0.4
	case len(asked) > 0 || q.kinds&^annual != 0 || len(q.period.days) > 0:
		return 0
	// The question is about no part of a year, so a document about the whole of one suits it best.
	case quarter == 4:
		return -0.5
	case quarter > 0 || kind&(quarterly|announcement) != 0:
		return -1
	}
	return 0
}

func (q *question) dayFit(days []monthDay) (best float64) {
	for _, asked := range q.period.days {
		for _, own := range days {
			switch {
			case own == asked:
				return 1
			case own.month == asked.month && own.day*asked.day == 0:
				best = max(best, 0.8)
			case own.month == asked.month:
				best = max(best, 0.3)
			}
		}
	}
	return best
}

// preferRecent lowers the scores of older documents if the question names no year.
func (q *question) preferRecent(documents []*document) {
	latest := 0
	for _, d := range documents {
		latest = max(latest, d.year)
	}
	for _, d := range documents {
		if d.year > 0 && len(q.period.years) == 0 {
			d.score -= ageCost * float64(min(maxAge, latest-d.year))
		}
	}
}
