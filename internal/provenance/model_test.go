package provenance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv/entries"
)

var histories = flag.Int("histories", 10_000, "how many random histories the model test plays") //nolint:gochecknoglobals // A test flag must be declared before the tests run.

func stepOf(version int, text string) Step {
	return Step{Version: int64(version), ID: "text " + text, Size: int64(len(text)), Read: func() ([]byte, error) { return []byte(text), nil }}
}

// play is one history. A change is named by its step.
type play struct {
	*entries.Model
	steps []Step
	// runs has the run that made each step. Run zero is a person.
	runs []int
	log  strings.Builder
}

func (p *play) inEffect(change entries.Change) bool {
	for i := int(change) + 1; i < len(p.steps); i++ {
		if slices.Contains(p.steps[i].Targets, int(change)) && p.inEffect(entries.Change(i)) {
			return false
		}
	}
	return true
}

func (p *play) reorders(step int) bool {
	return p.Reordered[entries.Change(step)] || slices.ContainsFunc(p.steps[step].Targets, p.reorders)
}

func (p *play) record(run int, what string) {
	p.steps, p.runs = append(p.steps, stepOf(len(p.steps), p.Text())), append(p.runs, run)
	fmt.Fprintf(&p.log, "--- %d: run %d, %s\n%s", len(p.steps)-1, run, what, p.Text())
}

// undo returns the verdict on undoing some steps.
func (p *play) undo(t *testing.T, targets []int) string {
	t.Helper()
	got, err := Undo(File{Path: p.Style.Path, Steps: p.steps}, targets)
	require.NoError(t, err)
	var changes []entries.Change
	anyOrder := false
	for _, step := range got.Taken {
		changes = append(changes, entries.Change(step))
		anyOrder = anyOrder || p.reorders(step)
	}
	if got.Conflict != "" {
		fmt.Fprintf(&p.log, "--- undo of %v: %s %+v\n", targets, got.Conflict, got.Places)
		if p.Collides(changes) {
			return "collides"
		}
		return "refused"
	}
	text := string(got.Content)
	if got.Same != NoStep {
		text = strings.TrimPrefix(p.steps[got.Same].ID, "text ")
	}
	step := stepOf(len(p.steps), text)
	step.Targets, step.Latent = targets, got.Latent
	p.steps, p.runs = append(p.steps, step), append(p.runs, 0)
	fmt.Fprintf(&p.log, "--- %d: undo of %v\n%s", len(p.steps)-1, targets, text)
	if p.WasPutBack(changes) {
		return "put back by hand"
	}
	if !p.Adopt(text, anyOrder) {
		fmt.Fprintf(&p.log, "--- expected %v\n", p.Expected())
		return "wrong"
	}
	return "right"
}

// playHistory has three runs and a person write, with undos of runs and reverts of undos among their changes.
func playHistory(t *testing.T, seed int, style entries.Style, count func(verdict, log string)) {
	t.Helper()
	p := &play{Model: entries.New(rand.New(rand.NewPCG(uint64(seed), 14)), style)}
	p.InEffect = p.inEffect
	p.record(0, "start")
	for range 3 {
		for range 1 + p.Random.IntN(4) {
			before, what := p.Text(), p.Act(entries.Change(len(p.steps)))
			if p.Text() == before && what != "insert" && p.HasTwins() {
				// Equal entries have changed places, which no version records.
				return
			}
			p.record(p.Random.IntN(4), what)
		}
		var targets []int
		run, redo := 1+p.Random.IntN(3), p.Random.IntN(6) == 0
		for i := range p.steps {
			if redo && len(p.steps[i].Targets) > 0 {
				targets = []int{i}
			} else if !redo && p.runs[i] == run {
				targets = append(targets, i)
			}
		}
		if len(targets) == 0 {
			continue
		}
		twins := p.HasTwins()
		verdict := p.undo(t, targets)
		count(verdict, p.log.String())
		if verdict == "wrong" || verdict == "put back by hand" || verdict == "right" && (twins || p.HasTwins()) {
			// Among equal entries, the model cannot tell which is which in the result.
			return
		}
	}
}

func TestUndoAgainstAModelOfEntries(t *testing.T) {
	styles, total := entries.Styles(), map[string]int{}
	byStyle, shortest := map[string]map[string]int{}, map[string]string{}
	for seed := range *histories {
		style := styles[seed%len(styles)]
		name := fmt.Sprint(style.Path, " numbered=", style.Numbered)
		if byStyle[name] == nil {
			byStyle[name] = map[string]int{}
		}
		playHistory(t, seed, style, func(verdict, log string) {
			total[verdict]++
			byStyle[name][verdict]++
			if key := verdict + " " + name; shortest[key] == "" || len(log) < len(shortest[key]) {
				shortest[key] = fmt.Sprintf("seed %d\n%s", seed, log)
			}
		})
	}
	for _, style := range styles {
		name := fmt.Sprint(style.Path, " numbered=", style.Numbered)
		assert.Zero(t, byStyle[name]["wrong"], "%s, %s", name, shortest["wrong "+name])
	}
	t.Log(total)
	assert.Less(t, float64(total["refused"]), 0.05*float64(total["refused"]+total["right"]))
}
