package slides

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/internal/linediff"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/opc"
)

type comparer struct {
	before, after *deck
	office.Comparison
	// noted has the numbers of the slides that each note is about.
	noted map[string][]int
	order []string
}

func openBoth(before, after []byte) (earlier, later *deck, err error) {
	if earlier, err = open(before); err != nil {
		return nil, nil, err
	}
	later, err = open(after)
	return earlier, later, err
}

// Compare lists what differs between two versions of a presentation.
func Compare(before, after []byte) (office.Comparison, error) {
	earlier, later, err := openBoth(before, after)
	if err != nil {
		return office.Comparison{}, err
	}
	c := &comparer{before: earlier, after: later, noted: map[string][]int{}}
	from := matchSlides(earlier, later)
	for _, each := range steps(from, len(earlier.slides)) {
		at := office.Change{Op: each.op, OldLine: each.old + 1, NewLine: each.new + 1}
		switch each.op {
		case office.Removed:
			at.Section, at.Before = earlier.slides[each.old].name(), cmp.Or(earlier.slides[each.old].text(), "[no text]")
		case office.Added:
			at.Section, at.After = later.slides[each.new].name(), cmp.Or(later.slides[each.new].text(), "[no text]")
		case office.Moved:
			at.Section, at.Before, at.After = later.slides[each.new].name(), fmt.Sprint("slide ", at.OldLine), fmt.Sprint("slide ", at.NewLine)
		}
		if at.Where = "slide"; each.op != "" {
			c.Changes = append(c.Changes, at)
		}
		if each.op == "" || each.op == office.Moved {
			c.slide(earlier.slides[each.old], later.slides[each.new])
		}
	}
	c.wordNotes()
	return c.Comparison, cmp.Or(earlier.pkg.Err(), later.pkg.Err())
}

// step is what became of one thing. Its op is empty if it stayed in its place. Where a version lacks it, the index is that of the thing before.
type step struct {
	op       string
	old, new int
}

// steps goes through two versions of a list, given the earlier index of each later thing.
func steps(from []int, earlierCount int) (all []step) {
	var before, after [][]byte
	for i := range earlierCount {
		before = append(before, fmt.Append(nil, i))
	}
	stays := map[int]bool{}
	for _, i := range from {
		after, stays[i] = append(after, fmt.Append(nil, i)), true
	}
	i, j := 0, 0
	for _, hunk := range append(linediff.Diff(before, after), linediff.Hunk{AStart: earlierCount}) {
		for ; i < hunk.AStart; i, j = i+1, j+1 {
			all = append(all, step{"", i, j})
		}
		for ; i < hunk.AEnd; i++ {
			if !stays[i] {
				all = append(all, step{office.Removed, i, j - 1})
			}
		}
		for ; j < hunk.BEnd; j++ {
			if from[j] < 0 {
				all = append(all, step{office.Added, i - 1, j})
			} else {
				all = append(all, step{office.Moved, from[j], j})
			}
		}
	}
	return all
}

func (c *comparer) slide(was, now *slide) {
	count, noted := len(c.Changes), false
	note := func(differs bool, clause string) {
		if numbers := c.noted[clause]; differs && !slices.Contains(numbers[max(len(numbers)-1, 0):], now.number) {
			if numbers == nil {
				c.order = append(c.order, clause)
			}
			c.noted[clause], noted = append(numbers, now.number), true
		}
	}
	sameProgram := c.before.program == c.after.program
	for _, each := range steps(matchLines(was.lines, now.lines), len(was.lines)) {
		change := office.Change{Op: each.op, Section: now.name(), OldLine: was.number, NewLine: now.number}
		switch each.op {
		case office.Removed:
			change.Where, change.Before = was.lines[each.old].where, was.lines[each.old].text()
		case office.Added:
			change.Where, change.After = now.lines[each.new].where, now.lines[each.new].text()
		default:
			old, kept := was.lines[each.old], now.lines[each.new]
			change.Op, change.Where, change.Before, change.After = office.Modified, kept.where, old.text(), kept.text()
			note(each.op == office.Moved, "the order of the text changed on %s")
			note(old.links != kept.links, "a link changed on %s")
			note(change.Before == change.After && old.emphasis != kept.emphasis && (sameProgram || !kept.isRow && isPartial(old.emphasis, kept.emphasis)), "the formatting changed on %s")
		}
		if change.Before != change.After {
			c.Changes = append(c.Changes, change)
		}
	}
	note(now.hidden && !was.hidden, "the show now skips %s")
	note(was.hidden && !now.hidden, "the show no longer skips %s")
	note(!slices.Equal(was.pictures, now.pictures), "the pictures changed on %s")
	note(!slices.Equal(was.charts, now.charts) || sameProgram && c.before.chartLooks(was) != c.after.chartLooks(now), "a chart changed on %s")
	// Text that has changed brings new markup with it, which says nothing about the formatting.
	hasNewLines := slices.ContainsFunc(c.Changes[count:], func(change office.Change) bool { return change.Op != office.Modified })
	note(sameProgram && !noted && !hasNewLines && c.before.looks(was) != c.after.looks(now), "the formatting changed on %s")
}

