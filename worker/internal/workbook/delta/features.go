package delta

import (
	"slices"
	"strings"

	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// Pair is one feature in two versions. Before is nil for a new one, and After for one that is gone.
type Pair struct {
	Before, After *book.Feature
	// Dropped means that the feature is gone only because the program that saved the later version cannot keep it.
	Dropped bool
	// MayBeDropped means that nothing shows whether someone removed it.
	MayBeDropped bool
	// Edited means that something other than its references changed.
	Edited bool
	// Repointed says of each reference whether someone changed it. It is nil if their number changed.
	Repointed []bool
}

// IsChanged reports whether someone added, removed or changed the feature.
func (p Pair) IsChanged() bool {
	return !p.Dropped && (p.Before == nil || p.After == nil || p.Edited || slices.Contains(p.Repointed, true))
}

// candidate is a feature with its references as the later version would spell them.
type candidate struct {
	*book.Feature
	refs    []string
	partner *candidate
}

// tornMark makes a reference differ from all others.
const tornMark = "\x01"

func candidates(features []*book.Feature, own string, m formula.Mapping) (found []*candidate) {
	for _, f := range features {
		if f.Passive {
			continue
		}
		c := &candidate{Feature: f}
		for _, ref := range f.Refs {
			shifted, damage := ref.Shift(own, m)
			c.refs = append(c.refs, ref.Meaning(shifted))
			if damage == formula.Torn {
				c.refs[len(c.refs)-1] += tornMark
			}
		}
		found = append(found, c)
	}
	return found
}

// identities are the ways to know a feature again, from the surest. An empty text means that a way does not apply.
func identities() []func(*candidate) string {
	unnamed := func(identity func(*candidate) string) func(*candidate) string {
		return func(c *candidate) string {
			if c.Named || len(c.refs) == 0 {
				return ""
			}
			return identity(c)
		}
	}
	return []func(*candidate) string{
		func(c *candidate) string {
			if c.Named {
				return "named " + strings.ToUpper(c.Name)
			}
			return "whole " + c.Text + "\n" + strings.Join(c.refs, "\n")
		},
		unnamed(func(c *candidate) string { return strings.Join(c.refs, "\n") }),
		unnamed(func(c *candidate) string { return c.Text + strings.Join(c.refs[1:], "\n") }),
		unnamed(func(c *candidate) string { return c.refs[0] }),
		unnamed(func(c *candidate) string { return c.Text }),
		unnamed(func(c *candidate) string { return strings.Join(c.refs[1:], "\n") }),
	}
}

func (d *Delta) pairFeatures(own string, before, after []*book.Feature) (pairs []Pair) {
	earlier, later := candidates(before, own, d.Mapping), candidates(after, "", nil)
	for round, identity := range identities() {
		pairBy(earlier, later, identity, round == 0)
	}
	for _, c := range earlier {
		pairs = append(pairs, d.compareFeatures(c))
	}
	for _, c := range later {
		if c.partner == nil {
			pairs = append(pairs, Pair{After: c.Feature})
		}
	}
	return pairs
}

// pairBy pairs the features that share an identity with one other, or in order if any of them will do.
func pairBy(earlier, later []*candidate, identity func(*candidate) string, areAlike bool) {
	groups := map[[2]string]*[2][]*candidate{}
	for version, list := range [][]*candidate{earlier, later} {
		for _, c := range list {
			if key := [2]string{c.Kind, identity(c)}; c.partner == nil && key[1] != "" {
				if groups[key] == nil {
					groups[key] = new([2][]*candidate)
				}
				groups[key][version] = append(groups[key][version], c)
			}
		}
	}
	for _, group := range groups {
		for i := 0; i < min(len(group[0]), len(group[1])) && (areAlike || len(group[0])+len(group[1]) == 2); i++ {
			group[0][i].partner, group[1][i].partner = group[1][i], group[0][i]
		}
	}
}

func (d *Delta) compareFeatures(before *candidate) Pair {
	pair, after := Pair{Before: before.Feature}, before.partner
	if after == nil {
		pair.Dropped = before.Fragile && (d.After.IsOpenpyxl() || !d.SameProgram() && before.Kind != book.Shape)
		// Without its imaging library, openpyxl drops every picture.
		pair.MayBeDropped = before.Kind == book.Picture && d.After.IsOpenpyxl() && !hasPictures(d.After)
		return pair
	}
	pair.After = after.Feature
	pair.Edited = !book.SameText(before.Text, after.Text) || len(before.refs) != len(after.refs) || d.SameProgram() && !before.SameDetail(after.Feature)
	if len(before.refs) == len(after.refs) {
		pair.Repointed = make([]bool, len(before.refs))
		for i := range before.refs {
			pair.Repointed[i] = before.refs[i] != after.refs[i]
		}
	}
	return pair
}

func hasPictures(b *book.Book) bool {
	return slices.ContainsFunc(b.Sheets, func(s *book.Sheet) bool {
		return slices.ContainsFunc(s.Features, func(f *book.Feature) bool { return f.Kind == book.Picture })
	})
}
