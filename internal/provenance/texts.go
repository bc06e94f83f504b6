package provenance

import (
	"slices"

	"bothy.example/bothy/internal/lfs"
)

// texts reads the steps of a history. Of a series of appends it reads only the last, whose text starts with all the others.
type texts struct {
	steps []Step
	// ends has, for each step, the last step of the appends that follow it.
	ends []int
	// text is that of the step held.
	held int
	text []byte
}

func newTexts(steps []Step) *texts {
	t := &texts{steps: steps, ends: make([]int, len(steps)), held: NoStep}
	for i := range slices.Backward(steps) {
		t.ends[i] = i
		if i+1 < len(steps) && steps[i+1].Appended {
			t.ends[i] = t.ends[i+1]
		}
	}
	return t
}

// onlyAppended reports whether every step after one, up to another, is known to be an append.
func (t *texts) onlyAppended(from, to int) bool { return t.ends[from] >= to }

// of returns a step's text, which is empty if there is no file.
func (t *texts) of(step int) (text []byte, readable bool, err error) {
	if t.steps[step].Read == nil {
		return nil, t.steps[step].ID == "", nil
	}
	end := t.ends[step]
	if end != t.held {
		text, err = t.steps[end].Read()
		if err != nil {
			return nil, false, err
		}
		t.held, t.text = end, text
	}
	text = t.text
	if step != end {
		text = text[:t.steps[step].Size]
	}
	return text, !lfs.IsBinary(text), nil
}
