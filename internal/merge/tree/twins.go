package tree

import (
	"cmp"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
)

// run is some new units that stand together, after the unit of the base that is their anchor.
type run struct {
	anchor content.ID
	units  []*content.Unit
}

// findTwins pairs the new units of the two sides that are one thing, in a container and in all that is in it.
func (m *merger) findTwins(id content.ID) {
	v := m.versionsOf(id)
	if v.theirs == v.mine || v.theirs != nil && v.theirs.Kind == content.Code && !m.Undo {
		return
	}
	if v.theirs != nil && v.mine != nil {
		m.twinByKey(id)
		m.twinByMembers(id)
		m.twinWholeRuns(id)
		m.twinByContent(id)
		m.twinGroups(id)
	}
	for _, child := range m.theirs.children(id) {
		m.findTwins(child.ID)
	}
}

// newRuns returns what only one side has in a container.
func (m *merger) newRuns(side *version, id content.ID) (runs []run) {
	anchor, open := content.ID(0), false
	for _, child := range side.children(id) {
		childID := side.id(child)
		switch {
		case m.base.has(childID) || m.other(side).has(childID):
			// A unit that the other side removed is no place that both sides know.
			if m.other(side).has(childID) {
				anchor, open = childID, false
			}
		case open:
			runs[len(runs)-1].units = append(runs[len(runs)-1].units, child)
		default:
			runs, open = append(runs, run{anchor, []*content.Unit{child}}), true
		}
	}
	return runs
}

func (m *merger) newUnits(side *version, id content.ID) (units []*content.Unit) {
	for _, found := range m.newRuns(side, id) {
		units = append(units, found.units...)
	}
	return units
}

// runsAtOnePlace visits each pair of runs that have the same anchor.
func (m *merger) runsAtOnePlace(id content.ID, visit func(theirs, mine []*content.Unit)) {
	byAnchor := map[content.ID][]*content.Unit{}
	for _, found := range m.newRuns(m.theirs, id) {
		byAnchor[found.anchor] = found.units
	}
	for _, found := range m.newRuns(m.mine, id) {
		if theirs := byAnchor[found.anchor]; theirs != nil {
			visit(theirs, found.units)
		}
	}
}

func (m *merger) twin(theirs, mine *content.Unit) {
	m.mine.twins[mine.ID] = theirs.ID
	m.mine.nodes[theirs.ID] = m.mine.nodes[mine.ID]
	delete(m.mine.nodes, mine.ID)
}

func (m *merger) twinByKey(id content.ID) {
	byKey := map[string]*content.Unit{}
	for _, unit := range m.newUnits(m.theirs, id) {
		if unit.Unique || unit.Kind == content.Heading {
			byKey[unit.Key] = unit
		}
	}
	for _, unit := range m.newUnits(m.mine, id) {
		if theirs := byKey[unit.Key]; theirs != nil && (unit.Unique || unit.Kind == content.Heading) {
			m.twin(theirs, unit)
		}
	}
}

// twinByMembers is for two new paragraphs or lists that hold the same old unit, as when both sides split one alike.
func (m *merger) twinByMembers(id content.ID) {
	for _, unit := range m.newUnits(m.mine, id) {
		if !unit.Kind.Anonymous() {
			continue
		}
		for _, child := range unit.Children {
			theirs := m.theirs.nodes[child.ID].parent
			if theirs != nil && theirs.Kind == unit.Kind && !m.base.has(theirs.ID) && !m.mine.has(theirs.ID) && m.theirs.parent(theirs.ID) == id {
				m.twin(theirs, unit)
				break
			}
		}
	}
}

