package layout

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryWordAppearsOnceOnAnyPage(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var d Document
	for round := range 400 {
		var page Page
		var texts []string
		grid := []float64{1, 6, 12, 40}[round%4]
		place := func(extent int) float64 { return grid * float64(random.IntN(extent/int(grid))) }
		for i := range random.IntN(250) {
			text := fmt.Sprintf([]string{"w%03dx", "W%03dX", "(9%03d9)", "-7%03d.5"}[random.IntN(4)], i)
			texts = append(texts, text)
			page.Words = append(page.Words, Word{
				Text: text, X: place(500), Y: place(300), Width: 5 + 60*random.Float64(), Size: []float64{10, 10, 10, 6, 24}[random.IntN(5)],
				Angle: []float64{0, 90}[random.IntN(40)/39], Joins: true,
			})
		}
		for range random.IntN(12) {
			x, y := place(500), place(300)
			page.Rules = append(page.Rules, Rule{x, 0, x, y}, Rule{0, y, x, y})
		}
		all := strings.Join(d.Lines(page), "\n")
		for _, text := range texts {
			require.Equal(t, 1, strings.Count(all, text), "round %d: %s", round, text)
		}
	}
}
