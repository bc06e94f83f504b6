package layout

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

// BenchmarkCrowdedPage lays out pages of 100,000 words that no real page has, to show that none
// takes quadratic time.
func BenchmarkCrowdedPage(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, place := range map[string]func(i int) Word{
		"scattered": func(int) Word { return Word{X: 1e4 * random.Float64(), Y: 1e4 * random.Float64()} },
		"piled up":  func(int) Word { return Word{X: 50 * random.Float64(), Y: 50 * random.Float64()} },
		"one row":   func(i int) Word { return Word{X: 60 * float64(i)} },
		"one line":  func(i int) Word { return Word{X: 33 * float64(i)} },
		"long":      func(i int) Word { return Word{X: 90 * float64(i%3), Y: 12 * float64(i/3)} },
		"columns":   func(i int) Word { return Word{X: float64(i%20*33 + i%20/5*20), Y: float64(i/20*12 + i/200*9)} },
		"turned":    func(i int) Word { return Word{X: 1e4 * random.Float64(), Y: 1e4 * random.Float64(), Angle: float64(i)} },
	} {
		for kind, text := range map[string]func(i int) string{
			"figures": strconv.Itoa,
			"signs":   func(i int) string { return []string{"$", "1", ")", "%"}[i%4] },
			"words":   func(i int) string { return "qz" + string(rune('a'+i%26)) + "vk-" },
		} {
			var page Page
			for i := range 100_000 {
				w := place(i)
				w.Text, w.Width, w.Size, w.Joins = text(i), 30, 10, true
				page.Words = append(page.Words, w)
			}
			b.Run(name+"/"+kind, func(b *testing.B) {
				for b.Loop() {
					new(Document).Lines(page)
				}
			})
		}
	}
}