// twinWholeRuns is for one insertion that holds all of the other.
func (m *merger) twinWholeRuns(id content.ID) {
	m.runsAtOnePlace(id, func(theirs, mine []*content.Unit) {
		if m.Undo && !m.isPutBackByHand(id, theirs[0], mine[0]) {
			return
		}
		if theirs[0].Kind == content.Record && !m.MayOverlap && (len(theirs[0].Replaces) == 0 || len(mine[0].Replaces) == 0) {
			return
		}
		if within := subsequence(mine, theirs); within != nil {
			for i, unit := range mine {
				m.twin(within[i], unit)
			}
		} else if within := subsequence(theirs, mine); within != nil {
			for i, unit := range theirs {
				m.twin(unit, within[i])
			}
		}
	})
}

// subsequence returns the units of long that say what those of short say, in order, or nil if some are missing.
func subsequence(short, long []*content.Unit) (found []*content.Unit) {
	for _, unit := range long {
		if len(found) < len(short) && unit.Sum == short[len(found)].Sum && unit.Kind == short[len(found)].Kind {
			found = append(found, unit)
		}
	}
	if len(found) < len(short) {
		return nil
	}
	return found
}

// twinByContent is for the same item, row or element in two insertions that otherwise differ.
func (m *merger) twinByContent(id content.ID) {
	bySum := map[uint64][]*content.Unit{}
	for _, unit := range m.newUnits(m.theirs, id) {
		bySum[unit.Sum] = append(bySum[unit.Sum], unit)
	}
	var known map[string]bool
	for _, unit := range m.newUnits(m.mine, id) {
		same := bySum[unit.Sum]
		if len(same) == 0 || unit.Sum == 0 || m.Undo && !isWriting(unit) || m.followsOwnElement(same[0], unit) {
			continue
		}
		if known == nil {
			known = itemNames(m.base.children(id))
		}
		if m.standsAlone(unit) || unit.Kind == content.Item && len(known) > 0 && !known[nameOfItem(unit)] {
			m.twin(same[0], unit)
			bySum[unit.Sum] = same[1:]
		}
	}
}

// itemNames returns the names of a list's items, or none if a name is there twice, as in a list of entries that have the same parts.
func itemNames(items []*content.Unit) map[string]bool {
	names := map[string]bool{}
	for _, item := range items {
		if item.Kind != content.Item || names[nameOfItem(item)] {
			return map[string]bool{}
		}
		names[nameOfItem(item)] = true
	}
	return names
}

func nameOfItem(item *content.Unit) string {
	if len(item.Children) == 0 {
		return ""
	}
	return cmp.Or(labelOfItem(item), item.Children[0].Value)
}

// standsAlone reports whether a unit is a whole entry, and not a part that many entries may have.
func (m *merger) standsAlone(unit *content.Unit) bool {
	switch unit.Kind {
	case content.Record, content.Line, content.Comment:
		return false
	case content.Row, content.Map, content.Array, content.NotebookCell, content.Table:
		return true
	case content.Scalar:
		// Options and figures take their meaning from their neighbours.
		return strings.IndexAny(strings.TrimLeft(unit.Text, `"'`), "-0123456789") != 0 || strings.HasPrefix(unit.Text, "- ") && !strings.HasPrefix(unit.Text, "- -")
	case content.Sentence, content.Paragraph:
		return isProse(unit) && !m.isInBase(unit)
	default:
		return !m.isInBase(unit) && (unit.Kind != content.Item || len(unit.Children) != 1 || unit.Children[0].Key == "" || isProse(unit.Children[0]))
	}
}

// isProse is true for text that two people are unlikely to write alike by chance.
func isProse(unit *content.Unit) bool {
	const enough = 40
	return len(unit.Text) >= enough
}

// isInBase reports whether the base already has a unit's first line, as it has the lines that its entries share.
func (m *merger) isInBase(unit *content.Unit) bool {
	if m.baseLines == nil {
		m.baseLines = map[string]bool{}
		for line := range strings.Lines(m.BaseText) {
			m.baseLines[strings.TrimSpace(line)] = true
		}
	}
	first, _, _ := strings.Cut(unit.Text, "\n")
	return m.baseLines[strings.TrimSpace(first)]
}

