package budget

import "context"

// smallFile is the size up to which a file does not count as loaded, since such files are not kept for long.
const smallFile = 64 << 10

// Step is a turn that work must take once it has loaded more than so many bytes.
type Step struct {
	Bytes int64
	Kind  Kind
}

// Meter takes further turns for work that finds out how large it is only as it goes. It is for one goroutine.
type Meter struct {
	steps  []Step
	loaded int64
	turns  []func()
	// refusal is kept, so that the rest of the work does not wait for the same turn again.
	refusal error
}

// NewMeter returns a meter for steps in rising order. It must be closed.
func NewMeter(steps ...Step) *Meter { return &Meter{steps: steps} }

// Loaded counts a file, and waits for any turn that is now needed.
func (m *Meter) Loaded(ctx context.Context, bytes int) error {
	if bytes <= smallFile {
		return nil
	}
	if m.refusal != nil {
		return m.refusal
	}
	m.loaded += int64(bytes)
	for ; len(m.steps) > 0 && m.loaded > m.steps[0].Bytes; m.steps = m.steps[1:] {
		done, err := Turn(ctx, m.steps[0].Kind)
		if err != nil {
			if ctx.Err() == nil {
				m.refusal = err
			}
			return err
		}
		m.turns = append(m.turns, done)
	}
	return nil
}

// Close ends the turns.
func (m *Meter) Close() {
	for _, done := range m.turns {
		done()
	}
}
