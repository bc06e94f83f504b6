package delta

import (
	"cmp"
	"slices"

	"bothy.example/bothy/worker/internal/workbook/axis"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// pairSheets goes by names, and by content where a name has gone or now stands over another sheet's cells.
func pairSheets(before, after *book.Book) (pairs []*Sheet) {
	earlier := map[*book.Sheet]*book.Sheet{}
	for _, sheet := range after.Sheets {
		earlier[sheet] = before.Sheet(sheet.Name)
	}
	bags := map[*book.Sheet]axis.Line{}
	similarity := func(a, b *book.Sheet) float64 {
		for _, sheet := range []*book.Sheet{a, b} {
			if bags[sheet] == nil {
				bags[sheet] = slices.Concat(columnsOf(sheet, nil)...)
			}
		}
		return axis.Similarity(bags[a], bags[b])
	}
	if !slices.EqualFunc(before.Sheets, after.Sheets, func(a, b *book.Sheet) bool { return a.Name == b.Name }) {
		pairRenamed(before, after, earlier, similarity)
	}
	paired := map[*book.Sheet]bool{}
	for _, sheet := range after.Sheets {
		pairs, paired[earlier[sheet]] = append(pairs, &Sheet{Before: earlier[sheet], After: sheet}), true
	}
	for _, pair := range pairs {
		pair.Doubtful = pair.Before != nil && isDoubtful(pair, pairs, similarity)
	}
	for _, sheet := range before.Sheets {
		if !paired[sheet] {
			pairs = append(pairs, &Sheet{Before: sheet})
		}
	}
	return pairs
}

// isDoubtful reports whether a sheet may have become another than its pair says: sheets from one template are much alike.
func isDoubtful(pair *Sheet, all []*Sheet, similarity func(a, b *book.Sheet) float64) bool {
	const alike, nearlyEqual = 0.5, 0.8
	isRenamed := formula.SheetKey(pair.Before.Name) != formula.SheetKey(pair.After.Name)
	for _, added := range all {
		if added.Before != nil {
			continue
		}
		rival := similarity(pair.Before, added.After)
		if isRenamed && rival >= alike || rival >= nearlyEqual && similarity(pair.Before, pair.After) < nearlyEqual {
			return true
		}
	}
	return isRenamed && similarity(pair.Before, pair.After) < nearlyEqual
}

func pairRenamed(before, after *book.Book, earlier map[*book.Sheet]*book.Sheet, similarity func(a, b *book.Sheet) float64) {
	type candidate struct {
		before, after *book.Sheet
		score         float64
		distance      int
	}
	isFree := func(old, now *book.Sheet) bool { return old == nil || now == nil || similarity(old, now) < 0.3 }
	var candidates []candidate
	for j, now := range after.Sheets {
		if !isFree(earlier[now], now) {
			continue
		}
		for i, old := range before.Sheets {
			namesake := after.Sheet(old.Name)
			if old == earlier[now] || old.HasGrid() != now.HasGrid() || !isFree(old, namesake) {
				continue
			}
			// It takes more to overrule a name than to stand in for one.
			if score := similarity(old, now); score >= 0.9 && len(old.Rows) > 0 || score >= 0.5 && namesake == nil && earlier[now] == nil {
				candidates = append(candidates, candidate{old, now, score, max(i-j, j-i)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), a.distance-b.distance) })
	settled := map[*book.Sheet]bool{}
	for _, c := range candidates {
		if settled[c.before] || settled[c.after] {
			continue
		}
		if namesake := after.Sheet(c.before.Name); earlier[namesake] == c.before {
			earlier[namesake] = nil
		}
		earlier[c.after], settled[c.before], settled[c.after] = c.before, true, true
	}
}
