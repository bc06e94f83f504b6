package axis

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// The model gives each line a number of its own, and knows where each went.
func TestEditedTablesAreAlignedRightlyOrWithDoubt(t *testing.T) {
	doubts, lines := 0, 0
	for seed := range uint64(3000) {
		rng := rand.New(rand.NewPCG(seed, 1))
		next := uint64(0)
		newRow := func() []uint64 {
			next++
			return []uint64{next, next, rng.Uint64N(3), rng.Uint64N(1000), rng.Uint64N(1000)}
		}
		var before [][]uint64
		for range 2 + rng.IntN(12) {
			before = append(before, newRow())
		}
		after := slices.Clone(before)
		for range rng.IntN(4) {
			switch at := rng.IntN(len(after)); rng.IntN(4) {
			case 0:
				after = slices.Insert(after, at, newRow())
			case 1:
				after = append(slices.Delete(after, at, at+1), newRow())
			case 2:
				moved := after[at]
				after = slices.Delete(after, at, at+1)
				after = slices.Insert(after, rng.IntN(len(after)+1), moved)
			default:
				after[at] = slices.Clone(after[at])
				after[at][2+rng.IntN(3)] = rng.Uint64N(1000)
			}
		}
		found := Align(tokensOf(before), tokensOf(after), Rows)
		for i, row := range before {
			want := slices.IndexFunc(after, func(other []uint64) bool { return other[0] == row[0] })
			if lines++; want != Gone && found.Doubtful[i] {
				doubts++
			} else if want != Gone {
				require.Equal(t, want, found.At(i), "seed %d", seed)
			}
		}
	}
	require.Less(t, doubts, lines/100)
}

func tokensOf(rows [][]uint64) (lines []Line) {
	for _, row := range rows {
		line := Line{{Hash: rand.NewPCG(row[1], 0).Uint64(), Kind: Text}}
		for column, value := range row[2:] {
			line = append(line, Token{Hash: rand.NewPCG(value, uint64(column+1)).Uint64(), Kind: Number})
		}
		lines = append(lines, line)
	}
	return lines
}

func TestASpanIsWholeOnlyIfNoOtherLineIsAmongItsOwn(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 2))
		to := rng.Perm(9)[:7]
		to[rng.IntN(7)] = Gone
		m := NewMap(to, 2)
		for first := range to {
			for last := first; last < len(to); last++ {
				own := slices.DeleteFunc(slices.Clone(to[first:last+1]), func(image int) bool { return image == Gone })
				gotFirst, gotLast, whole := m.Span(first, last)
				if len(own) == 0 {
					require.Equal(t, Gone, gotFirst)
					continue
				}
				isAmong := func(image int) bool { return image > slices.Min(own) && image < slices.Max(own) }
				require.Equal(t, !slices.ContainsFunc(to[:first], isAmong) && !slices.ContainsFunc(to[last+1:], isAmong), whole)
				require.True(t, !whole || gotFirst == slices.Min(own) && gotLast == slices.Max(own))
			}
		}
	}
}
