package tree

import (
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
)

// followsOwnElement reports whether two equal elements may each belong to what their side added before them.
func (m *merger) followsOwnElement(theirs, mine *content.Unit) bool {
	followsOption := func(side *version, element *content.Unit) bool {
		before := m.newElementBefore(side, element)
		return before != nil && isOption(before)
	}
	return followsOption(m.theirs, theirs) || followsOption(m.mine, mine) || m.isLaterStep(m.theirs, theirs) && m.isLaterStep(m.mine, mine)
}

// contestSharedSteps makes one conflict of all that the sides added to an array, if both added the same later step.
func (m *merger) contestSharedSteps(theirs, mine []*content.Unit) {
	steps := map[uint64]bool{}
	for _, element := range theirs {
		steps[element.Sum] = steps[element.Sum] || m.isLaterStep(m.theirs, element)
	}
	if !slices.ContainsFunc(mine, func(element *content.Unit) bool { return steps[element.Sum] && m.isLaterStep(m.mine, element) }) {
		return
	}
	var ids []content.ID
	for _, element := range slices.Concat(theirs, mine) {
		ids = append(ids, element.ID)
	}
	m.contest(ids...)
}

// isLaterStep reports whether an element may depend on the one that only its side added before it,
// as "make" does on "cd docs". If both sides add it, nothing says whether that is once or twice.
func (m *merger) isLaterStep(side *version, element *content.Unit) bool {
	before := m.newElementBefore(side, element)
	if before == nil || isOption(before) || element.Key != "" {
		return false
	}
	// An entry that has an id, or much to say, is whole by itself.
	const wholeEntry = 120
	isWhole := len(element.Text) >= wholeEntry || slices.ContainsFunc(element.Children, func(member *content.Unit) bool { return namesAnID(member.Key) })
	return element.Kind == content.Map && !isWhole || element.Kind == content.Scalar && strings.Contains(before.Value, " ")
}

// newElementBefore returns the element of an array that stands before another, if no other version has it.
func (m *merger) newElementBefore(side *version, element *content.Unit) *content.Unit {
	at := side.nodes[side.id(element)]
	if at.position == 0 || !at.parent.Kind.IsArray() {
		return nil
	}
	before := at.parent.Children[at.position-1]
	if id := side.id(before); m.base.has(id) || m.other(side).has(id) || before.Kind == content.Comment {
		return nil
	}
	return before
}

// isOption is true for a command's option, such as --env.
func isOption(unit *content.Unit) bool {
	return unit.Kind == content.Scalar && strings.HasPrefix(unit.Value, `"-`)
}
