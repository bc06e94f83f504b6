package ocr

import (
	"errors"
	"fmt"
	"image"
	"math"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/layout"
)

const (
	// DPI is the resolution that tesseract reads best.
	DPI = 300
	// MaxScans is how many pages and images of one document are read.
	MaxScans = 5000

	// A page of A3 fits in maxPixels. Small print in fewer than minPixels is enlarged.
	minPixels, maxPixels = 3e6, 18e6
	maxEnlargement       = 3
	// maxSide is below the limit of tesseract's 16-bit coordinates.
	maxSide = 30_000

	unreadMark = "[scan: not read by OCR]"
	ocrMark    = "[OCR: read from a picture, so letters and digits may be wrong]"
)

// Scans deals with the pages and images of one document whose text is only a picture. Without a
// Program it counts them, which tells the worker that the document needs the second stage.
type Scans struct {
	Program Program
	Count   int
	// quarters is how far the last page that read well had to be turned.
	quarters int
	layout   layout.Document
}

// Write writes the text of one scan. Pixels is called only if the scan is to be read now.
func (s *Scans) Write(w *document.Writer, pixels func() (*image.Gray, error)) error {
	s.Count++
	if s.Program.Path == "" {
		w.Remark(unreadMark)
		return nil
	}
	if s.Count > MaxScans {
		w.Omit(fmt.Sprintf("only the first %d scans are read by OCR", MaxScans))
		w.Remark(unreadMark)
		return nil
	}
	page, err := pixels()
	var words []word
	if err == nil {
		words, err = s.read(page)
	}
	switch {
	case errors.Is(err, document.ErrMachine):
		return err
	case err != nil:
		w.Omit("a scan could not be read: " + err.Error())
		w.Remark(unreadMark)
	case len(words) > 0:
		w.Remark(ocrMark)
		for _, text := range s.linesOf(words) {
			w.Line(text)
		}
	}
	return nil
}

// Size returns the size at which to give tesseract a picture of this many pixels.
func Size(width, height float64) image.Point {
	pixels := width * height
	scale := min(math.Sqrt(min(max(pixels, minPixels), maxPixels)/pixels), maxEnlargement, maxSide/max(width, height))
	return image.Pt(max(int(width*scale), 1), max(int(height*scale), 1))
}
