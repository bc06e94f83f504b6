package provenance

import (
	"bytes"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/merge"
)

// ranges knows which step inserted each stretch of a file. It follows only insertions of whole lines,
// which is all that happens to most logs, and needs no tree until the end.
type ranges struct {
	text   []byte
	pieces []piece
	// inserted holds the steps that only inserted lines, which nothing has touched since.
	inserted map[int]bool
}

type piece struct{ step, size int }

// undoByRanges reports false if a step that is to be taken out did more than insert lines.
func undoByRanges(file File, effects effects, needed []bool) (outcome Outcome, done bool, err error) {
	r, texts := ranges{inserted: map[int]bool{}}, newTexts(file.Steps)
	previous := NoStep
	for i, step := range file.Steps {
		if !needed[i] {
			continue
		}
		if step.ID == "" && i > 0 {
			return outcome, false, nil
		}
		if readable, err := r.advance(texts, previous, i, effects[i].taken); !readable || err != nil {
			return outcome, false, err
		}
		previous = i
	}
	steps := map[int]bool{}
	for _, step := range effects.final().taken {
		// The lines of a step that was not read count as those of the next one that was.
		if inserted, wasRead := r.inserted[step]; wasRead && !inserted || len(file.Steps[step].Targets) > 0 {
			return outcome, false, nil
		}
		steps[step] = true
	}
	outcome, done = r.cut(format.Of(file.Path), steps)
	outcome.KeepsEnd = done && r.keepsEnd(format.Of(file.Path), steps)
	return outcome, done, nil
}

// keepsEnd is false for a file of keys, since what follows there may refer to any earlier part.
func (r *ranges) keepsEnd(f format.Format, steps map[int]bool) bool {
	last := r.pieces[len(r.pieces)-1]
	end := r.text[len(r.text)-last.size:]
	hasKeys := f.IsData() && f != format.CSV && f != format.TSV
	return !hasKeys && !steps[last.step] && bytes.HasSuffix(end, []byte("\n")) && content.HasWords(string(end))
}

// advance goes from one step to a later one, which took some steps back.
func (r *ranges) advance(texts *texts, from, to int, taken []int) (readable bool, err error) {
	text, readable, err := texts.of(to)
	if !readable || err != nil {
		return false, err
	}
	// The steps between need not be read if together they only appended.
	onlyAppended := from == NoStep || texts.onlyAppended(from, to) || bytes.HasPrefix(text, r.text)
	for between := from + 1; between < to && !onlyAppended; between++ {
		earlier, readable, err := texts.of(between)
		switch {
		case !readable || err != nil:
			return false, err
		case texts.onlyAppended(between-1, between):
			r.extend(between, earlier)
		default:
			r.change(between, earlier)
			onlyAppended = bytes.HasPrefix(text, r.text)
		}
	}
	switch {
	case len(taken) > 0 && r.replay(taken, text):
	case onlyAppended:
		r.extend(to, text)
	default:
		r.change(to, text)
	}
	return true, nil
}

// extend is change for a text that starts with the present one. It takes no longer for a long text.
func (r *ranges) extend(step int, text []byte) {
	added := text[len(r.text):]
	if len(r.text) > 0 && !bytes.HasSuffix(r.text, []byte("\n")) {
		lines, startsLine := bytes.CutPrefix(bytes.TrimPrefix(added, []byte("\r")), []byte("\n"))
		last := &r.pieces[len(r.pieces)-1]
		if !startsLine || len(lines) == 0 || last.size == 0 {
			r.change(step, text)
			return
		}
		// The line end belongs to the line that it ends.
		last.size += len(added) - len(lines)
		added = lines
	}
	r.text, r.pieces, r.inserted[step] = text, append(r.pieces, piece{step, len(added)}), true
}

// change takes everything from the first changed line to the last as a step's own.
func (r *ranges) change(step int, text []byte) {
	old := r.text
	start, oldEnd, newEnd := changedLines(old, text)
	isInsertion := start == oldEnd && (start == len(old) || !mayStartEarlier(text, start, newEnd))
	// A change among equal lines may be to any of them.
	from := start
	if !isInsertion {
		from = min(start, max(min(len(old), len(text))-merge.CommonSuffix(old, text), 0))
	}
	var pieces []piece
	at, added := 0, false
	for _, p := range r.pieces {
		end := at + p.size
		if at < oldEnd && end > from {
			r.inserted[p.step] = false
		}
		if at < start {
			pieces = append(pieces, piece{p.step, min(end, start) - at})
		}
		if end > oldEnd && !added {
			pieces, added = append(pieces, piece{step, newEnd - start}), true
		}
		if end > oldEnd {
			pieces = append(pieces, piece{p.step, end - max(at, oldEnd)})
		}
		at = end
	}
	if !added {
		pieces = append(pieces, piece{step, newEnd - start})
	}
	r.text, r.pieces, r.inserted[step] = text, pieces, isInsertion
}

// changedLines returns where the lines that differ start, and where they end in each text.
func changedLines(old, text []byte) (start, oldEnd, newEnd int) {
	start = bytes.LastIndexByte(old[:merge.CommonPrefix(old, text)], '\n') + 1
	same := merge.CommonSuffix(old[start:], text[start:])
	oldEnd, newEnd = len(old)-same, len(text)-same
	startsLine := func(in []byte, at int) bool { return at == start || at == len(in) || in[at-1] == '\n' }
	for !startsLine(old, oldEnd) || !startsLine(text, newEnd) {
		oldEnd, newEnd = oldEnd+1, newEnd+1
	}
	return start, oldEnd, newEnd
}

