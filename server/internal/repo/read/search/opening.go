package search

const (
	// sketchBytes is how much of a name the sketch knows.
	sketchBytes = 8
	sketchBits  = 8192
)

// opening is the first words of a file. Every question is tried against every file's,
// so a sketch of what starts at each word turns most names away without a search.
type opening struct {
	label
	sketch [sketchBits / 64]uint64
}

func newOpening(text string) *opening {
	o := &opening{label: newLabel(wordsOf(text, openingWords))}
	for start := range len(o.text) {
		for end := start + 1; o.breaks[start] && end <= min(len(o.text), start+sketchBytes); end++ {
			if end == start+sketchBytes || o.endsWord(end) {
				bit := sketchBit(o.text[start:end])
				o.sketch[bit/64] |= 1 << (bit % 64)
			}
		}
	}
	return o
}

func sketchBit(text string) uint32 {
	return uint32(hash(text[:min(len(text), sketchBytes)])>>8) % sketchBits
}

// find returns where text stands as whole words, or -1.
func (o *opening) find(text string) int {
	if bit := sketchBit(text); o.sketch[bit/64]&(1<<(bit%64)) != 0 {
		if at, fit := o.locate(text); fit == wholeWords {
			return at
		}
	}
	return -1
}
