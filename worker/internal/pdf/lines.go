package pdf

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// box is a character's bounding box, rotated so that its text runs left to right.
type box struct{ left, right, bottom, top float64 }

// line is a stretch of text in which PDFium found no line break.
type line struct {
	text        string
	first, last box
	// turns is the text's rotation in quarter turns, or -1 if its position is unknown.
	turns       int
	rightToLeft bool
}

// textPage reads one page's characters.
type textPage struct {
	pdfium pdfium.Pdfium
	handle references.FPDF_TEXTPAGE
}

// lines returns a page's lines in the order that they were drawn.
func (r *reader) lines(page requests.Page) ([]line, error) {
	loaded, err := r.pdfium.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	p := textPage{pdfium: r.pdfium, handle: loaded.TextPage}
	count, err := r.pdfium.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: p.handle})
	if err != nil {
		return nil, err
	}
	all, err := r.pdfium.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: p.handle, Count: count.Count})
	if err != nil {
		return nil, err
	}
	var lines []line
	offset := 0
	// A bare line feed is not a break: some programs use one for a space.
	for raw := range strings.SplitSeq(strings.TrimSuffix(all.Text, "\x00"), "\r\n") {
		if text := strings.TrimSpace(raw); text != "" {
			start := offset + utf16Len(raw[:len(raw)-len(strings.TrimLeftFunc(raw, unicode.IsSpace))])
			lines = append(lines, p.place(text, start))
		}
		offset += utf16Len(raw) + len("\r\n")
	}
	_, err = r.pdfium.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: p.handle})
	return lines, err
}

// utf16Len returns the length of text in UTF-16 code units, which is how PDFium counts.
func utf16Len(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

func (p textPage) place(text string, start int) line {
	placed := line{text: text, turns: -1}
	first, last := p.character(start), p.character(start+utf16Len(text)-1)
	angle, err := p.pdfium.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: p.handle, Index: first})
	if err != nil || last < 0 {
		return placed
	}
	turns := math.Atan2(float64(angle.Matrix.B), float64(angle.Matrix.A)) / (math.Pi / 2)
	if math.Abs(turns-math.Round(turns)) > 0.05 {
		return placed
	}
	placed.turns = (int(math.Round(turns)) + 4) % 4
	placed.first = p.box(first, placed.turns)
	placed.last = p.box(last, placed.turns)
	if strings.ContainsFunc(text, isRightToLeft) && !strings.ContainsRune(text, lineEndHyphen) {
		if glyphs := p.glyphs(first, last, placed.turns); len(glyphs) > 0 {
			placed.rightToLeft = readsRightToLeft(text)
			placed.text = logicalOrder(glyphs, placed.rightToLeft)
			placed.first = glyphs[0].box
			placed.last = glyphs[len(glyphs)-1].box
		}
	}
	return placed
}

func (p textPage) glyphs(first, last, turns int) (glyphs []glyph) {
	afterSpace := false
	for index := first; index <= last; index++ {
		found, err := p.pdfium.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: p.handle, Index: index})
		if err != nil {
			return nil
		}
		r := rune(found.Unicode)
		if unicode.IsSpace(r) {
			afterSpace = true
			continue
		}
		place := p.box(index, turns)
		end := len(glyphs) - 1
		if end < 0 || glyphs[end].box != place || afterSpace {
			glyphs = append(glyphs, glyph{text: []rune{r}, box: place, index: len(glyphs), afterSpace: afterSpace})
		} else if high := &glyphs[end].text[len(glyphs[end].text)-1]; utf16.IsSurrogate(*high) {
			*high = utf16.DecodeRune(*high, r)
		} else {
			glyphs[end].text = append(glyphs[end].text, r)
		}
		afterSpace = false
	}
	return glyphs
}

// character converts an offset in the page's text to PDFium's character index. They differ because
// the text leaves some characters out.
func (p textPage) character(offset int) int {
	found, err := p.pdfium.FPDFText_GetCharIndexFromTextIndex(
		&requests.FPDFText_GetCharIndexFromTextIndex{TextPage: p.handle, NTextIndex: offset})
	if err != nil {
		return -1
	}
	return found.CharIndex
}

func (p textPage) box(index, turns int) box {
	found, err := p.pdfium.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: p.handle, Index: index})
	if err != nil {
		return box{}
	}
	b := box{float64(found.Rect.Left), float64(found.Rect.Right), float64(found.Rect.Bottom), float64(found.Rect.Top)}
	for range turns {
		b = box{left: b.bottom, right: b.top, bottom: -b.right, top: -b.left}
	}
	return b
}