// isPartial is false if every character's emphasis changed alike, as when a program spells out what the layout says.
func isPartial(was, now string) bool {
	for i := range min(len(was), len(now)) {
		if was[i]^was[0] != now[i]^now[0] && (was[i] != now[i] || was[0] != now[0]) {
			return true
		}
	}
	return false
}

// looks is the same for slides whose shapes are written alike, whatever their text.
func (d *deck) looks(s *slide) string {
	root := d.pkg.XML(s.part)
	ignored := []string{"id", "name", "embed", "link", "dm", "lo", "qs", "cs", "extLst", "dirty", "err", "lang", "altLang", "smtClean", "r", "fld", "br", "endParaRPr", "normAutofit", "oleObj"}
	runs := map[string]bool{}
	for _, run := range opc.Find(root, "r") {
		runs[cmp.Or(d.pkg.Canonical(s.part, opc.Child(run, "rPr"), ignored...), "<rPr></>")] = true
	}
	layout := opc.Attr(opc.Child(d.pkg.XML(d.pkg.Related(s.part, "slideLayout")), "cSld"), "name")
	return fmt.Sprint(layout, runs, d.pkg.Canonical(s.part, root, append(ignored, "show")...))
}

func (d *deck) chartLooks(s *slide) (sums string) {
	for _, chart := range opc.Find(d.pkg.XML(s.part), "chart") {
		part := d.pkg.Relation(s.part, opc.RelationID(chart)).Target
		if d.digests["looks of "+part] == "" {
			d.digests["looks of "+part] = d.pkg.Digest(part, "axId", "crossAx", "extLst", "externalData")
		}
		sums += d.digests["looks of "+part]
	}
	return sums
}

// design is the same for decks whose masters and themes are written alike.
func (d *deck) design() (sums []string) {
	for _, relation := range d.pkg.Relations(d.pkg.Main()) {
		if relation.Kind() == "slideMaster" {
			sums = append(sums, d.pkg.Digest(relation.Target, "id", "name", "extLst", "fld", "dirty", "lang"), d.pkg.Digest(d.pkg.Related(relation.Target, "theme")))
		}
	}
	slices.Sort(sums)
	return sums
}

func (c *comparer) wordNotes() {
	const most = 6
	for _, clause := range c.order {
		numbers := c.noted[clause]
		where := fmt.Sprint("slide ", numbers[0])
		if last := len(numbers) - 1; last >= most {
			where = fmt.Sprintf("%s and %d other slides", where, last)
		} else if last > 0 {
			where = fmt.Sprintf("slides %s and %d", strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers[:last]), "[]"), " ", ", "), numbers[last])
		}
		c.Notes = append(c.Notes, fmt.Sprintf(clause, where))
	}
	if c.before.program == c.after.program && !slices.Equal(c.before.design(), c.after.design()) {
		c.Notes = append(c.Notes, "the slide master or the theme changed")
	}
	if c.before.macros() != c.after.macros() {
		c.Notes = append(c.Notes, "the macros changed")
	}
}

func (d *deck) macros() string { return d.pkg.Digest(d.pkg.Related(d.pkg.Main(), "vbaProject")) }
