package merge

import (
	"bytes"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/content/format/prose"
	"bothy.example/bothy/internal/merge/tree"
)

// The versions that label the three trees.
const (
	baseVersion = iota + 1
	theirVersion
	myVersion
)

// unitMerge is one merge by units.
type unitMerge struct {
	format format.Format
	rules  tree.Rules
	marks  markers
	// addedTo is the path of a file that both sides created.
	addedTo string
	choices Choices
}

// mergeUnits reports false if the file has no units, or if a version does not parse.
func mergeUnits(path string, all sides, opts Options, marks markers) (result Result, parsed bool) {
	u := unitMerge{format: format.Of(path), marks: marks, choices: opts.Choices}
	if u.format == format.Lines {
		return Result{}, false
	}
	u.rules = tree.Rules{KeepBoth: u.format.IsData() || opts.keepsBoth(path), Prose: u.format.IsProse(), MayOverlap: opts.MayOverlap, BaseText: string(all.base)}
	if opts.Added {
		u.addedTo = path
	}
	// Most merges touch a small part of a long file. A conflict is worked out again in the whole, to say where it is.
	head, window, tail := all.window(u.format)
	if len(head)+len(tail) > 0 && len(opts.Choices) == 0 {
		if result, parsed = u.merge(window); parsed && result.Conflict == "" {
			result.Content = slices.Concat(head, result.Content, tail)
			return result, true
		}
	}
	if result, parsed = u.merge(all); !parsed && (u.format == format.CSV || u.format == format.TSV) {
		return u.mergeAppendedRows(all)
	}
	return result, parsed
}

// mergeAppendedRows is for a table with too many cells to parse. If both sides only added rows at its end, a sample of its rows stands for the rest.
func (u unitMerge) mergeAppendedRows(all sides) (result Result, parsed bool) {
	sample := sampleRows(all.base)
	theirs, theyAppended := bytes.CutPrefix(all.theirs, all.base)
	mine, iAppended := bytes.CutPrefix(all.mine, all.base)
	if sample == nil || !theyAppended || !iAppended {
		return Result{}, false
	}
	result, parsed = u.merge(sides{sample, slices.Concat(sample, theirs), slices.Concat(sample, mine)})
	added, intact := bytes.CutPrefix(result.Content, sample)
	if !parsed || !intact || result.Conflict != "" {
		return Result{}, false
	}
	return Result{Content: slices.Concat(all.base, added), KeptBoth: result.KeptBoth}, true
}

func (u unitMerge) merge(all sides) (result Result, parsed bool) {
	base, err := u.format.Parse(string(all.base), nil)
	if err != nil {
		return Result{}, false
	}
	base, _ = content.Inherit(nil, base, baseVersion, content.Forward)
	result, ambiguous, err := u.read(base, all, content.Forward)
	if err != nil || !ambiguous || result.Conflict != "" {
		return result, err == nil
	}
	other, _, err := u.read(base, all, content.Backward)
	if other.Conflict != "" {
		return other, err == nil
	} else if !bytes.Equal(other.Content, result.Content) {
		return u.marks.wholeFiles(all, Ambiguous), err == nil
	}
	return result, err == nil
}

// read merges under one reading, and reports whether the other may give another result.
func (u unitMerge) read(base *content.Unit, all sides, reading content.Reading) (result Result, ambiguous bool, err error) {
	var trees [2]*content.Unit
	for i, side := range [][]byte{all.theirs, all.mine} {
		parsed, err := u.format.Parse(string(side), base)
		if err != nil {
			return Result{}, false, err
		}
		var unsure bool
		trees[i], unsure = content.InheritApart(base, parsed, int64(theirVersion+i), reading)
		ambiguous = ambiguous || unsure
	}
	theirs, mine := trees[0], trees[1]
	if u.addedTo != "" && !mayJoin(u.addedTo, u.format, theirs, mine) {
		return u.marks.wholeFiles(all, BothAdded), false, nil
	}
	outcome := tree.Merge(base, theirs, mine, u.rules)
	result = u.marks.resultOf(u.format, outcome, all, theirs, mine)
	if takeMine, ok := u.choices.sidesAt(result); ok {
		// Settle meets the places in the same order.
		next := -1
		settled := tree.Settle(base, theirs, mine, u.rules, func(tree.Place) bool { next++; return takeMine[next] })
		if clean := u.marks.resultOf(u.format, tree.Outcome{Theirs: settled.Root, KeptBoth: settled.KeptBoth}, all, theirs, mine); clean.Conflict == "" {
			result = clean
		}
	}
	return result, ambiguous, nil
}

