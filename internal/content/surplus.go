package content

// slideSurplus is for a stretch that has lost or gained units beside equal ones. Any of those may be the ones that
// went or came, so the forward reading takes the last that fit, and the backward reading the first.
func (s *siblings) slideSurplus(reading Reading) {
	for _, run := range s.hunks(0) {
		lost := (run.oldEnd - run.oldStart) - (run.newEnd - run.newStart)
		if lost == 0 || run.oldEnd == run.oldStart {
			continue
		}
		i, j, step := run.oldEnd, run.newEnd, 1
		if reading == Backward {
			i, j, step = run.oldStart-1, run.newStart-1, -1
		}
		for ; i >= 0 && i < len(s.old) && j >= 0 && s.newOf[i] == j && !s.old[i].isLine(); i, j = i+step, j+step {
			otherOld, otherNew := i-step*max(lost, 0), j+step*min(lost, 0)
			isFree := lost > 0 && s.newOf[otherOld] == unmatched || lost < 0 && s.oldOf[otherNew] == unmatched
			if !isFree || !equal(s.old[otherOld], *s.new[otherNew]) {
				break
			}
			s.newOf[i], s.oldOf[j] = unmatched, unmatched
			s.link(otherOld, otherNew)
		}
	}
}
