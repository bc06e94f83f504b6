package tree

import (
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
)

// contestRenamedEntries is for a change to an entry that has no heading, and whose name the other side
// gave another number. "Order 18" may have replaced "Order 17", and the change was meant for the old order.
func (m *merger) contestRenamedEntries(changer, renamer *version) {
	for _, id := range m.ids {
		name, newName := m.base.unit(id), renamer.unit(id)
		if name == nil || newName == nil || name.Sum == newName.Sum || sumOf(changer.unit(id)) != name.Sum || !isName(name) || !namesAnother(name.Value, newName.Value) {
			continue
		}
		was, now, there := m.base.entryNamedBy(id), changer.entryNamedBy(id), renamer.entryNamedBy(id)
		isSame := func(a, b *content.Unit) bool { return a.Sum == b.Sum }
		if slices.EqualFunc(was, now, isSame) {
			continue
		}
		var ids []content.ID
		for _, unit := range slices.Concat(there, was) {
			ids = append(ids, unit.ID)
		}
		for _, unit := range now {
			ids = append(ids, changer.id(unit))
		}
		m.contest(ids...)
	}
}

// isName is true for a short line that is no sentence, and for a field that says what its entry is called.
func isName(unit *content.Unit) bool {
	const mostSpaces = 5
	isNaming := strings.EqualFold(unit.Key, "name") || strings.EqualFold(unit.Key, "title")
	if unit.Kind != content.Sentence {
		return unit.Kind == content.Scalar && isNaming
	}
	return unit.OwnLine && (unit.Key == "" || isNaming || namesAnID(unit.Key)) && strings.Count(unit.Value, " ") <= mostSpaces
}

// entryNamedBy returns the units of the entry that a name opens, or nil if it opens none.
func (v *version) entryNamedBy(name content.ID) []*content.Unit {
	at := v.nodes[name]
	holder := v.nodes[v.id(at.parent)]
	switch {
	case holder.parent == nil:
		return nil
	case at.unit.Kind == content.Scalar:
		if holder.parent.Kind.IsArray() {
			return []*content.Unit{holder.unit}
		}
		return nil
	case at.position > 0 || holder.unit.Kind != content.Paragraph && holder.unit.Kind != content.Item:
		return nil
	case len(holder.unit.Children) > 1:
		// Lines that are all alike are a list, and the first is no name for the others.
		if next := holder.unit.Children[1]; resembles(at.unit, next) || next.OwnLine && !isField(next) && strings.ContainsAny(next.Value, "0123456789") {
			return nil
		}
		return []*content.Unit{holder.unit}
	}
	rest := holder.parent.Children[holder.position:]
	size := 1
	for size < min(len(rest), entryLines) && continuesEntry(holder.unit, rest[size]) {
		size++
	}
	return rest[:size]
}

// continuesEntry reports whether a block belongs to a name that stands alone in an item or a paragraph above it.
func continuesEntry(name, block *content.Unit) bool {
	if name.Kind == content.Item {
		return labelOfItem(block) != "" && labelOfItem(block) != labelOfItem(name)
	}
	opensAnother := block.Kind == content.Paragraph && block.Children[0].OwnLine && resembles(name.Children[0], block.Children[0])
	return !opensAnother && block.Kind != content.Section && block.Kind != content.Sentence
}
