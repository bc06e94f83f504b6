package linediff

import "bytes"

// maxPasses bounds how often one run is slid again after it has joined another.
const maxPasses = 8

// run is a stretch of changed lines, perhaps empty, between two unchanged ones.
// Both sides have equally many, and the nth of one faces the nth of the other.
type run struct{ start, end int }

func (s side) runEnd(i int) int {
	for i < len(s.changed) && s.changed[i] {
		i++
	}
	return i
}

func (s side) runStart(i int) int {
	for i > 0 && s.changed[i-1] {
		i--
	}
	return i
}

func (s side) next(r run) run     { return run{r.end + 1, s.runEnd(r.end + 1)} }
func (s side) previous(r run) run { return run{s.runStart(r.start - 1), r.start - 1} }

// settle gives each run that could stand in several places the one that Git gives it: joined to
// its neighbours if it can be, then facing a change on the other side, or else as late as possible.
// Two people's diffs of one file then agree about where a change is.
func (s side) settle(other side) {
	own, facing := run{0, s.runEnd(0)}, run{0, other.runEnd(0)}
	// Slides are cheap but for long runs of equal lines, which many runs could cross again and again.
	for work := workPerLine * len(s.lines); work >= 0; own, facing = s.next(own), other.next(facing) {
		facesAt := -1
		for pass, size := 0, 0; pass < maxPasses && size != own.end-own.start; pass++ {
			size, facesAt = own.end-own.start, -1
			for s.slideUp(&own) {
				facing = other.previous(facing)
				work--
			}
			for {
				if facing.end > facing.start {
					facesAt = own.end
				}
				if !s.slideDown(&own) {
					break
				}
				facing = other.next(facing)
			}
		}
		for facesAt >= 0 && own.end > facesAt && s.slideUp(&own) {
			facing = other.previous(facing)
		}
		if own.end == len(s.lines) {
			return
		}
	}
}

func (s side) slideUp(r *run) bool {
	if r.start == 0 || !bytes.Equal(s.lines[r.start-1], s.lines[r.end-1]) {
		return false
	}
	s.changed[r.start-1], s.changed[r.end-1] = true, false
	*r = run{s.runStart(r.start - 1), r.end - 1}
	return true
}

func (s side) slideDown(r *run) bool {
	if r.end == len(s.lines) || !bytes.Equal(s.lines[r.start], s.lines[r.end]) {
		return false
	}
	s.changed[r.start], s.changed[r.end] = false, true
	*r = run{r.start + 1, s.runEnd(r.end)}
	return true
}