// twinGroups is for two new containers that are one place for different things, such as the heading of a day.
func (m *merger) twinGroups(id content.ID) {
	byTitle := map[string]*content.Unit{}
	for _, unit := range m.newUnits(m.theirs, id) {
		if title := titleOf(unit); title != "" {
			byTitle[title] = unit
		}
	}
	for _, unit := range m.newUnits(m.mine, id) {
		title := titleOf(unit)
		if theirs := byTitle[title]; theirs != nil && !m.isEntryTitle(id, unit) && isOnePlace(theirs, unit) {
			m.twin(theirs, unit)
			delete(byTitle, title)
		}
	}
	m.runsAtOnePlace(id, func(theirs, mine []*content.Unit) {
		if m.isOneGroup(theirs[0], mine[0]) && (theirs[0].Kind != content.List || isLastBlock(theirs) && isLastBlock(mine)) {
			m.twin(theirs[0], mine[0])
		}
	})
}

// isEntryTitle reports whether the base has a new unit's title too, as it has that of every entry of a log.
func (m *merger) isEntryTitle(parent content.ID, unit *content.Unit) bool {
	if !m.isInBase(unit) {
		return false
	}
	title := titleOf(unit)
	// The root may stand for a section that starts above the trees.
	return parent == m.base.root.ID || slices.ContainsFunc(m.base.children(parent), func(sibling *content.Unit) bool { return titleOf(sibling) == title })
}

// isOnePlace reports whether what stands under two equal titles reads well under one.
func isOnePlace(theirs, mine *content.Unit) bool {
	isText := func(unit *content.Unit) bool { return unit.Kind == content.Paragraph }
	onlyCollects := !slices.ContainsFunc(theirs.Children, isText) && !slices.ContainsFunc(mine.Children, isText)
	isDay := strings.Count(theirs.Key, "-") == 2 && strings.Trim(theirs.Key, "0123456789-") == ""
	return theirs.Level == 1 || (onlyCollects || isDay) && !labelsClash(theirs, mine)
}

func isLastBlock(units []*content.Unit) bool {
	return len(units) == 1 || units[1].Kind == content.Section
}

// titleOf returns what a section, or an item with a list under it, is called.
func titleOf(unit *content.Unit) string {
	switch {
	case unit.Kind == content.Section:
		return strings.Repeat("#", unit.Level) + unit.Key
	case unit.Kind == content.Item && len(unit.Children) == 2 && unit.Children[1].Kind == content.List:
		return "-" + unit.Children[0].Value
	}
	return ""
}

func (m *merger) isOneGroup(theirs, mine *content.Unit) bool {
	if theirs.Kind != mine.Kind {
		return false
	}
	switch theirs.Kind {
	case content.List:
		return true
	case content.Table:
		return slices.Equal(theirs.Columns, mine.Columns)
	case content.Paragraph:
		holdsOther := subsequence(theirs.Children, mine.Children) != nil || subsequence(mine.Children, theirs.Children) != nil
		return holdsOther && !m.Undo || !m.theirs.followsBlankLine(theirs.ID) && !m.mine.followsBlankLine(mine.ID)
	case content.Map, content.Array, content.Tuple:
		return m.theirs.nodes[theirs.ID].parent.Kind == content.Document
	default:
		return false
	}
}

func (v *version) followsBlankLine(id content.ID) bool {
	at := v.nodes[id]
	return at.position > 0 && strings.Count(at.parent.Gaps[at.position-1], "\n") > 1
}

// labelsClash reports whether two entries both have a line such as "status: ok", and so are two entries.
func labelsClash(theirs, mine *content.Unit) (clash bool) {
	values := map[string]string{}
	theirs.Walk(func(unit *content.Unit, _ int) bool {
		if unit.Kind == content.Sentence && unit.Key != "" {
			values[unit.Key] = unit.Value
		}
		return true
	})
	mine.Walk(func(unit *content.Unit, _ int) bool {
		value, found := values[unit.Key]
		clash = clash || found && unit.Kind == content.Sentence && value != unit.Value
		return !clash
	})
	return clash
}
