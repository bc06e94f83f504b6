package worddiff_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/linediff"
	"bothy.example/bothy/internal/worddiff"
)

func marked(t *testing.T, before, after string) string {
	patch, _, _ := linediff.Unified([]byte(before), []byte(after))
	ranges, whole := worddiff.Find(patch)
	require.True(t, whole)
	return strings.Join(worddiff.Render(string(patch), ranges, worddiff.Brackets)[1:], "")
}

func TestOnlyChangedWordsAreMarked(t *testing.T) {
	for name, test := range map[string]struct{ before, after, want string }{
		"two places":    {"Sales rose by 4.5% today\n", "Sales fell by 4.7% today\n", "-Sales [-rose-] by [-4.5-]% today\n+Sales {+fell+} by {+4.7+}% today\n"},
		"a phrase":      {"a b c d\n", "a x y d\n", "-a [-b c-] d\n+a {+x y+} d\n"},
		"re-wrapped":    {"one two\nthree four five\n", "one two three\n4 five\n", "-one two\n-three [-four-] five\n+one two three\n+{+4+} five\n"},
		"Chinese":       {"销售额上升了。\n", "销售额下降\n了。\n", "-销售额[-上升-]了。\n+销售额{+下降+}\n+了。\n"},
		"Thai":          {"วันนี้ดี\n", "วันนั้นดี\n", "-วัน[-นี้-]ดี\n+วัน{+นั้น+}ดี\n"},
		"accents":       {"😀 Mu\u0308ller x\r\n", "😀 Mo\u0308ller x\r\n", "-😀 [-Mu\u0308ller-] x\r\n+😀 {+Mo\u0308ller+} x\r\n"},
		"a cell":        {"7,10,20,red pen\n", "7,10,25,red ink\n", "-7,10,[-20-],red [-pen-]\n+7,10,{+25+},red {+ink+}\n"},
		"shifted cells": {"0\t1\t0\n", "1\t0\t1\n", "-[-0-]\t[-1-]\t[-0-]\n+{+1+}\t{+0+}\t{+1+}\n"},
		"white space":   {"  a b\nc\n", "\ta  b\nc \n", "-[-  -]a[- -]b\n-c\n+{+\t+}a{+  +}b\n+c{+ +}\n"},
		"a hard space":  {"a b\n", "a\u00a0b\n", "-a b\n+a{+\u00a0+}b\n"},
		"no line end":   {"a b", "a c", "-a [-b-]\n\\ No newline at end of file\n+a {+c+}\n\\ No newline at end of file\n"},
		"only added":    {"a\n", "a\nb\n", " a\n+b\n"},
	} {
		assert.Equal(t, test.want, marked(t, test.before, test.after), name)
	}
}

func TestAChangedColumnIsMarkedInEveryRow(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 4))
	for _, rows := range []int{2, 5, 40, 3000} {
		var before, after, removed, added strings.Builder
		for range rows {
			a, b, c := random.IntN(3), random.IntN(3), random.IntN(3)
			fmt.Fprintf(&before, "%d,%d,%d,old\n", a, b, c)
			fmt.Fprintf(&after, "%d,%d,%d,new\n", a, (b+1)%3, c)
			fmt.Fprintf(&removed, "-%d,[-%d-],%d,[-old-]\n", a, b, c)
			fmt.Fprintf(&added, "+%d,{+%d+},%d,{+new+}\n", a, (b+1)%3, c)
		}
		require.Equal(t, removed.String()+added.String(), marked(t, before.String(), after.String()), rows)
	}
}

func hostile(blocks, words int) []byte {
	random := rand.New(rand.NewPCG(14, 5))
	var patch []byte
	for i := range 2 * blocks {
		patch = append(patch, "-+"[i%2])
		for range words {
			patch = append(patch, "!?"[random.IntN(2)])
		}
		patch = append(patch, '\n')
	}
	return patch
}

func TestAHugePatchIsMarkedOnlyInPart(t *testing.T) {
	for _, patch := range [][]byte{hostile(1, 1<<20), hostile(1, 400_000), hostile(20_000, 20)} {
		ranges, whole := worddiff.Find(patch)
		assert.False(t, whole)
		assert.LessOrEqual(t, len(ranges), 20_000)
	}
}

func TestRenderSurvivesWrongRanges(t *testing.T) {
	ranges := []models.WordRange{{Line: -1, End: 1}, {Start: 2, End: 99}, {Start: 1, End: 2}, {Line: 1, Start: 9, End: 10}, {Line: 7, End: 1}}
	assert.Equal(t, []string{"-a[-b-]\n", "+c\n"}, worddiff.Render("-ab\n+c\n", ranges, worddiff.Brackets))
}

func BenchmarkHostile(b *testing.B) {
	for _, words := range []int{250, 5000, 90_000} {
		patch := hostile(500_000/words, words)
		b.Run(fmt.Sprint(words), func(b *testing.B) {
			for b.Loop() {
				worddiff.Find(patch)
			}
		})
	}
}
