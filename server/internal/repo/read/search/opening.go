package search

const (
	// filterBytes is how many leading bytes of a name go into the Bloom filter.
	filterBytes = 8
	filterBits  = 8192
)

// opening is the first words of a file. Every question is matched against the opening of every file, so a
// Bloom filter of the text that starts at each word rejects most names without a search.
type opening struct {
	label
	filter [filterBits / 64]uint64
}

func newOpening(text string) *opening {
	o := &opening{label: newLabel(wordsOf(text, openingWords))}
	for start := range len(o.text) {
		for end := start + 1; o.breaks[start] && end <= min(len(o.text), start+filterBytes); end++ {
			if end == start+filterBytes || o.endsWord(end) {
				bit := filterBit(o.text[start:end])
				o.filter[bit/64] |= 1 << (bit % 64)
			}
		}
	}
	return o
}

func filterBit(text string) uint32 {
	return uint32(hash(text[:min(len(text), filterBytes)])>>8) % filterBits
}

// find returns where text stands as whole words, or -1.
func (o *opening) find(text string) int {
	if bit := filterBit(text); o.filter[bit/64]&(1<<(bit%64)) != 0 {
		if at, fit := o.locate(text); fit == wholeWords {
			return at
		}
	}
	return -1
}
