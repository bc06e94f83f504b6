package wordfile

import (
	"cmp"
	"slices"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/office"
)

// checkedAgainst compares the result with that of the other reading. Where they differ, the result would rest on a guess.
func (s *storyMerge) checkedAgainst(other mergedStory) mergedStory {
	merged, rival := s.result.story.children, other.story.children
	start, end := 0, 0
	for start < min(len(merged), len(rival)) && meanTheSame(merged[start], rival[start]) {
		start++
	}
	for start+end < min(len(merged), len(rival)) && meanTheSame(merged[len(merged)-1-end], rival[len(rival)-1-end]) {
		end++
	}
	if start == len(merged) && start == len(rival) {
		if len(other.found.places) == 0 {
			return s.result
		}
		start, end = 0, 0
	}
	// The choice is between the sides' own stretches, from one certain block to another.
	first, from := s.landmark(start-1, -1)
	last, to := s.landmark(len(merged)-end, 1)
	if from.base >= to.base || from.host >= to.host || from.donor >= to.donor {
		first, from = s.landmark(-1, -1)
		last, to = s.landmark(len(merged), 1)
	}
	stretch := three[[]*block]{
		s.outlines.base.story.children[from.base+1 : to.base],
		s.outlines.host.story.children[from.host+1 : to.host],
		s.outlines.donor.story.children[from.donor+1 : to.donor],
	}
	// A choice that was made among these very repeats has already said which reading is meant.
	if next, _ := s.landmark(first+1, 1); next == last && slices.ContainsFunc(stretch.base, s.wasChosen) {
		return s.result
	}
	at := s.positionOf(each3(stretch, func(blocks []*block) *block { return cmp.Or(blocks...) }))
	texts := each3(stretch, func(blocks []*block) string {
		return item{unit: s.settled.Root, block: &block{children: blocks}}.described()
	})
	s.found = s.result.found
	chosen := stretch.host
	if s.takesDonor(office.Ambiguous, at.line, at.String(), differingLines(texts)) {
		chosen = stretch.donor
	}
	story := s.result.story.changed()
	story.children = slices.Concat(merged[:first+1], chosen, merged[last:])
	return mergedStory{story, s.found}
}

// wasChosen reports whether a choice has settled a conflict about one of the base's paragraphs.
func (s *storyMerge) wasChosen(paragraph *block) bool {
	isChosen := func(unit *content.Unit) bool {
		_, chosen := s.settled.TookMine[unit.ID]
		return chosen
	}
	unit := s.outlines.base.items[s.outlines.base.ids[paragraph]].unit
	return paragraph.kind == paragraphBlock && (isChosen(unit) || slices.ContainsFunc(unit.Children, isChosen))
}

// landmark searches the merged blocks for one that each version has exactly once. It returns its index there and in each version.
func (s *storyMerge) landmark(from, step int) (int, three[int]) {
	indexes := each3(s.outlines, func(o *outline) map[string]int {
		found := map[string]int{}
		for i, each := range o.story.children {
			said := each.says()
			if _, repeated := found[said]; repeated {
				i = -1
			}
			found[said] = i + 1
		}
		return found
	})
	merged := s.result.story.children
	for ; from >= 0 && from < len(merged); from += step {
		said := merged[from].says()
		if at := each3(indexes, func(found map[string]int) int { return found[said] - 1 }); min(at.base, at.host, at.donor) >= 0 {
			return from, at
		}
	}
	if step < 0 {
		return -1, three[int]{-1, -1, -1}
	}
	return len(merged), each3(s.outlines, func(o *outline) int { return len(o.story.children) })
}

func meanTheSame(a, b *block) bool {
	if a == b || a.print() == b.print() {
		return true
	}
	return a.kind == b.kind && says(a.pieces) == says(b.pieces) && slices.Equal(anchorsIn(a.pieces), anchorsIn(b.pieces)) &&
		!shows(a.format, b.format) && !reformatted(a.pieces, b.pieces) && slices.EqualFunc(a.children, b.children, meanTheSame)
}

// anchorsIn names the comments, floating drawings and bookmarks that are anchored in a text.
func anchorsIn(pieces []piece) (keys []string) {
	for _, each := range pieces {
		if each.kind == mark && each.annex != nil {
			keys = append(keys, each.annex.id)
		}
	}
	slices.Sort(keys)
	return append(slices.Compact(keys), bookmarksIn(pieces)...)
}
