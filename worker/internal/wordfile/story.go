package wordfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/merge/tree"
	"bothy.example/bothy/internal/office"
)

type mergedStory struct {
	story *block
	found findings
}

// storyMerge is the merge of a story or a cell under one reading.
type storyMerge struct {
	*merger
	outlines three[*outline]
	settled  tree.Settled
	// inResult has the Sum of each merged unit, plus one, since that of an empty cell is zero.
	inResult map[content.ID]uint64
	// twins gives mine's own ID for a unit that both sides added.
	twins map[content.ID]content.ID
	// deferred has the cells that both sides changed, which are merged as stories of their own.
	deferred map[content.ID]bool
	asked    map[string]int
	result   mergedStory
}

// story merges a story or a cell. It returns the host's own block if that need not change.
func (m *merger) story(v three[*block]) *block {
	if v.donor.print() == v.base.print() && (!m.hostIsMine || v.host.says() == v.base.says()) {
		return v.host
	}
	known, done := m.stories[v]
	if !done {
		outer := m.found
		forward := m.read(v, content.Forward)
		if known = forward.result; len(known.found.places) == 0 && (forward.outlines.host.ambiguous || forward.outlines.donor.ambiguous) {
			known = forward.checkedAgainst(m.read(v, content.Backward).result)
		}
		m.found, m.stories[v] = outer, known
	}
	m.found.add(known.found)
	return known.story
}

func (m *merger) read(v three[*block], reading content.Reading) *storyMerge {
	m.found = findings{}
	s := &storyMerge{merger: m, twins: map[content.ID]content.ID{}, deferred: map[content.ID]bool{}, asked: map[string]int{}}
	base := outlineOf(v.base, nil, baseVersion, reading)
	theirStory, myStory := sidesOf(m, v.host, v.donor)
	theirs, mine := outlineOf(theirStory, base, theirVersion, reading), outlineOf(myStory, base, myVersion, reading)
	s.outlines.base = base
	s.outlines.host, s.outlines.donor = sidesOf(m, theirs, mine)
	protect(base, theirs, mine, theirVersion)
	protect(base, mine, theirs, myVersion)

	s.settled = tree.Settle(base.root, theirs.root, mine.root, tree.Rules{KeepBoth: true, MayOverlap: true, BaseText: base.root.Text}, s.takesMine)
	for own, shared := range s.settled.Twins {
		s.twins[shared] = own
	}
	s.inResult = map[content.ID]uint64{}
	s.settled.Root.Walk(func(unit *content.Unit, _ int) bool {
		s.inResult[unit.ID] = unit.Sum + 1
		return true
	})
	story := v.host
	if children := s.settleStrays(s.blocks(s.settled.Root)); !slices.Equal(children, v.host.children) {
		story = v.host.changed()
		story.children = children
	}
	m.found.add(findings{keptBoth: s.settled.KeptBoth, carried: s.carried(theirs, mine)})
	s.result = mergedStory{story, m.found}
	return s
}

// protect marks what a side has changed in ways that its text does not show, so that the other side cannot simply remove it.
func protect(base, keeper, other *outline, version int64) {
	replaced := other.replaced()
	// In a table with merged cells, a cell is known only by its place in its row.
	reshaped := map[*block]bool{}
	for _, table := range keeper.story.children {
		if old := base.items[keeper.ids[table]].block; table.kind == tableBlock && old != nil && (!isRegular(table) || !isRegular(old)) {
			for _, row := range table.children {
				was := base.items[keeper.ids[row]].block
				reshaped[row] = was != nil && len(was.children) != len(row.children)
			}
		}
	}
	keeper.markRewritten(version, func(kept item) bool {
		old := base.items[kept.unit.ID]
		switch {
		case old.unit == nil:
			return false
		case other.items[kept.unit.ID].unit != nil:
			return reshaped[kept.block]
		case kept.sentence == nil && kept.unit.Kind != content.Row && kept.unit.Kind != content.Cell:
			return false
		}
		pieces, had := kept.pieces(), anchorsIn(old.pieces())
		return slices.ContainsFunc(pieces, piece.isEdited) ||
			slices.ContainsFunc(anchorsIn(pieces), func(key string) bool { return !slices.Contains(had, key) }) ||
			replaced[kept.unit.ID] && (reformatted(old.pieces(), pieces) || shows(old.block.format, kept.block.format))
	})
}

