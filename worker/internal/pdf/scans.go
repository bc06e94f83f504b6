package pdf

import (
	"image"
	"math"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"bothy.example/bothy/worker/internal/ocr"
	"bothy.example/bothy/worker/internal/picture"
)

const (
	// A page with fullText glyphs is no scan, and is not examined. A stamp or a page number has under strayText.
	fullText, strayText = 1300, 50
	// scanShare is the part of a page that pictures must cover, for them to be read beside the page's own text.
	scanShare = 1.0 / 3
	// Text that was turned into outlines takes at least this many shapes.
	outlinedText = 30
	maxObjects   = 20_000

	pointsPerInch = 72
	// No paper is longer than this, in points. A longer page was made from an image at one point a pixel.
	longestPaper = 1200
)

// contents sums up what a page draws.
type contents struct {
	objects, shapes int
	pageArea        float64
	pictureArea     float64
	texts           []references.FPDF_PAGEOBJECT
	// hasHiddenText says that text is invisible or under a picture, as another program's OCR leaves it.
	hasHiddenText bool
}

// writeScan hands a page to OCR if its pictures may hold text that the page lacks. So it does
// with a page whose fonts do not say which letters they draw.
func (r *reader) writeScan(page requests.Page, layer textLayer) error {
	undecoded := 4*layer.undecoded > layer.glyphs
	if !undecoded && (layer.glyphs >= fullText || layer.glyphs >= strayText && !layer.hasPictures) {
		return nil
	}
	d, err := r.examine(page)
	if err != nil || !undecoded && !d.isScan(layer.glyphs) {
		return err
	}
	return r.scans.Write(r.w, func() (*image.Gray, error) {
		if !undecoded {
			r.hide(d.texts)
		}
		drawn, err := r.draw(page, sizeForOCR, false)
		if err != nil {
			return nil, err
		}
		return picture.Gray(drawn), nil
	})
}

func sizeForOCR(width, height float64) image.Point {
	scale := float64(ocr.DPI) / pointsPerInch
	if min(width, height) > longestPaper {
		scale = 1
	}
	return ocr.Size(width*scale, height*scale)
}

func (d *contents) isScan(glyphs int) bool {
	if glyphs < strayText {
		return d.shapes >= outlinedText || d.pictureArea >= scanShare*d.pageArea || glyphs == 0 && d.pictureArea > 0
	}
	return d.pictureArea >= scanShare*d.pageArea && !d.hasHiddenText
}

func (r *reader) examine(page requests.Page) (*contents, error) {
	width, height, err := r.size(page)
	if err != nil {
		return nil, err
	}
	count, err := r.pdfium.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return nil, err
	}
	d := &contents{pageArea: width * height}
	for index := 0; index < count.Count && d.objects < maxObjects; index++ {
		if found, err := r.pdfium.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: index}); err == nil {
			r.examineObject(d, found.PageObject, 1, 0)
		}
	}
	return d, nil
}

// examineObject passes over an object that PDFium cannot describe, which it does not draw either.
// AreaScale converts areas inside the object's group to areas on the page.
func (r *reader) examineObject(d *contents, object references.FPDF_PAGEOBJECT, areaScale float64, depth int) {
	d.objects++
	kind, err := r.pdfium.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil {
		return
	}
	switch kind.Type {
	case enums.FPDF_PAGEOBJ_PATH:
		d.shapes++
	case enums.FPDF_PAGEOBJ_TEXT:
		d.texts = append(d.texts, object)
		mode, err := r.pdfium.FPDFTextObj_GetTextRenderMode(&requests.FPDFTextObj_GetTextRenderMode{PageObject: object})
		d.hasHiddenText = d.hasHiddenText || err == nil && mode.TextRenderMode == enums.FPDF_TEXTRENDERMODE_INVISIBLE
	case enums.FPDF_PAGEOBJ_IMAGE:
		area := areaScale * r.areaScaleOf(object)
		d.pictureArea += area
		d.hasHiddenText = d.hasHiddenText || len(d.texts) > 0 && area > 0.9*d.pageArea
	case enums.FPDF_PAGEOBJ_FORM:
		count, err := r.pdfium.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
		areaScale *= r.areaScaleOf(object)
		for index := 0; err == nil && index < count.Count && depth < maxFormDepth && d.objects < maxObjects; index++ {
			if found, err := r.pdfium.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(index)}); err == nil {
				r.examineObject(d, found.PageObject, areaScale, depth+1)
			}
		}
	}
}

// areaScaleOf is also an image's area, since every image is drawn in a square of one unit.
func (r *reader) areaScaleOf(object references.FPDF_PAGEOBJECT) float64 {
	found, err := r.pdfium.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: object})
	if err != nil {
		return 0
	}
	m := found.Matrix
	return math.Abs(float64(m.A)*float64(m.D) - float64(m.B)*float64(m.C))
}

// hide keeps OCR from reading the text that the page has given already.
func (r *reader) hide(texts []references.FPDF_PAGEOBJECT) {
	for _, text := range texts {
		// At worst, the text appears twice.
		_, _ = r.pdfium.FPDFTextObj_SetTextRenderMode(
			&requests.FPDFTextObj_SetTextRenderMode{PageObject: text, TextRenderMode: enums.FPDF_TEXTRENDERMODE_INVISIBLE})
	}
}
