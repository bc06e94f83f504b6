package merge

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/testenv/entries"
)

// Where entries have no names, two changes by one side can give the same text as another
// change, such as an edit. So a side makes several changes only if the entries are numbered.
func TestMergeAgainstAModelOfEntries(t *testing.T) {
	styles, counts := entries.Styles(), map[string]int{}
	for seed := range 12_000 {
		style, random := styles[seed%len(styles)], rand.New(rand.NewPCG(uint64(seed), 7))
		if format.Of(style.Path) == format.Lines {
			continue
		}
		base := entries.New(random, style)
		theirs, mine := base.Fork(random), base.Fork(random)
		for i, side := range []*entries.Model{theirs, mine} {
			side.Act(entries.Change(1 + i))
			for style.Numbered && random.IntN(2) == 0 {
				side.Act(entries.Change(1 + i))
			}
		}
		want := base.Merge(theirs, mine)

		got := Text(style.Path, []byte(base.Text()), []byte(theirs.Text()), []byte(mine.Text()), Options{KeepBoth: defaultKeepBoth()})

		switch {
		case want.Alike, theirs.Text() == mine.Text(), got.Conflict != "" && want.Collides:
			counts["either"]++
		case got.Conflict != "":
			counts["refused"]++
		default:
			counts["right"]++
			assert.True(t, want.Accepts(string(got.Content)), "seed %d\n%s\n%s\n%s\n%s", seed, base.Text(), theirs.Text(), mine.Text(), got.Content)
		}
	}
	t.Log(counts)
	assert.Less(t, 20*counts["refused"], counts["refused"]+counts["right"])
}
