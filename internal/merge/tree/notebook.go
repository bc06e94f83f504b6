package tree

import (
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
)

// withFittingOutputs gives a merged cell the outputs of a side that ran its source, or none.
func withFittingOutputs(v versions, members []*content.Unit) []*content.Unit {
	merged := &content.Unit{Children: members}
	if v.theirs == nil || v.mine == nil || v.base != nil && (v.theirs.Text == v.base.Text || v.mine.Text == v.base.Text) {
		return members
	}
	var ran *content.Unit
	for _, side := range []*content.Unit{v.theirs, v.mine} {
		fits := sourceOf(side) == sourceOf(merged)
		if fresh := v.base == nil || outputsOf(side) != outputsOf(v.base); fits && (fresh || ran == nil && sourceOf(side) == sourceOf(v.base)) {
			ran = side
		}
	}
	members = slices.Clone(members)
	for i, member := range members {
		if member.Kind != content.Output {
			continue
		}
		fitting := *member
		if from := ran.Child(member.Key); from != nil {
			fitting.Text, fitting.Value = from.Text, from.Value
		} else {
			fitting.Text = cleared(member)
		}
		members[i] = &fitting
	}
	return members
}

func sourceOf(cell *content.Unit) string {
	var source strings.Builder
	if unit := cell.Child("source"); unit != nil {
		unit.Walk(func(part *content.Unit, _ int) bool {
			if part.Kind.IsLeaf() {
				source.WriteString(part.Value + "\n")
			}
			return true
		})
	}
	return source.String()
}

func outputsOf(cell *content.Unit) string {
	var outputs strings.Builder
	for _, member := range cell.Children {
		if member.Kind == content.Output {
			outputs.WriteString(member.Text)
		}
	}
	return outputs.String()
}

// cleared returns a member as a cell that has never run has it.
func cleared(member *content.Unit) string {
	_, value, _ := strings.Cut(member.Text, ":")
	name := strings.TrimSuffix(member.Text, strings.TrimLeft(value, " "))
	if member.Key == "outputs" {
		return name + "[]"
	}
	return name + "null"
}
