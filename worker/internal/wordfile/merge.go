package wordfile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"bothy.example/bothy/internal/office"
)

// three is one thing as the base, the host and the donor have it.
type three[T any] struct{ base, host, donor T }

func each3[T, U any](v three[T], get func(T) U) three[U] {
	return three[U]{get(v.base), get(v.host), get(v.donor)}
}

// findings is what merging some part has to report.
type findings struct {
	places   []office.Place
	carried  []string
	keptBoth bool
	// reason is that of the first place.
	reason string
}

func (f *findings) add(more findings) {
	f.places, f.carried = append(f.places, more.places...), append(f.carried, more.carried...)
	f.keptBoth, f.reason = f.keptBoth || more.keptBoth, cmp.Or(f.reason, more.reason)
}

type merger struct {
	three[*document]
	hostIsMine bool
	choices    office.Choices
	found      findings
	// why names the first change that cannot be carried.
	why string
	// annexes has the merged form of each annex that changes, by the host's version of it if there is one.
	annexes map[*annex]*annex
	stories map[three[*block]]mergedStory
}

// Merge combines the changes that two sides made to a Word file.
func Merge(base, theirs, mine []byte, choices office.Choices) (office.Result, error) {
	docs, err := openVersions(base, theirs, mine)
	if err != nil {
		return office.Result{}, err
	}
	m := &merger{three: three[*document]{docs[0], docs[1], docs[2]}, choices: choices, annexes: map[*annex]*annex{}, stories: map[three[*block]]mergedStory{}}
	// Changes are hard to see in a file that another program has saved, so that file is the one to keep.
	if m.noiseIn(m.donor) > m.noiseIn(m.host) {
		m.host, m.donor, m.hostIsMine = m.donor, m.host, true
	}
	body := m.story(three[*block]{m.base.body, m.host.body, m.donor.body})
	m.mergeAnnexes()
	m.found.carried = append(m.found.carried, carriedWithoutText(docs[0], docs[1], docs[2])...)
	var file []byte
	switch {
	case bytes.Equal(base, mine), bytes.Equal(theirs, mine):
		file, m.found, m.why = theirs, findings{}, ""
	case bytes.Equal(base, theirs):
		file, m.found, m.why = mine, findings{carried: m.found.carried}, ""
	default:
		file, err = m.write(body)
	}
	if err = cmp.Or(failure(docs...), err); err != nil {
		return office.Result{}, err
	}
	return m.result(file), nil
}

func (m *merger) write(body *block) ([]byte, error) {
	if m.host.pkg.IsSigned() || m.donor.pkg.IsSigned() {
		m.refuse("one side has a digital signature, which a merge would break")
	} else if m.host.main.element.NamespaceURI() != m.donor.main.element.NamespaceURI() {
		m.refuse("one side is in the Strict Open XML format, and the other is not")
	}
	w := newWriter(m.host, m.annexes)
	w.base, w.donor = m.base, m.donor
	m.mergeStyles(w)
	m.mergeLists(w)
	m.mergeParts(w)
	if m.why != "" || len(m.found.places) > 0 {
		return nil, nil
	}
	file, err := w.write(body)
	m.refuse(w.why)
	return file, err
}

func (m *merger) result(file []byte) office.Result {
	if m.why != "" {
		return office.Result{Conflict: office.Binary, Why: m.why}
	}
	if len(m.found.places) > 0 {
		seen := map[office.Place]bool{}
		return office.Result{Conflict: m.found.reason, Places: slices.DeleteFunc(m.found.places, func(place office.Place) bool {
			place.Line = 0
			repeated := seen[place]
			seen[place] = true
			return repeated
		})}
	}
	slices.Sort(m.found.carried)
	return office.Result{Content: file, KeptBoth: m.found.keptBoth, Carried: slices.Compact(m.found.carried)}
}

func (m *merger) refuse(why string) { m.why = cmp.Or(m.why, why) }

