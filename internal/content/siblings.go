package content

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/internal/linediff"
)

const unmatched = -1

// siblings is the matching of two lists of children.
type siblings struct {
	old []*Unit
	new []slot
	// oldOf and newOf give each unit's index in the other list.
	oldOf, newOf []int
	// The lists differ only from start up to oldEnd and newEnd.
	start, oldEnd, newEnd int
	// soleKeys holds the keys that occur once in each list.
	soleKeys map[string]bool
	// described holds the tokens of the rows that have been numbered again.
	described map[*Unit]uint64
}

func (m *matcher) matchChildren(old, unit *Unit) {
	s := siblings{old: old.Children}
	if len(m.taken) > 0 {
		s.old = slices.DeleteFunc(slices.Clone(s.old), func(child *Unit) bool { return m.taken[child] })
	}
	s.new = make([]slot, 0, len(unit.Children))
	for i, child := range unit.Children {
		if child.ID == 0 {
			s.new = append(s.new, &unit.Children[i])
		}
	}
	s.oldOf, s.newOf = slices.Repeat([]int{unmatched}, len(s.new)), slices.Repeat([]int{unmatched}, len(s.old))
	s.matchEnds(m.reading)
	s.findSoleKeys()
	s.findDescribed()
	s.matchInOrder(m.reading)
	m.ambiguous = m.ambiguous || s.hasRepeatedChange()
	s.slideInsertions(m.reading)
	if m.slides {
		s.slideSurplus(m.reading)
	}
	hunks := s.hunks(unit.Kind)
	if s.matchMoved() {
		s.orderRepeats(m.reading)
	}

	renumbered, reranked := s.renumbered(unit.Kind), s.reranked()
	for j, i := range s.oldOf {
		switch {
		case i == unmatched:
		case renumbered[j], reranked[j]:
			m.pairAsRewritten(s.old[i], s.new[j])
		default:
			m.pair(s.old[i], s.new[j])
		}
	}
	for _, found := range hunks {
		m.pairSimilar(s.unmatchedIn(found))
	}
}

func (s *siblings) link(i, j int) { s.newOf[i], s.oldOf[j] = j, i }

func equal(a, b *Unit) bool { return a.Sum == b.Sum && (a.Sum != 0 || a.Key == b.Key) }

func (s *siblings) matchEnds(reading Reading) {
	s.oldEnd, s.newEnd = len(s.old), len(s.new)
	fromStart := func() {
		for ; s.start < min(s.oldEnd, s.newEnd) && equal(s.old[s.start], *s.new[s.start]); s.start++ {
			s.link(s.start, s.start)
		}
	}
	if reading == Forward {
		fromStart()
	}
	for s.start < min(s.oldEnd, s.newEnd) && equal(s.old[s.oldEnd-1], *s.new[s.newEnd-1]) {
		s.oldEnd, s.newEnd = s.oldEnd-1, s.newEnd-1
		s.link(s.oldEnd, s.newEnd)
	}
	fromStart()
}

func (s *siblings) findSoleKeys() {
	counts := map[string][2]int{}
	for _, old := range s.old[s.start:s.oldEnd] {
		if old.Key != "" {
			counts[old.Key] = [2]int{}
		}
	}
	if len(counts) == 0 {
		return
	}
	count := func(key string, side int) {
		if seen, wanted := counts[key]; wanted {
			seen[side]++
			counts[key] = seen
		}
	}
	for _, old := range s.old {
		count(old.Key, 0)
	}
	for _, at := range s.new {
		count((*at).Key, 1)
	}
	s.soleKeys = make(map[string]bool, len(counts))
	for key, seen := range counts {
		s.soleKeys[key] = seen == [2]int{1, 1}
	}
}

// token is equal for units that are certainly the same: they have the same sole key, or the same content.
func (s *siblings) token(unit *Unit) uint64 {
	if description, found := s.described[unit]; found {
		return description
	}
	if s.soleKeys[unit.Key] || unit.Sum == 0 {
		return xxhash.Sum64String(unit.Key)
	}
	return unit.Sum
}

