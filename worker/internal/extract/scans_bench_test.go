package extract

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/worker/internal/fixture"
	"bothy.example/bothy/worker/internal/picture"
)

// BenchmarkOCR reads the project's own docs, set in two columns whose lines are not level, and scanned crookedly,
// any way up, with noise, as JPEG. It reports the share of words found, and of pairs of words that stay neighbours.
func BenchmarkOCR(b *testing.B) {
	source, err := os.ReadFile(filepath.Join(testenv.ModuleRoot(b), "docs", "architecture.md"))
	require.NoError(b, err)
	wordPattern := regexp.MustCompile(`[A-Za-z0-9]+`)
	supply := wordPattern.FindAllString(string(source), -1)
	parser, random := newParser(b), rand.New(rand.NewPCG(1, 2))
	var words, found, pairs float64
	for page := 0; b.Loop(); page++ {
		b.StopTimer()
		scan, want := twoColumnScan(b, parser, random, supply[random.IntN(len(supply)-1000):], page%4)
		b.StartTimer()
		_, text := readScans(b, parser, scan)
		got := wordPattern.FindAllString(strings.TrimPrefix(text, ocrMark), -1)
		words += float64(len(want))
		found += shared(want, got, 1)
		pairs += shared(want, got, 2)
	}
	b.ReportMetric(100*found/words, "%words")
	b.ReportMetric(100*pairs/words, "%pairs")
}

func twoColumnScan(b *testing.B, parser *Parser, random *rand.Rand, supply []string, quarters int) (scan []byte, words []string) {
	sin, cos := math.Sincos((random.Float64() - 0.5) * 3 * math.Pi / 180)
	content := fmt.Sprintf("%f %f %f %f 0 0 cm\n", cos, sin, -sin, cos)
	for column := range 2 {
		for row := range 45 {
			var line string
			for len(line)+len(supply[len(words)]) < 45 {
				line += supply[len(words)] + " "
				words = supply[:len(words)+1]
			}
			content += fixture.Show(60+260*float64(column), 700-13*float64(row)-5*float64(column), line)
		}
	}
	page := picture.TurnGray(printed(b, parser, content), quarters)
	for i, shade := range page.Pix {
		page.Pix[i] = byte(min(max(30+0.8*float64(shade)+10*random.NormFloat64(), 0), 255))
	}
	var file bytes.Buffer
	require.NoError(b, jpeg.Encode(&file, page, &jpeg.Options{Quality: 60}))
	return file.Bytes(), words
}

// shared counts the runs of so many words that both lists have.
func shared(want, got []string, length int) (count float64) {
	runs := map[string]int{}
	for i := length; i <= len(got); i++ {
		runs[strings.Join(got[i-length:i], " ")]++
	}
	for i := length; i <= len(want); i++ {
		if run := strings.Join(want[i-length:i], " "); runs[run] > 0 {
			runs[run]--
			count++
		}
	}
	return count
}
