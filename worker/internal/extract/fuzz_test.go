package extract

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/fixture"
)

// The fuzzers' checks are in parseWith: no panic, only clean text, and page markers in order.

// seed adds a sample and a few damaged copies of it, the same on every run.
func seed(sample []byte, add func([]byte)) {
	add(sample)
	random := rand.New(rand.NewPCG(1, uint64(len(sample))))
	for range 8 {
		damaged := slices.Clone(sample)
		for range 3 {
			damaged[random.IntN(len(damaged))] = damaged[random.IntN(len(damaged))] ^ byte(random.IntN(2)*0xff)
		}
		add(damaged)
	}
}

func fuzzOne(t *testing.T, content []byte) {
	if sniff(content[:min(len(content), HeadBytes)]) == pdfFamily {
		t.Skip("PDFium is fuzzed by its makers")
	}
	parseWith(t, newParser(t), content, document.Limits{Bytes: 64 << 10, Time: time.Minute})
}

func FuzzFile(f *testing.F) {
	for _, sample := range [][]byte{
		[]byte(sampleRTF), []byte(samplePage), sampleMail([]byte(sampleRTF)), fixture.Compound(sampleXLS()), fixture.Zip(sampleBook()),
		[]byte(sampleXMLSheet), []byte(sampleStyledPage), []byte(sampleWrappedPage), sampleTNEF(), fixture.Zip(sampleArchive()),
	} {
		seed(sample, func(content []byte) { f.Add(content) })
	}
	f.Fuzz(fuzzOne)
}

// fuzzParts changes one part of a valid container at a time, since a damaged container is refused
// before any format's reader runs.
func fuzzParts[Files ~map[string]Part, Part ~string | ~[]byte](f *testing.F, build func(Files) []byte, samples ...Files) {
	type place struct {
		sample Files
		name   string
	}
	var places []place
	for _, sample := range samples {
		for _, name := range slices.Sorted(maps.Keys(sample)) {
			seed([]byte(sample[name]), func(content []byte) { f.Add(uint(len(places)), content) })
			places = append(places, place{sample, name})
		}
	}
	f.Fuzz(func(t *testing.T, index uint, content []byte) {
		chosen := places[index%uint(len(places))]
		files := maps.Clone(chosen.sample)
		files[chosen.name] = Part(content[:min(len(content), 32<<10)])
		fuzzOne(t, build(files))
	})
}

func FuzzZippedPart(f *testing.F) {
	fuzzParts(f, fixture.Zip, sampleWord(), sampleWorkbook(), sampleDeck(), sampleOpenText(), sampleOpenSheet(), sampleBook(),
		sampleMarkedWord(), sampleMarkedWorkbook(), sampleMarkedDeck())
}

func FuzzCompoundStream(f *testing.F) {
	fuzzParts(f, fixture.Compound, sampleDoc(), sampleXLS(), samplePPT(), sampleMSG(), sampleRTFMessage(), sampleMarkedXLS())
}
