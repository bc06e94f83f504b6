package entries

import (
	"math/rand/v2"
	"slices"
)

// Fork returns a copy that another writer can change.
func (m *Model) Fork(random *rand.Rand) *Model {
	fork := &Model{Random: random, Style: m.Style, InEffect: m.InEffect, Reordered: map[Change]bool{}, Order: slices.Clone(m.Order)}
	for _, entry := range m.all {
		copied := &Entry{created: entry.created, deleted: slices.Clip(entry.deleted)}
		for i, writes := range entry.fields {
			copied.fields[i] = slices.Clip(writes)
		}
		if at := slices.Index(fork.Order, entry); at >= 0 {
			fork.Order[at] = copied
		}
		fork.all = append(fork.all, copied)
	}
	return fork
}

// Merge is what two forks of a model have done between them.
type Merge struct {
	style Style
	want  [][3]string
	// Collides means that both changed one entry, or that both reordered the entries. The merge may then be refused.
	Collides bool
	// Alike means that both wrote an equal entry, which may be one entry or two.
	Alike bool
}

// Merge works out the entries that a merge of two forks must have.
func (m *Model) Merge(theirs, mine *Model) Merge {
	merged := Merge{style: m.Style, Collides: len(theirs.Reordered) > 0 && len(mine.Reordered) > 0}
	var written [2][][3]string
	for i, entry := range m.all {
		values, exists, changes := m.Values(entry), m.exists(entry), 0
		for n, side := range []*Model{theirs, mine} {
			if now := side.Values(side.all[i]); !side.exists(side.all[i]) {
				exists, changes = false, changes+1
			} else if now != m.Values(entry) {
				values, changes, written[n] = now, changes+1, append(written[n], now)
			}
		}
		merged.Collides = merged.Collides || changes > 1
		if exists {
			merged.want = append(merged.want, values)
		}
	}
	for n, side := range []*Model{theirs, mine} {
		added := side.valuesOf(slices.DeleteFunc(slices.Clone(side.all[len(m.all):]), func(entry *Entry) bool { return !side.exists(entry) }))
		merged.want, written[n] = append(merged.want, added...), append(written[n], added...)
	}
	merged.Alike = slices.ContainsFunc(written[0], func(values [3]string) bool { return slices.Contains(written[1], values) })
	return merged
}

// Accepts reports whether a text has just the right entries, in any order.
func (m Merge) Accepts(text string) bool {
	found, ok := m.style.read(text)
	sorted := func(all [][3]string) [][3]string {
		return slices.SortedFunc(slices.Values(all), func(a, b [3]string) int { return slices.Compare(a[:], b[:]) })
	}
	return ok && slices.Equal(sorted(found), sorted(m.want))
}
