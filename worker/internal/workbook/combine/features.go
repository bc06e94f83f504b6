package combine

import (
	"cmp"
	"slices"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/delta"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// scope merges the features of one sheet, or those of the workbook if sheet is nil.
type scope struct {
	*merger
	sheet *sheet
	// copies are the guest's features that the host gets, once it has lost those that they replace.
	copies []*book.Feature
}

func (m *merger) mergeFeatures() {
	(&scope{merger: m}).merge([2][]delta.Pair{m.deltas[Theirs].Features, m.deltas[Mine].Features}, [2][]*book.Feature{m.sides[Theirs].Features, m.sides[Mine].Features})
	for _, s := range m.sheets {
		var pairs [2][]delta.Pair
		var all [2][]*book.Feature
		for _, side := range both() {
			if s.sides[side] == nil {
				continue
			}
			if all[side], pairs[side] = s.sides[side].Features, s.deltas[side].Features; s.base == nil {
				pairs[side] = asAdded(all[side])
			}
		}
		(&scope{merger: m, sheet: s}).merge(pairs, all)
	}
}

func asAdded(features []*book.Feature) (pairs []delta.Pair) {
	for _, f := range features {
		if !f.Passive {
			pairs = append(pairs, delta.Pair{After: f})
		}
	}
	return pairs
}

func (c *scope) merge(pairs [2][]delta.Pair, all [2][]*book.Feature) {
	var added [2][]*book.Feature
	for _, side := range both() {
		for _, f := range all[side] {
			c.follow(side, f)
		}
		for _, pair := range pairs[side] {
			if pair.Before == nil {
				added[side] = append(added[side], pair.After)
			}
		}
	}
	// Both lists start with the base's features, in one order.
	for i := range len(pairs[Theirs]) - len(added[Theirs]) {
		c.mergeExisting([2]delta.Pair{pairs[Theirs][i], pairs[Mine][i]})
	}
	c.mergeAdded(added)
	for _, f := range c.copies {
		if host := c.sides[c.host]; !host.CanCopy(c.sides[c.guest], f) {
			c.cannotCarry(f)
		} else if c.sheet == nil {
			f.CopyTo(host, nil)
		} else {
			f.CopyTo(host, c.sheet.out)
		}
	}
}

func (c *scope) within(f *book.Feature) string {
	if c.sheet == nil {
		return f.Label()
	}
	return c.sheet.name + "!" + f.Label()
}

func (c *scope) cannotCarry(f *book.Feature) {
	c.refuse("a change to %s cannot be carried into the other side's file", c.within(f))
}

func (c *scope) placeOf(base *book.Feature, sides [2]*book.Feature) office.Place {
	var texts [2]string
	for side, f := range sides {
		if f != nil {
			texts[side] = cmp.Or(f.Describe(), "changed")
		}
	}
	return place(c.within(cmp.Or(sides[Theirs], sides[Mine])), base.Describe(), texts)
}

// follow moves what is never compared along with its cells.
func (c *scope) follow(side Side, f *book.Feature) {
	if f.Pinned && side == c.host {
		if to := c.fromSide[side][formula.SheetKey(c.sheet.sides[side].Name)]; to.Rows != nil || to.Columns != nil {
			c.refuse("the rows or columns of %s cannot be moved for certain", c.within(f))
		}
	}
	if !f.Passive || !c.shifts {
		return
	}
	for _, ref := range f.Refs {
		shifted, _ := c.shift(side, c.sheet, ref, false)
		if len(shifted) > 0 || ref.Text == "" {
			c.point(side, f, ref, shifted)
		} else if side == c.host {
			c.remove(f)
		}
	}
}

// point sets a reference of one side's feature.
func (c *scope) point(side Side, f *book.Feature, ref *book.Ref, to formula.Formula) {
	if ref.Meaning(to) == ref.Meaning(formula.Parse(ref.Text)) {
		return
	}
	was, _ := f.Area()
	ref.Set(to.String())
	if now, _ := f.Area(); f.Rigid && now.Columns.Len() != was.Columns.Len() {
		c.refuse("one side added or deleted columns in %s, which the other side changed too", c.within(f))
	}
	c.recalculates = c.recalculates || side == c.host && affectsResults(f)
}

func affectsResults(f *book.Feature) bool {
	return f.Kind == book.DefinedName || f.Kind == book.Table || f.Kind == book.Chart || f.Kind == book.Calculation || f.Kind == book.Macros
}

// remove takes a feature, which may be nil, out of the host.
func (c *scope) remove(f *book.Feature) {
	if f != nil && f.Remove == nil {
		c.cannotCarry(f)
	} else if f != nil {
		f.Remove()
		c.recalculates = c.recalculates || affectsResults(f)
	}
}

// keep makes one side's feature that of the result, in place of the host's. Without a feature, the result has none.
func (c *scope) keep(side Side, sides [2]*book.Feature, refs []formula.Formula) {
	f := sides[side]
	isGone := f == nil || len(refs) > 0 && len(refs[0]) == 0 && f.Refs[0].Role == book.Areas
	if side == c.guest || isGone {
		c.remove(sides[c.host])
	}
	if isGone {
		return
	}
	for i, ref := range f.Refs {
		c.point(side, f, ref, refs[i])
	}
	if side == c.guest {
		c.copies, c.recalculates = append(c.copies, f), c.recalculates || affectsResults(f)
	}
}

// shiftAll returns all the references of a side's feature, which may be nil, as the result must spell them.
func (c *scope) shiftAll(side Side, f *book.Feature, isOwn bool) (refs []formula.Formula, worst problem) {
	for i := 0; f != nil && i < len(f.Refs); i++ {
		shifted, damage := c.shift(side, c.sheet, f.Refs[i], isOwn)
		refs, worst = append(refs, shifted), cmp.Or(worst, problemOf(damage))
	}
	return refs, worst
}

// settle asks about a feature, and keeps the chosen side's.
func (c *scope) settle(base *book.Feature, sides [2]*book.Feature, troubled Side, trouble problem) {
	conflict := c.placeOf(base, sides)
	if troubled == Mine {
		conflict.Mine += trouble.remark()
	} else {
		conflict.Theirs += trouble.remark()
	}
	chosen := c.ask(trouble.reason(), conflict)
	refs, _ := c.shiftAll(chosen, sides[chosen], false)
	c.keep(chosen, sides, refs)
}

func (c *scope) mergeExisting(pairs [2]delta.Pair) {
	base, sides := pairs[Theirs].Before, [2]*book.Feature{pairs[Theirs].After, pairs[Mine].After}
	if sides == [2]*book.Feature{} {
		return
	}
	if pairs[Mine].IsChanged() && !pairs[Theirs].IsChanged() {
		c.carried(Mine, "%s", base.Label())
	}
	if sides[Theirs] != nil && sides[Mine] != nil {
		c.mergeKept(pairs)
		return
	}
	keeper := Theirs
	if sides[keeper] == nil {
		keeper = Mine
	}
	lacking, isChanged := pairs[keeper.Other()], pairs[keeper].IsChanged()
	refs, trouble := c.shiftAll(keeper, sides[keeper], isChanged)
	switch {
	case lacking.Dropped && keeper == c.guest && !isChanged:
	case lacking.Dropped && (trouble == none || !isChanged):
		c.keep(keeper, sides, refs)
	case lacking.MayBeDropped && !c.choices.IsUndo:
		c.settle(base, sides, keeper.Other(), mayBeDropped)
	case isChanged:
		c.settle(base, sides, keeper, clash)
	default:
		c.remove(sides[c.host])
	}
}

// mergeKept is for a feature that both sides still have.
func (c *scope) mergeKept(pairs [2]delta.Pair) {
	base, sides := pairs[Theirs].Before, [2]*book.Feature{pairs[Theirs].After, pairs[Mine].After}
	winner := c.host
	if pairs[c.guest].Edited && !pairs[c.host].Edited {
		winner = c.guest
	}
	editedAlike := pairs[Theirs].Edited && pairs[Mine].Edited && c.saySame(sides)
	// The finer points of the host's chart cannot be compared with the base's, so the guest's finer points may not replace them.
	isGuess := winner == c.guest && base.Kind == book.Chart && book.SameText(base.Text, sides[winner].Text) && !c.deltas[c.host].SameProgram() && !c.sides[c.host].IsOpenpyxl()
	if pairs[Theirs].Edited && pairs[Mine].Edited && !editedAlike || isGuess && pairs[winner].Repointed != nil {
		c.settle(base, sides, winner, clash)
		return
	}
	// An edit of a chart or a rule may have changed what each of its references stands for.
	own, other := pairs[winner], pairs[winner.Other()]
	isReshaped := own.Repointed == nil || own.Edited && !book.SameText(base.Text, own.After.Text) && base.Kind != book.Table
	refs, _ := c.shiftAll(winner, sides[winner], false)
	for i := range refs {
		merged, side, trouble := c.mergeRef(pairs, winner, i, isReshaped && i > 0)
		if trouble != none {
			c.settle(base, sides, side, trouble)
			return
		}
		refs[i] = merged
	}
	if own.Repointed == nil && !editedAlike && slices.Contains(other.Repointed[min(1, len(other.Repointed)):], true) {
		c.settle(base, sides, winner, clash)
		return
	}
	c.keep(winner, sides, refs)
}

// mergeRef merges one reference of a feature, unless it must be the winner's alone.
func (c *scope) mergeRef(pairs [2]delta.Pair, winner Side, i int, isWinners bool) (formula.Formula, Side, problem) {
	base, own := pairs[Theirs].Before, ""
	if c.sheet != nil {
		own = c.sheet.base.Name
	}
	var r references
	for _, side := range both() {
		if pair := pairs[side]; i < len(pair.After.Refs) {
			r.changed[side] = pair.Repointed == nil || pair.Repointed[i]
			if pair.Repointed == nil && i == 0 && len(base.Refs) > 0 {
				r.changed[side] = pair.After.Refs[0].Text != base.Refs[0].Text
			}
			r.sides[side], r.damage[side] = c.shift(side, c.sheet, pair.After.Refs[i], r.changed[side])
		}
	}
	if i < len(base.Refs) {
		r.base, _ = base.Refs[i].Shift(own, c.fromBase)
	}
	if ref := pairs[winner].After.Refs[i]; r.changed == [2]bool{} && (ref.Role == book.Anchor || ref.Role == book.Areas && len(r.base) != 1) {
		return r.sides[winner], winner, none
	}
	// Where the winner rewrote the list, the other's entry at this index is another thing, and must be unchanged.
	if isWinners && r.changed[winner] && r.changed[winner.Other()] && r.sides[Theirs].Meaning() != r.sides[Mine].Meaning() {
		return nil, winner, clash
	}
	side, merged, trouble := c.mergeReferences(c.sheet, r, winner)
	return merged, side, trouble
}

// saySame compares two sides' features, apart from their references.
func (c *scope) saySame(sides [2]*book.Feature) bool {
	theirs, mine := sides[Theirs], sides[Mine]
	return book.SameText(theirs.Text, mine.Text) && len(theirs.Refs) == len(mine.Refs) &&
		(c.sides[Theirs].Program != c.sides[Mine].Program || theirs.SameDetail(mine))
}

// mergeAdded keeps what each side added. If both added the same thing it is kept once, and two that cannot both be are a conflict.
func (c *scope) mergeAdded(added [2][]*book.Feature) {
	slot := func(side Side, f *book.Feature) [3]string {
		if refs, _ := c.shiftAll(side, f, false); !f.Named && len(refs) > 0 {
			return [3]string{f.Kind, "", f.Refs[0].Meaning(refs[0])}
		}
		return [3]string{f.Kind, formula.SheetKey(f.Name)}
	}
	rivals, settled := map[[3]string][]*book.Feature{}, map[*book.Feature]bool{}
	for _, f := range added[Theirs] {
		rivals[slot(Theirs, f)] = append(rivals[slot(Theirs, f)], f)
	}
	for _, mine := range added[Mine] {
		for _, theirs := range rivals[slot(Mine, mine)] {
			if !settled[theirs] && !settled[mine] && c.mergeRivals([2]*book.Feature{theirs, mine}) {
				settled[theirs], settled[mine] = true, true
			}
		}
	}
	for _, side := range both() {
		for _, f := range slices.DeleteFunc(added[side], func(f *book.Feature) bool { return settled[f] }) {
			var sides [2]*book.Feature
			sides[side] = f
			c.carried(side, "new %s", f.Label())
			if refs, trouble := c.shiftAll(side, f, true); trouble == none {
				c.keep(side, sides, refs)
			} else {
				c.settle(nil, sides, side, trouble)
			}
		}
	}
}

// mergeRivals reports whether two features that the sides added at one place became one.
func (c *scope) mergeRivals(sides [2]*book.Feature) bool {
	var refs [2][]formula.Formula
	for _, side := range both() {
		refs[side], _ = c.shiftAll(side, sides[side], false)
	}
	switch {
	case c.saySame(sides) && slices.EqualFunc(refs[Theirs], refs[Mine], func(a, b formula.Formula) bool { return a.Meaning() == b.Meaning() }):
		c.keep(c.host, sides, refs[c.host])
	case sides[Mine].Named || sides[Mine].Exclusive:
		c.settle(nil, sides, Mine, clash)
	default:
		return false
	}
	return true
}
