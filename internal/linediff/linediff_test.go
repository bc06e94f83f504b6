package linediff

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func randomLines(r *rand.Rand, count, kinds int) [][]byte {
	lines := make([][]byte, count)
	for i := range lines {
		lines[i] = fmt.Appendf(nil, "%d\n", r.IntN(kinds))
	}
	return lines
}

// changedLines checks that the diff turns a into b, and returns its size.
func changedLines(t *testing.T, a, b [][]byte) int {
	t.Helper()
	var rebuilt [][]byte
	at, changed := 0, 0
	for i, hunk := range Diff(a, b) {
		require.True(t, i == 0 || hunk.AStart > at, "hunks touch")
		rebuilt = append(append(rebuilt, a[at:hunk.AStart]...), b[hunk.BStart:hunk.BEnd]...)
		at, changed = hunk.AEnd, changed+hunk.AEnd-hunk.AStart+hunk.BEnd-hunk.BStart
	}
	require.True(t, slices.EqualFunc(b, append(rebuilt, a[at:]...), bytes.Equal), "the hunks do not give b")
	return changed
}

func editDistance(a, b [][]byte) int {
	row := make([]int, len(b)+1)
	for _, line := range a {
		above := slices.Clone(row)
		for j := range b {
			row[j+1] = max(row[j], above[j+1])
			if bytes.Equal(line, b[j]) {
				row[j+1] = above[j] + 1
			}
		}
	}
	return len(a) + len(b) - 2*row[len(b)]
}

func TestSmallDiffsAreMinimal(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		kinds := 1 + r.IntN(8)
		a, b := randomLines(r, r.IntN(24), kinds), randomLines(r, r.IntN(24), kinds)
		require.Equal(t, editDistance(a, b), changedLines(t, a, b), "%q %q", a, b)
	}
}

func TestScatteredEditsInALargeFileStaySmall(t *testing.T) {
	for _, kinds := range []int{50, 1 << 30} {
		r := rand.New(rand.NewPCG(2, 2))
		a := randomLines(r, 100_000, kinds)
		b := slices.Clone(a)
		for range 2000 {
			b[r.IntN(len(b))] = a[r.IntN(len(a))]
		}
		assert.LessOrEqual(t, changedLines(t, a, b), 4200)
	}
}

func TestALargeMovedBlockLeavesTheRestAlone(t *testing.T) {
	a := randomLines(rand.New(rand.NewPCG(3, 3)), 30_000, 1<<30)
	assert.Equal(t, 10_000, changedLines(t, a, slices.Concat(a[5000:], a[:5000])))
}

func TestADiffPastTheWorkLimitIsStillRight(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	changedLines(t, randomLines(r, 150_000, 100), randomLines(r, 150_000, 100))
	changedLines(t, randomLines(r, 30, 3), randomLines(r, 5000, 3))
}

func TestUnified(t *testing.T) {
	for _, c := range []struct {
		a, b, want     string
		added, removed int
	}{
		{"a\n", "a\n", "", 0, 0},
		{"", "a\n", "@@ -0,0 +1 @@\n+a\n", 1, 0},
		{"a\r\nb", "a\r\nb\n", "@@ -1,2 +1,2 @@\n a\r\n-b\n\\ No newline at end of file\n+b\n", 1, 1},
		{"x\n1\n2\n3\n4\n5\n6\ny\n", "1\n2\n3\n4\n5\n6\n", "@@ -1,8 +1,6 @@\n-x\n 1\n 2\n 3\n 4\n 5\n 6\n-y\n", 0, 2},
		{"x\n1\n2\n3\n4\n5\n6\n7\n", "1\n2\n3\n4\n5\n6\n7\ny\n", "@@ -1,4 +1,3 @@\n-x\n 1\n 2\n 3\n@@ -6,3 +5,4 @@\n 5\n 6\n 7\n+y\n", 1, 1},
	} {
		hunks, added, removed := Unified([]byte(c.a), []byte(c.b))
		assert.Equal(t, c.want, string(hunks))
		assert.Equal(t, []int{c.added, c.removed}, []int{added, removed})
	}
}

func BenchmarkUnrelated32MiB(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 5))
	x, y := randomLines(r, 32<<20/6, 100_000), randomLines(r, 32<<20/6, 100_000)
	for b.Loop() {
		Diff(x, y)
	}
}
