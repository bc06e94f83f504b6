// Package entries is a model of a shared file for tests. It knows which entry is which and who
// wrote each value, so it can say what an undo or a merge must give without comparing any text.
package entries

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Change names what one writer did. Change zero wrote the first entries.
type Change int

type write struct {
	by    Change
	value string
}

// Entry has three fields: a title, a status and an author.
type Entry struct {
	created Change
	deleted []Change
	fields  [3][]write
}

// Model is a list of entries, many of them alike.
type Model struct {
	Random *rand.Rand
	Style  Style
	// Order is the entries that the file shows.
	Order []*Entry
	// InEffect reports whether a change has not been undone.
	InEffect func(Change) bool
	// Reordered holds the changes that moved entries.
	Reordered map[Change]bool

	all []*Entry
}

// New returns a model with a few entries.
func New(random *rand.Rand, style Style) *Model {
	m := &Model{Random: random, Style: style, InEffect: func(Change) bool { return true }, Reordered: map[Change]bool{}}
	for range 3 + random.IntN(5) {
		m.Insert(0)
	}
	return m
}

func (m *Model) pick(choices ...string) string { return choices[m.Random.IntN(len(choices))] }

// Insert adds an entry at either end or anywhere. Its values come from few, so that most have equals.
func (m *Model) Insert(by Change) {
	title := m.pick("Deploy", "Deploy", "Backup", "Review")
	if m.Style.Numbered {
		title = fmt.Sprint(title, " ", 100*(1+int(by))+len(m.all))
	}
	entry := &Entry{created: by}
	for i, value := range []string{title, m.pick("ok", "ok", "failed", "late"), m.pick("ann", "bob", "cy", "dee", "eve", "flo", "gus", "hal")} {
		entry.fields[i] = []write{{by, value}}
	}
	at := []int{0, len(m.Order), m.Random.IntN(len(m.Order) + 1)}[m.Random.IntN(3)]
	m.Order, m.all = slices.Insert(m.Order, at, entry), append(m.all, entry)
}

// Act makes one random change, and says what it was.
func (m *Model) Act(by Change) string {
	at := m.Random.IntN(max(len(m.Order), 1))
	switch roll := m.Random.IntN(20); {
	case roll < 11 || len(m.Order) < 3:
		m.Insert(by)
		return "insert"
	case roll < 14:
		entry := m.Order[at]
		status := []string{"ok", "failed", "late", "done"}
		status = slices.DeleteFunc(status, func(value string) bool { return value == m.Values(entry)[1] })
		entry.fields[1] = append(entry.fields[1], write{by, m.pick(status...)})
		return "edit"
	case roll < 17:
		m.Order[at].deleted = append(m.Order[at].deleted, by)
		m.Order = slices.Delete(m.Order, at, at+1)
		return "delete"
	case roll < 19:
		moved := m.Order[at]
		m.Order = slices.Delete(m.Order, at, at+1)
		m.Order, m.Reordered[by] = slices.Insert(m.Order, m.Random.IntN(len(m.Order)+1), moved), true
		return "move"
	}
	field := m.Random.IntN(3)
	slices.SortStableFunc(m.Order, func(a, b *Entry) int { return cmp.Compare(m.Values(a)[field], m.Values(b)[field]) })
	m.Reordered[by] = true
	return "sort"
}

// Values returns the newest value in effect of each field.
func (m *Model) Values(entry *Entry) (values [3]string) {
	for i, writes := range entry.fields {
		for j, each := range writes {
			if j == 0 || m.InEffect(each.by) {
				values[i] = each.value
			}
		}
	}
	return values
}

// Text is the file.
func (m *Model) Text() string { return m.Style.render(m.valuesOf(m.Order)) }

func (m *Model) valuesOf(entries []*Entry) (all [][3]string) {
	for _, entry := range entries {
		all = append(all, m.Values(entry))
	}
	return all
}

func (m *Model) exists(entry *Entry) bool {
	return m.InEffect(entry.created) && !slices.ContainsFunc(entry.deleted, m.InEffect)
}

// Collides reports whether someone else has edited or deleted what some changes wrote. Their undo may then be refused.
func (m *Model) Collides(changes []Change) bool {
	isOther := func(by Change) bool { return m.InEffect(by) && !slices.Contains(changes, by) }
	for _, entry := range m.all {
		touched := false
		for _, each := range entry.fields[1] {
			if touched && isOther(each.by) {
				return true
			}
			touched = touched || slices.Contains(changes, each.by)
		}
	}
	return false
}

// WasPutBack reports whether an entry that should come back has an equal that was written after it went.
// Someone may have put it back by hand, so it is also right to have it once.
func (m *Model) WasPutBack(undone []Change) bool {
	return slices.ContainsFunc(m.all, func(entry *Entry) bool {
		return m.exists(entry) && !slices.Contains(m.Order, entry) && slices.ContainsFunc(m.Order, func(other *Entry) bool {
			return other.created > undone[0] && m.Values(other) == m.Values(entry)
		})
	})
}

// Adopt reports whether a text is a right result, now that InEffect has changed, and takes its order.
// An entry that comes back may stand anywhere, and so may all if a move was undone.
func (m *Model) Adopt(text string, anyOrder bool) bool {
	var kept, free []*Entry
	for _, entry := range m.Order {
		if m.exists(entry) && !anyOrder {
			kept = append(kept, entry)
		}
	}
	for _, entry := range m.all {
		if m.exists(entry) && !slices.Contains(kept, entry) {
			free = append(free, entry)
		}
	}
	found, ok := m.Style.read(text)
	var order []*Entry
	for _, values := range found {
		has := func(entry *Entry) bool { return m.Values(entry) == values }
		if len(kept) > 0 && has(kept[0]) {
			order, kept = append(order, kept[0]), kept[1:]
		} else if at := slices.IndexFunc(free, has); at >= 0 {
			order, free = append(order, free[at]), slices.Delete(free, at, at+1)
		} else {
			return false
		}
	}
	m.Order = order
	return ok && len(kept)+len(free) == 0
}

// Expected shows the entries that must be there, for a failure's message.
func (m *Model) Expected() [][3]string {
	return m.valuesOf(slices.DeleteFunc(slices.Clone(m.all), func(entry *Entry) bool { return !m.exists(entry) }))
}

// HasTwins reports whether two entries are exactly alike.
func (m *Model) HasTwins() bool {
	seen := map[[3]string]bool{}
	return slices.ContainsFunc(m.Order, func(entry *Entry) bool {
		repeated := seen[m.Values(entry)]
		seen[m.Values(entry)] = true
		return repeated
	})
}
