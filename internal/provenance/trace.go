package provenance

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/merge/tree"
)

// maxKeptBytes bounds the memory of the trees that a trace keeps.
const maxKeptBytes = 384 << 20

// errUnparsed is for a version that is not in the trace's format.
var errUnparsed = errors.New("a version does not parse")

// trace labels the versions of a file, so that a unit has one ID in all of them.
type trace struct {
	File
	effects effects
	// The trace reads the wanted steps, and fails without one that is needed.
	needed, wanted []bool
	format         format.Format
	// whole means that each version is one unit, whose text is the step's ID.
	whole bool

	reading   content.Reading
	ambiguous bool
	// trees holds the needed steps' trees. The tree of an absent file is nil.
	trees []*content.Unit
	watch *watch
	// rechecks counts against maxRechecks, and err is that of a TakeOut.
	rechecks int
	err      error
}

// undo gives a result only if it is the same under both readings of repeated units.
func (t trace) undo() (Outcome, error) {
	outcome, err := t.read(content.Forward)
	if err != nil || outcome.Conflict != "" || !t.ambiguous {
		return outcome, err
	}
	other, err := t.read(content.Backward)
	if err != nil || other.Conflict != "" {
		return other, err
	}
	if other.Absent != outcome.Absent || !bytes.Equal(other.Content, outcome.Content) {
		return refusal(merge.Ambiguous), nil
	}
	outcome.Latent = outcome.Latent || other.Latent
	return outcome, nil
}

func (t *trace) read(reading content.Reading) (Outcome, error) {
	t.reading, t.trees, t.watch = reading, make([]*content.Unit, len(t.Steps)), &watch{cells: map[content.ID][]uint64{}}
	final := t.effects.final()
	spans := spansOf(final.taken)
	// A file that comes back follows the last one that existed.
	var current, lastPresent *content.Unit
	kept, previous := 0, 0
	for i, step := range t.Steps {
		if !t.wanted[i] {
			continue
		}
		labelled, err := t.label(i, current, lastPresent, t.Steps[previous].ID)
		if errors.Is(err, errUnparsed) && !t.needed[i] {
			continue
		} else if err != nil {
			return Outcome{}, err
		}
		current = labelled
		if current != nil {
			lastPresent = current
		}
		if t.needed[i] {
			t.trees[i], kept = current, kept+costOf(current)
		}
		if kept > maxKeptBytes {
			return refusal(TooLarge), nil
		}
		if !t.whole && len(t.effects[i].taken) == 0 && t.watch.confusesTwins(current) {
			return refusal(merge.Ambiguous), nil
		}
		if !t.whole {
			t.watch.look(current, t.Steps[previous].Version+1, step.Version)
		}
		if last := len(spans) - 1; last >= 0 && spans[last].after == i && !t.whole {
			t.watch.add(t.trees[spans[last].before], current)
			spans = spans[:last]
		}
		previous = i
	}
	result := t.unwind(current, final)
	outcome := t.outcomeOf(result, current)
	if t.TakeOut != nil {
		outcome.addOpaque(result)
	}
	return outcome, t.err
}

func costOf(root *content.Unit) int {
	const bytesPerSibling = 24
	if root == nil {
		return 0
	}
	return len(root.Text) + bytesPerSibling*strings.Count(root.Text, "\n")
}

// label returns a step's tree. A rollback is done again, so that what it brought back has its old labels.
func (t *trace) label(i int, current, lastPresent *content.Unit, currentID string) (*content.Unit, error) {
	step, earlier := t.Steps[i], lastPresent
	if step.ID == "" {
		return nil, nil
	}
	switch found := t.effects[i]; {
	case len(found.taken) == 0 && current != nil && step.ID == currentID:
		return current, nil
	case len(found.taken) == 0:
	case found.same != NoStep:
		return t.trees[found.same], nil
	case t.whole:
	default:
		if again := t.unwind(current, found); again.conflict == "" && again.tree != nil {
			earlier = again.tree
		}
	}
	parsed, err := t.parse(step, earlier)
	if err != nil {
		return nil, err
	}
	labelled, unsure := content.Inherit(earlier, parsed, step.Version, t.reading)
	t.ambiguous = t.ambiguous || unsure
	return labelled, nil
}

func (t *trace) parse(step Step, earlier *content.Unit) (*content.Unit, error) {
	if t.whole {
		return wholeTree(step.ID), nil
	}
	text, err := step.Read()
	if err != nil {
		return nil, err
	}
	parsed, err := t.format.Parse(string(text), earlier)
	if err != nil || lfs.IsBinary(text) {
		return nil, errUnparsed
	}
	return parsed, nil
}

// outcomeOf checks an unwound tree and writes it out.
func (t *trace) outcomeOf(result unwound, head *content.Unit) Outcome {
	outcome := Outcome{Same: NoStep, Conflict: result.conflict, LeftInPlace: result.leftInPlace}
	if result.conflict != "" {
		outcome.Places = t.placesIn(head, result.places)
		return outcome
	}
	outcome.Lost, outcome.Latent = t.watch.lost(), result.hidden || t.watch.disturbed || t.whole
	switch {
	case result.tree == nil:
		outcome.Absent = true
	case t.whole:
		outcome.Same = slices.IndexFunc(t.Steps, func(step Step) bool { return step.ID == result.tree.Text })
	case result.tree == head:
		outcome.Content = []byte(head.Text)
	default:
		checked := merge.FromTrees(t.format, result.base, result.theirs, result.mine, result.tree)
		outcome.Content, outcome.Conflict = checked.Content, checked.Conflict
	}
	if outcome.Conflict != "" {
		return refusal(outcome.Conflict)
	}
	if again := cmp.Or(t.watch.writtenAgain(result.tree), t.watch.relabelled(result.tree), t.watch.converted(head, result.tree)); again != nil {
		outcome = refusal(OutOfReach)
		outcome.Places = t.placesIn(head, []tree.Place{{ID: again.ID, Base: again.Text, Theirs: again.Text, Origin: again.Origin}})
	}
	return outcome
}

// placesIn says where in the head some conflicts are.
func (t *trace) placesIn(head *content.Unit, conflicts []tree.Place) (places []Place) {
	if head == nil || t.whole {
		return nil
	}
	offsets := map[content.ID]int{}
	head.Walk(func(unit *content.Unit, offset int) bool {
		offsets[unit.ID] = offset
		return true
	})
	for _, each := range conflicts[:min(len(conflicts), merge.MaxPlacesShown)] {
		offset, found := offsets[each.ID]
		if !found {
			offset = min(each.Offset, len(head.Text))
		}
		places = append(places, Place{merge.PlaceAt(1+strings.Count(head.Text[:offset], "\n"), each), each.Origin})
	}
	return places
}