// mayStartEarlier reports whether inserted lines end as the text before them does, so that they may have gone in higher up.
func mayStartEarlier(text []byte, start, end int) bool {
	above, inserted := bytes.TrimRight(text[:start], "\r\n"), bytes.TrimRight(text[start:end], "\r\n")
	lastLine := func(lines []byte) []byte { return lines[bytes.LastIndexByte(lines, '\n')+1:] }
	return len(above) > 0 && bytes.Equal(lastLine(above), lastLine(inserted))
}

// replay cuts an earlier rollback's steps out, if that gives the text that it gave.
func (r *ranges) replay(taken []int, text []byte) bool {
	var kept []piece
	rest, at := text, 0
	for _, p := range r.pieces {
		if _, isTaken := slices.BinarySearch(taken, p.step); !isTaken {
			var matches bool
			if rest, matches = bytes.CutPrefix(rest, r.text[at:at+p.size]); !matches {
				return false
			}
			kept = append(kept, p)
		}
		at += p.size
	}
	if len(rest) > 0 {
		return false
	}
	r.text, r.pieces = text, kept
	for _, step := range taken {
		r.inserted[step] = false
	}
	return true
}

// cut removes the units that some steps inserted.
func (r *ranges) cut(f format.Format, steps map[int]bool) (outcome Outcome, done bool) {
	if f == format.Records {
		return r.cutRecords(steps)
	}
	head, err := f.Parse(string(r.text), nil)
	if err != nil {
		return outcome, false
	}
	p := pruner{}
	at := 0
	for _, each := range r.pieces {
		if last := len(p.cuts) - 1; steps[each.step] && last >= 0 && p.cuts[last][1] == at {
			p.cuts[last][1] += each.size
		} else if steps[each.step] {
			p.cuts = append(p.cuts, [2]int{at, at + each.size})
		}
		at += each.size
	}
	rest := p.prune(head, 0)
	if p.splitsUnit || rest == nil {
		return outcome, false
	}
	checked := merge.FromTrees(f, head, head, head, rest)
	return Outcome{Same: NoStep, Content: checked.Content, LeftInPlace: p.leftInPlace}, checked.Conflict == ""
}

// cutRecords needs no tree, since each line of such a log stands alone.
func (r *ranges) cutRecords(steps map[int]bool) (outcome Outcome, done bool) {
	rest, at := make([]byte, 0, len(r.text)), 0
	for _, each := range r.pieces {
		if !steps[each.step] {
			rest = append(rest, r.text[at:at+each.size]...)
		}
		at += each.size
	}
	if lines, ended := bytes.CutSuffix(rest, []byte("\n")); ended && !bytes.HasSuffix(r.text, []byte("\n")) {
		rest = bytes.TrimSuffix(lines, []byte("\r"))
	}
	return Outcome{Same: NoStep, Content: rest}, len(rest) > 0
}

// pruner removes the units that lie in some ranges of a file.
type pruner struct {
	// cuts holds the ranges that the walk has not passed yet, in order.
	cuts        [][2]int
	splitsUnit  bool
	leftInPlace []string
}

func (p *pruner) prune(unit *content.Unit, start int) *content.Unit {
	end := start + len(unit.Text)
	for len(p.cuts) > 0 && p.cuts[0][1] <= start {
		p.cuts = p.cuts[1:]
	}
	switch {
	case len(p.cuts) == 0 || p.cuts[0][0] >= max(end, start+1):
		return unit
	case p.cuts[0][0] <= start && end <= p.cuts[0][1]:
		return nil
	}
	kind := unit.Kind
	p.splitsUnit = p.splitsUnit || kind.IsLeaf() || kind == content.Row || kind == content.Item || p.cuts[0][0] <= start && (kind == content.Map || kind.IsArray())
	pruned := *unit
	pruned.Children, pruned.Gaps = nil, nil
	at, gap, titles := start+len(unit.Open), "", []string(nil)
	for i, child := range unit.Children {
		if i > 0 {
			at += len(unit.Gaps[i-1])
		}
		kept := p.prune(child, at)
		if kept == nil && (child.Kind == content.Heading || child.Header) {
			kept, titles = child, append(titles, child.Text)
		}
		if kept != nil && len(pruned.Children) > 0 {
			// Of the gaps around what is gone, the wider one parts its neighbours.
			pruned.Gaps = append(pruned.Gaps, widest(gap, unit.Gaps[i-1]))
		}
		if kept != nil && i < len(unit.Gaps) {
			gap = unit.Gaps[i]
		}
		if kept != nil {
			pruned.Children = append(pruned.Children, kept)
		}
		at += len(child.Text)
	}
	if len(pruned.Children) == len(titles) {
		return nil
	}
	p.leftInPlace = append(p.leftInPlace, titles...)
	return content.Joined(pruned)
}

func widest(first, second string) string {
	if strings.Count(first, "\n") > strings.Count(second, "\n") {
		return first
	}
	return second
}