// replaced has the earlier units in whose places a version has put others.
func (o *outline) replaced() map[content.ID]bool {
	replaced := map[content.ID]bool{}
	// Many units share one long list, which is read only once.
	seen := map[*content.ID]bool{}
	for _, each := range o.items {
		if ids := each.unit.Replaces; len(ids) > 0 && !seen[&ids[0]] {
			seen[&ids[0]] = true
			for _, id := range ids {
				replaced[id] = true
			}
		}
	}
	return replaced
}

func (s *storyMerge) items(id content.ID) three[item] {
	theirs, mine := sidesOf(s.merger, s.outlines.host, s.outlines.donor)
	v := three[item]{base: s.outlines.base.items[id]}
	v.host, v.donor = sidesOf(s.merger, theirs.items[id], mine.items[cmp.Or(s.twins[id], id)])
	return v
}

func (s *storyMerge) takesMine(place tree.Place) bool {
	if len(place.Units) == 0 {
		place.Units = []content.ID{s.outlines.base.root.ID}
	}
	first := s.items(place.Units[0])
	if len(place.Units) == 1 && first.base.unit != nil && first.base.unit.Kind == content.Cell && first.host.unit != nil && first.donor.unit != nil {
		s.deferred[place.Units[0]] = true
		return false
	}
	var parts three[[]string]
	for _, id := range place.Units {
		v := each3(s.items(id), item.described)
		parts = three[[]string]{append(parts.base, v.base), append(parts.host, v.host), append(parts.donor, v.donor)}
	}
	texts := each3(parts, func(all []string) string { return joined("\n", all...) })
	at := s.positionOf(each3(first, func(i item) *block { return i.block }))
	return s.takesDonor(office.BothEdited, at.line, s.distinct(at.String(), texts), differingLines(texts)) != s.hostIsMine
}

// distinct tells apart two conflicts in one paragraph that have the same texts.
func (s *storyMerge) distinct(within string, texts three[string]) string {
	key := hashed(within, texts.base, texts.host, texts.donor)
	if s.asked[key]++; s.asked[key] > 1 {
		return fmt.Sprintf("%s (%d)", within, s.asked[key])
	}
	return within
}

func (i item) described() string {
	switch {
	case i.unit == nil:
		return ""
	case i.sentence != nil:
		return cmp.Or(annotated(shown(i.sentence.words), i.sentence.words), "[empty paragraph]")
	}
	return annotated(i.block.shown(), i.block.allPieces())
}

// differingLines leaves out the lines that three long texts all start and end with.
func differingLines(texts three[string]) three[string] {
	const short = 10
	v := each3(texts, func(text string) []string { return strings.Split(text, "\n") })
	shortest := min(len(v.base), len(v.host), len(v.donor))
	if shortest <= short {
		return texts
	}
	agree := func(at func([]string) string) bool { return at(v.base) == at(v.host) && at(v.base) == at(v.donor) }
	start, end := 0, 0
	for start < shortest && agree(func(lines []string) string { return lines[start] }) {
		start++
	}
	for start+end < shortest && agree(func(lines []string) string { return lines[len(lines)-1-end] }) {
		end++
	}
	return each3(v, func(lines []string) string { return strings.Join(lines[start:len(lines)-end], "\n") })
}

// carried names mine's changes to sentences and rows that theirs lacked and the result has.
func (s *storyMerge) carried(theirs, mine *outline) (names []string) {
	base := s.outlines.base
	sumIn := func(o *outline, id content.ID) uint64 {
		if unit := o.items[id].unit; unit != nil {
			return unit.Sum + 1
		}
		return 0
	}
	story := hashed(base.story.String(), fmt.Sprint(base.story.print()))
	for _, o := range []*outline{base, mine} {
		for id, each := range o.items {
			wanted := sumIn(mine, id)
			if each.unit.Kind.IsLeaf() && wanted != sumIn(base, id) && wanted != sumIn(theirs, id) && wanted == s.inResult[id] {
				names = append(names, fmt.Sprintf("text %s %x", story, id))
			}
		}
	}
	return names
}
