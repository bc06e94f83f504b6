package tree

import "bothy.example/bothy/internal/content"

// mayKeepBoth reports whether two insertions at one place can both stay.
func (m *merger) mayKeepBoth(parent content.ID, theirs, mine []insertion) bool {
	container := m.versionsOf(parent).any()
	if container.Kind.Unordered() || container.Kind.IsArray() {
		return true
	}
	if !m.KeepBoth {
		return false
	}
	first, second := m.theirs.unit(theirs[0].id), m.mine.unit(mine[0].id)
	return len(theirs) > 1 || len(mine) > 1 || !m.areOneField(parent, first, second)
}

// areOneField reports whether two lines give one label two values, among lines whose labels all differ.
func (m *merger) areOneField(parent content.ID, theirs, mine *content.Unit) bool {
	if theirs.Kind != content.Sentence || !theirs.OwnLine || theirs.Key == "" || theirs.Key != mine.Key {
		return false
	}
	labels := map[string]bool{theirs.Key: true}
	for _, sibling := range m.base.children(parent) {
		if sibling.Key == "" || labels[sibling.Key] {
			return false
		}
		labels[sibling.Key] = true
	}
	return len(labels) > 1
}