// noiseIn ranks how much of a side has changed only because it was saved.
func (m *merger) noiseIn(side *document) int {
	switch {
	case side.program != m.base.program:
		return 2
	case side.byLibreOffice:
		return 1
	}
	return 0
}

func (m *merger) isExact(side *document) bool { return side.spellsLike(m.base) }

// sidesOf puts the host's and the donor's version of something in the order theirs, mine. It also does the reverse.
func sidesOf[T any](m *merger, host, donor T) (theirs, mine T) {
	if m.hostIsMine {
		return donor, host
	}
	return host, donor
}

// takesDonor asks for the choice at a conflict. Without one, it records the place and takes theirs for now.
func (m *merger) takesDonor(reason string, line int, within string, texts three[string]) bool {
	place := office.Place{Line: line, Within: within, Base: texts.base}
	place.Theirs, place.Mine = sidesOf(m, texts.host, texts.donor)
	side := m.choices.For(place)
	if side == "" {
		m.found.add(findings{places: []office.Place{place}, reason: reason})
	}
	return (side == office.Mine) != m.hostIsMine
}

// positionOf is where a block is in theirs, or else in another version. Any of the blocks may be nil.
func (m *merger) positionOf(v three[*block]) position {
	theirs, mine := sidesOf(m, v.host, v.donor)
	if found := cmp.Or(theirs, v.base, mine); found != nil {
		return found.position
	}
	return position{}
}

// format gives the host's format the donor's changes. Any of the formats may be nil.
func (m *merger) format(v three[*format], line int, within func() string) *format {
	if v.host == nil || v.donor == nil || v.host.print() == v.donor.print() {
		return cmp.Or(v.host, v.donor)
	} else if v.base == nil {
		v.base = m.base.main.at(nil).asFormat(v.host.tag, styleContext{})
	}
	if v.base.print() == v.donor.print() {
		return v.host
	}
	byDonor, byHost, between := v.base.changes(v.donor), v.base.changes(v.host), v.host.changes(v.donor)
	var taken, contested []string
	for _, name := range keysOf(v.base.exactly(), v.donor.exactly()) {
		meant := slices.Contains(byDonor, name)
		switch written := v.donor.exactly()[name]; {
		case written == v.base.exactly()[name], written == v.host.exactly()[name], !meant && !m.isExact(m.donor):
		case !slices.Contains(byHost, name):
			taken = append(taken, name)
		case !meant || !slices.Contains(between, name):
		case !listed("tcW tblW tblInd", name) || m.host.spellsLike(m.donor):
			contested = append(contested, name)
		case m.isExact(m.donor):
			// The host's program has only worked out the widths again.
			taken = append(taken, name)
		}
	}
	if len(contested) > 0 && m.takesDonor(office.BothEdited, line, within(), each3(v, func(f *format) string { return f.describe(contested) })) {
		taken = append(taken, contested...)
	}
	if len(taken) == 0 {
		return v.host
	}
	return v.host.with(taken, v.donor)
}

// carriedWithoutText names mine's moves, comments and changes of formatting that theirs lacks.
func carriedWithoutText(base, theirs, mine *document) []string {
	namesIn := func(side *document) []string {
		found := compare(base, side)
		names := found.notes.clauses()
		for _, change := range found.changes {
			if change.Op == office.Moved {
				names = append(names, fmt.Sprint("move ", change.Before, change.Where))
			}
		}
		for _, each := range slices.Concat(base.annexes, side.annexes) {
			if (base.byID[each.id] == nil || side.byID[each.id] == nil) && each.id != blankHeader+each.kind {
				names = append(names, each.kind+" "+each.id)
			}
		}
		return names
	}
	names := namesIn(mine)
	if len(names) == 0 {
		return nil
	}
	has := map[string]bool{}
	for _, name := range namesIn(theirs) {
		has[name] = true
	}
	return slices.DeleteFunc(names, func(name string) bool { return has[name] })
}