// FromTrees checks and writes out a clean merge of three trees that the caller has labelled.
func FromTrees(f format.Format, base, theirs, mine, merged *content.Unit) Result {
	all := sides{[]byte(base.Text), []byte(theirs.Text), []byte(mine.Text)}
	marks := newMarkers(Options{}, all.lineEnd())
	result := marks.resultOf(f, tree.Outcome{Theirs: merged}, all, theirs, mine)
	if result.Conflict == "" && mixesEncodings(all, result.Content) {
		return marks.wholeFiles(all, Encoding)
	}
	return result
}

func (m markers) resultOf(f format.Format, outcome tree.Outcome, all sides, theirs, mine *content.Unit) Result {
	// textOf returns nil for a tree that must not land.
	textOf := func(merged *content.Unit) []byte {
		if !tree.IsSound(f, merged, theirs, mine) || f == format.Markdown && (definesTwice(merged.Text, theirs.Text, mine.Text) || repeatsSetting(merged, theirs, mine)) {
			return nil
		}
		return []byte(all.withLineEnds(all.withRowEnds(f, merged, theirs, mine)))
	}
	if len(outcome.Places) == 0 {
		if merged := textOf(outcome.Theirs); merged != nil {
			return Result{Content: merged, KeptBoth: outcome.KeptBoth}
		}
		return m.wholeFiles(all, InvalidResult)
	}
	result := Result{Conflict: BothEdited, Theirs: textOf(outcome.Theirs), Mine: textOf(outcome.Mine), separate: !outcome.Tangled}
	if result.Theirs == nil || result.Mine == nil || bytes.Equal(result.Theirs, result.Mine) {
		result.Theirs, result.Mine, result.separate = all.theirs, all.mine, false
	}
	result.Content, _ = m.everyDifference(result.Theirs, result.Mine)
	line, at := 1, 0
	for _, place := range outcome.Places {
		line, at = line+bytes.Count(all.theirs[at:place.Offset], []byte("\n")), place.Offset
		result.Places = append(result.Places, PlaceAt(line, place))
	}
	return result
}

// PlaceAt describes a conflict between trees, given its line.
func PlaceAt(line int, place tree.Place) Place {
	return Place{line, strings.Join(place.Within, " > "), place.Base, place.Mine, place.Theirs}
}

// definesTwice reports whether the sides each defined one link or footnote, so that one's references would lead to the other's text.
func definesTwice(merged, theirs, mine string) bool {
	if !strings.Contains(merged, "]:") {
		return false
	}
	inTheirs, inMine := prose.Definitions(theirs), prose.Definitions(mine)
	for label, count := range prose.Definitions(merged) {
		if count > max(1, inTheirs[label], inMine[label]) {
			return true
		}
	}
	return false
}

// repeatsSetting is for front matter that does not parse, and so has merged by lines.
func repeatsSetting(merged, theirs, mine *content.Unit) bool {
	settings := func(root *content.Unit) []byte {
		if front := root.Child(prose.FrontMatter); front != nil && front.Kind == content.Code {
			return []byte(front.Text)
		}
		return nil
	}
	return repeatsKey(settings(merged), settings(theirs), settings(mine))
}