// matchInOrder links a longest common subsequence.
func (s *siblings) matchInOrder(reading Reading) {
	oldCount, newCount := s.oldEnd-s.start, s.newEnd-s.start
	if oldCount == 0 || newCount == 0 {
		return
	}
	index := func(k, count int) int {
		if reading == Backward {
			return s.start + count - 1 - k
		}
		return s.start + k
	}
	buffer := make([]byte, 0, 8*(oldCount+newCount))
	tokens := make([][]byte, 0, oldCount+newCount)
	add := func(unit *Unit) {
		buffer = binary.LittleEndian.AppendUint64(buffer, s.token(unit))
		tokens = append(tokens, buffer[len(buffer)-8:])
	}
	for k := range oldCount {
		add(s.old[index(k, oldCount)])
	}
	for k := range newCount {
		add(*s.new[index(k, newCount)])
	}
	a, b := 0, 0
	for _, changed := range append(linediff.Diff(tokens[:oldCount], tokens[oldCount:]), linediff.Hunk{AStart: oldCount}) {
		for ; a < changed.AStart; a, b = a+1, b+1 {
			s.link(index(a, oldCount), index(b, newCount))
		}
		a, b = changed.AEnd, changed.BEnd
	}
}

// hasRepeatedChange reports whether a unit that came or went has an equal among its siblings,
// or whether units have moved among siblings that have equals.
func (s *siblings) hasRepeatedChange() bool {
	changed := map[uint64]bool{}
	for i := s.start; i < s.oldEnd; i++ {
		changed[s.old[i].Sum] = false
	}
	for j := s.start; j < s.newEnd; j++ {
		changed[(*s.new[j]).Sum] = false
	}
	delete(changed, 0)
	repeats := func(count int, unit func(int) *Unit) bool {
		for sum := range changed {
			changed[sum] = false
		}
		for k := range count {
			if seen, wanted := changed[unit(k).Sum]; seen {
				return true
			} else if wanted {
				changed[unit(k).Sum] = true
			}
		}
		return false
	}
	return len(changed) > 0 && (repeats(len(s.old), func(i int) *Unit { return s.old[i] }) || repeats(len(s.new), func(j int) *Unit { return *s.new[j] }))
}

// stretch is a run of unmatched units in both lists, by their indexes.
type stretch struct {
	parent                             Kind
	oldStart, oldEnd, newStart, newEnd int
}

// hunks returns the stretches between the units that are matched in order.
func (s *siblings) hunks(parent Kind) []stretch {
	var found []stretch
	for i, j := 0, 0; i < len(s.old) || j < len(s.new); i, j = i+1, j+1 {
		next := stretch{parent: parent, oldStart: i, newStart: j}
		for i < len(s.old) && s.newOf[i] == unmatched {
			i++
		}
		for j < len(s.new) && s.oldOf[j] == unmatched {
			j++
		}
		next.oldEnd, next.newEnd = i, j
		if i > next.oldStart || j > next.newStart {
			found = append(found, next)
		}
	}
	return found
}

func (s *siblings) unmatchedIn(within stretch) *hunk {
	h := &hunk{parent: within.parent}
	for i := within.oldStart; i < within.oldEnd; i++ {
		if s.newOf[i] == unmatched {
			h.old = append(h.old, s.old[i])
		}
	}
	for j := within.newStart; j < within.newEnd; j++ {
		if s.oldOf[j] == unmatched {
			h.new = append(h.new, s.new[j])
		}
	}
	return h
}

// slideInsertions moves each run of inserted units to the likeliest of the places where it would give the same text.
func (s *siblings) slideInsertions(reading Reading) {
	// limit is the first later unit that the last insertion left free.
	limit := 0
	for _, run := range s.hunks(0) {
		if run.oldEnd > run.oldStart {
			limit = run.newEnd + 1
			continue
		}
		at, size := run.oldStart, run.newEnd-run.newStart
		inOrder := func(i, j int) bool { return i >= 0 && i < len(s.old) && s.newOf[i] == j }
		up, down := 0, 0
		for run.newStart-up > limit && inOrder(at-up-1, run.newStart-up-1) && equal(*s.new[run.newStart-up-1], *s.new[run.newEnd-up-1]) {
			up++
		}
		for inOrder(at+down, run.newEnd+down) && equal(*s.new[run.newStart+down], *s.new[run.newEnd+down]) {
			down++
		}
		best := -up
		for shift := -up + 1; shift <= down; shift++ {
			if score, top := s.seam(at+shift), s.seam(at+best); score > top || score == top && reading == Forward {
				best = shift
			}
		}
		for j := run.newStart - up; j < run.newEnd+down; j++ {
			s.oldOf[j] = unmatched
		}
		for k := -up; k < down; k++ {
			if k < best {
				s.link(at+k, run.newStart+k)
			} else {
				s.link(at+k, run.newStart+k+size)
			}
		}
		limit = run.newEnd + best + 1
	}
}

