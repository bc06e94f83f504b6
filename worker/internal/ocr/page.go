package ocr

import (
	"image"
	"image/draw"
	"slices"

	"bothy.example/bothy/worker/internal/picture"
)

const (
	// sure is the confidence from which a word is seldom wrong.
	sure = 80
	// uprightShare is the share of sure letters from which a page cannot be on its side or upside down.
	uprightShare = 0.8
	// Texture in a photograph reads as a few unsure letters. A page with fewer sure ones than these has no text.
	minSureLetters = 3
	minSureShare   = 0.3

	// Ink counts as unread text where it fills this many rows with this many edges each. A ruled line does not.
	unreadRows  = 6
	unreadEdges = 6
	inkContrast = 48
)

// read returns the words of a page, in the coordinates of the page turned upright.
func (s *Scans) read(page *image.Gray) ([]word, error) {
	if isBlank := slices.Max(page.Pix)-slices.Min(page.Pix) < inkContrast; isBlank {
		return nil, nil
	}
	page, words, err := s.readUpright(page)
	if err != nil {
		return nil, err
	}
	if hasUnreadInk(page, words) {
		second, err := s.Program.run(page, oneBlock)
		if err != nil {
			return nil, err
		}
		words = bestOf(words, second)
	}
	if found, all := sureLetters(words); found < minSureLetters || float64(found) < minSureShare*float64(all) {
		return nil, nil
	}
	return words, nil
}

// readUpright reads the page each way up, until one reads well. Tesseract's own test for
// this takes as long as a reading, and fails on pages with few words.
func (s *Scans) readUpright(page *image.Gray) (best *image.Gray, words []word, _ error) {
	mostSure := -1
	// The pages of one scan mostly lie the same way.
	for _, more := range []int{0, 1, 3, 2} {
		quarters := (s.quarters + more) % 4
		turned := picture.TurnGray(page, quarters)
		reading, err := s.Program.run(turned, findBlocks)
		if err != nil {
			return nil, nil, err
		}
		found, all := sureLetters(reading)
		if found > mostSure {
			best, words, mostSure = turned, reading, found
		}
		if found >= minSureLetters && float64(found) >= uprightShare*float64(all) {
			s.quarters = quarters
			break
		}
	}
	return best, words, nil
}

// sureLetters counts the letters of the upright words that tesseract is sure of, and all letters.
func sureLetters(words []word) (found, all int) {
	for _, w := range words {
		all += w.letters()
		if w.confidence >= sure && w.line.angle == 0 {
			found += w.letters()
		}
	}
	return found, all
}

// hasUnreadInk reports whether something like text lies outside the words that tesseract is sure of.
func hasUnreadInk(page *image.Gray, words []word) bool {
	read := image.NewAlpha(page.Rect)
	for _, w := range words {
		if w.confidence >= sure {
			draw.Draw(read, w.box.Inset(-3), image.Opaque, image.Point{}, draw.Src)
		}
	}
	rows := 0
	for start := 0; start < len(page.Pix) && rows < unreadRows; start += page.Stride {
		rows++
		if countEdges(page.Pix[start:start+page.Stride], read.Pix[start:]) < unreadEdges {
			rows = 0
		}
	}
	return rows == unreadRows
}

// countEdges counts the sharp changes of brightness in a row of pixels, where skipped is zero.
func countEdges(row, skipped []byte) (edges int) {
	const reach = 3
	for x := reach; x < len(row); x++ {
		if change := int(row[x]) - int(row[x-reach]); skipped[x] == 0 && max(change, -change) >= inkContrast {
			edges++
			x += reach
		}
	}
	return edges
}

// bestOf combines two readings of a page. Wherever their words overlap, it takes
// those of the reading that is sure of more letters, and the first reading's in a tie.
func bestOf(first, second []word) []word {
	all := slices.Concat(first, second)
	group := make([]int, len(all))
	for i := range group {
		group[i] = i
	}
	root := func(i int) int {
		for group[i] != i {
			group[i] = group[group[i]]
			i = group[i]
		}
		return i
	}
	for i := range first {
		for j := len(first); j < len(all); j++ {
			if overlap(all[i].box, all[j].box) {
				group[root(j)] = root(i)
			}
		}
	}
	// The second reading must be clearly better, since it knows nothing of columns and pictures.
	const margin = 25
	lead := make([]int, len(all))
	for i, weight := range weightsOf(all) {
		if i < len(first) {
			lead[root(i)] -= weight
		} else {
			lead[root(i)] += weight
		}
	}
	var best []word
	for i, w := range all {
		if isSecond := i >= len(first); isSecond == (lead[root(i)] > margin) {
			best = append(best, w)
		}
	}
	return best
}

// weightsOf says how much each word speaks for its reading. An unsure word counts against it,
// unless its line reads well: there it is a blurred word, and leaving it out would change the sentence.
func weightsOf(words []word) []int {
	lines := map[*line][]word{}
	for _, w := range words {
		lines[w.line] = append(lines[w.line], w)
	}
	weights := make([]int, len(words))
	for i, w := range words {
		doubt := 50
		if found, all := sureLetters(lines[w.line]); 2*found > all && w.letters() > 2 {
			doubt = -10
		}
		weights[i] = w.letters() * (w.confidence - doubt)
	}
	return weights
}

// overlap reports whether two boxes share a good part of the smaller one.
func overlap(a, b image.Rectangle) bool {
	area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	return 4*area(a.Intersect(b)) > min(area(a), area(b))
}
