package provenance

import (
	"math/rand/v2"
	"slices"
)

// effect is what a step that takes others back really did.
type effect struct {
	// taken lists its targets that were in effect.
	taken []int
	// same is an earlier step in which exactly the same changes were in effect as after this one, or NoStep.
	same int
	// latent lists the steps that earlier rollbacks took back while they were hidden, and that are still undone.
	latent []latentUndo
	// blind means that it takes a step which came back into effect while its change was hidden.
	blind bool
}

type latentUndo struct {
	step int
	// flips lists the steps at which it went out of effect, came back, and so on.
	flips []int
}

func (l latentUndo) inEffectAt(step int) bool {
	flipped, _ := slices.BinarySearch(l.flips, step+1)
	return l.step <= step && flipped%2 == 0
}

// effects has an entry for each step, and a last one for the undo that is being planned.
type effects []effect

func (e effects) final() effect { return e[len(e)-1] }

// ledger knows which steps are in effect. A step is not, while a step that took it back is.
type ledger struct {
	steps []Step
	// undoneBy counts, for each step, the steps in effect that took it back.
	undoneBy []int
	// flips holds those of each step, and now is the step that is being added.
	flips [][]int
	now   int
	// marks has a random number for each change, and sum combines the marks of those in effect.
	marks []uint64
	sum   uint64
}

func effectsOf(history []Step, targets []int) effects {
	steps := append(slices.Clip(history), Step{Targets: targets})
	l := ledger{steps: steps, undoneBy: make([]int, len(steps)), flips: make([][]int, len(steps)), marks: make([]uint64, len(steps))}
	all, bySum := make(effects, len(steps)), map[uint64]int{}
	var latent []int
	for i, step := range steps {
		found := effect{same: NoStep, taken: slices.DeleteFunc(slices.Clone(step.Targets), func(target int) bool { return l.undoneBy[target] > 0 })}
		found.blind = slices.ContainsFunc(found.taken, func(target int) bool {
			flips := l.flips[target]
			return len(flips) > 0 && steps[flips[len(flips)-1]].Latent
		})
		l.now = i
		l.toggle(i, 1)
		isLast := i == len(history)
		if same, seen := bySum[l.sum]; seen && (isLast || len(step.Targets) > 0 && steps[same].ID == step.ID) {
			found.same = same
		} else {
			// Any other rollback may also have taken back changes from before the first step.
			l.marks[i] = rand.Uint64()
			l.sum ^= l.marks[i]
		}
		if len(found.taken) > 0 && found.same == NoStep {
			found.latent = slices.DeleteFunc(l.stillUndone(latent), func(undone latentUndo) bool { return slices.Contains(found.taken, undone.step) })
		}
		if step.Latent {
			latent = append(latent, i)
		}
		all[i], bySum[l.sum] = found, i
	}
	return all
}

// toggle puts a step in effect, or with a change of minus one takes it out.
func (l *ledger) toggle(step, change int) {
	l.sum ^= l.marks[step]
	for _, target := range l.steps[step].Targets {
		wasInEffect := l.undoneBy[target] == 0
		l.undoneBy[target] += change
		if wasInEffect != (l.undoneBy[target] == 0) {
			l.flips[target] = append(l.flips[target], l.now)
			l.toggle(target, -change)
		}
	}
}

// stillUndone returns the targets of those rollbacks that are in effect, newest first.
func (l *ledger) stillUndone(rollbacks []int) (undone []latentUndo) {
	for _, rollback := range rollbacks {
		for _, target := range l.steps[rollback].Targets {
			if l.undoneBy[rollback] == 0 && !slices.ContainsFunc(undone, func(known latentUndo) bool { return known.step == target }) {
				undone = append(undone, latentUndo{target, l.flips[target]})
			}
		}
	}
	slices.SortFunc(undone, func(a, b latentUndo) int { return b.step - a.step })
	return undone
}

// span is a change from the file of one step to that of a later one.
type span struct{ before, after int }

// spansOf joins steps that follow each other, and returns the newest span first.
func spansOf(taken []int) (spans []span) {
	for _, step := range slices.Backward(taken) {
		if last := len(spans) - 1; last >= 0 && spans[last].before == step {
			spans[last].before--
		} else {
			spans = append(spans, span{step - 1, step})
		}
	}
	return spans
}

// needed marks the steps whose files an undo must read.
func (e effects) needed() []bool {
	needed := make([]bool, len(e))
	for i, found := range e {
		if len(found.taken) == 0 {
			continue
		}
		needed[i-1], needed[i] = true, true
		if found.same != NoStep {
			needed[found.same] = true
			continue
		}
		for _, s := range spansOf(found.taken) {
			needed[s.before], needed[s.after] = true, true
		}
		for _, undone := range found.latent {
			needed[undone.step-1], needed[undone.step] = true, true
		}
	}
	return needed[:len(e)-1]
}