// seam scores how likely an insertion is before an earlier unit. Lines are mostly added at either
// end of a file, and hardly ever in the middle of what one version wrote.
func (s *siblings) seam(i int) int {
	switch {
	case len(s.old) == 0 || !s.old[0].isLine():
		return 0
	case i == len(s.old):
		return 3
	case i == 0:
		return 2
	case s.old[i-1].Origin != s.old[i].Origin:
		return 1
	}
	return 0
}

func (u *Unit) isLine() bool { return u.OwnLine || u.Kind == Line || u.Kind == Record }

// matchMoved links the units that have changed places, and reports whether there are any.
func (s *siblings) matchMoved() (moved bool) {
	waiting := map[uint64][]int{}
	for i, j := range s.newOf {
		if j == unmatched && s.old[i].Kind != Blank {
			waiting[s.token(s.old[i])] = append(waiting[s.token(s.old[i])], i)
		}
	}
	if len(waiting) == 0 {
		return false
	}
	var linked []int
	for j, i := range s.oldOf {
		if i != unmatched {
			continue
		}
		if token := s.token(*s.new[j]); len(waiting[token]) > 0 {
			s.link(waiting[token][0], j)
			waiting[token], linked = waiting[token][1:], append(linked, j)
		}
	}
	// A line that went with one block and came with another is more likely a line that both blocks have.
	alone := func(links []int, k int) bool {
		return (k == 0 || links[k-1] != unmatched) && (k == len(links)-1 || links[k+1] != unmatched)
	}
	unlink := func(j int) {
		if i := s.oldOf[j]; i != unmatched && s.old[i].isLine() && !alone(s.newOf, i) && !alone(s.oldOf, j) {
			s.newOf[i], s.oldOf[j] = unmatched, unmatched
		}
	}
	for _, j := range linked {
		unlink(j)
	}
	for _, j := range slices.Backward(linked) {
		unlink(j)
		moved = moved || s.oldOf[j] != unmatched
	}
	return moved
}

// orderRepeats pairs equal units in order, or for the backward reading in reverse. Once siblings have moved, nothing says which of those is which.
func (s *siblings) orderRepeats(reading Reading) {
	groups := map[uint64][]int{}
	for j := s.start; j < s.newEnd; j++ {
		if s.oldOf[j] != unmatched && (*s.new[j]).Kind != Blank {
			groups[s.token(*s.new[j])] = append(groups[s.token(*s.new[j])], j)
		}
	}
	for _, group := range groups {
		partners := make([]int, len(group))
		for k, j := range group {
			partners[k] = s.oldOf[j]
		}
		slices.Sort(partners)
		if reading == Backward {
			slices.Reverse(partners)
		}
		for k, j := range group {
			s.link(partners[k], j)
		}
	}
}

// renumbered finds the units whose key has gone to other content, as when rows are numbered again after an insertion.
func (s *siblings) renumbered(parent Kind) map[int]bool {
	if parent.Unordered() || len(s.soleKeys) < 2 && s.oldEnd == s.newEnd {
		return nil
	}
	changed := func(i, j int) bool { return i == unmatched || j == unmatched || s.old[i].Sum != (*s.new[j]).Sum }
	oldBodies := map[uint64][]int{}
	for i := s.start; i < s.oldEnd; i++ {
		if old := s.old[i]; old.Key != "" && len(old.Children) > 1 && changed(i, s.newOf[i]) {
			oldBodies[old.sumWithoutName()] = append(oldBodies[old.sumWithoutName()], i)
		}
	}
	found := map[int]bool{}
	for j := s.start; j < s.newEnd && len(oldBodies) > 0; j++ {
		if !changed(s.oldOf[j], j) {
			continue
		}
		if from := oldBodies[(*s.new[j]).sumWithoutName()]; len(from) > 0 && !slices.Contains(from[:min(len(from), 64)], s.oldOf[j]) {
			found[j], found[s.newOf[from[0]]] = true, true
		}
	}
	return found
}

// sumWithoutName hashes a container without the child that gives it its Key.
func (u *Unit) sumWithoutName() uint64 {
	skipped := false
	return u.bodySum(func(child *Unit) bool {
		isName := !skipped && child.Kind.IsLeaf() && (child.Kind == Heading || strings.HasSuffix(strings.Trim(child.Text, `"' `), u.Key))
		skipped = skipped || isName
		return isName
	})
}
