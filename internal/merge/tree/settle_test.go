package tree_test

import (
	"testing"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/merge/tree"
)

func TestSettleTakesASideAtEachPlace(t *testing.T) {
	var base *content.Unit
	label := func(text string, version int64) *content.Unit {
		parsed, err := format.Markdown.Parse(text, base)
		if err != nil {
			t.Fatal(err)
		}
		labelled, _ := content.Inherit(base, parsed, version, content.Forward)
		return labelled
	}
	base = label("Sales rose 4%. Costs fell 1%. It rained.\n", 1)
	theirs, mine := label("Sales rose 5%. Costs fell 2%. It rained.\n", 2), label("Sales rose 6%. Costs fell 3%. It snowed.\n", 3)
	settled := tree.Settle(base, theirs, mine, tree.Rules{}, func(place tree.Place) bool { return place.Mine == "Sales rose 6%." })
	if want := "Sales rose 6%. Costs fell 2%. It snowed.\n"; settled.Root.Text != want {
		t.Errorf("got %q, want %q", settled.Root.Text, want)
	}
}
