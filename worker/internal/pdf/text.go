package pdf

import (
	"errors"

	"github.com/klippa-app/go-pdfium/references"

	"bothy.example/bothy/worker/internal/layout"
)

// textLayer is the text that a page draws.
type textLayer struct {
	layout.Page
	// hidden holds the words that are clipped away.
	hidden []layout.Word
	// glyphs counts the glyphs that are not spaces, and undecoded those whose meaning is unknown.
	// A page with no glyphs, or with mostly undecoded ones, can be read only by OCR.
	glyphs, undecoded int
	hasPictures       bool
}

func (r *reader) textLayer(loaded references.FPDF_PAGE) (layer textLayer, err error) {
	if r.exports == nil {
		r.exports, err = newExports(r.pdfium)
		if err != nil {
			return layer, err
		}
	}
	e := r.exports
	page := e.address(loaded)
	display := e.display(page)
	drawn := drawingOf(e, page, display)
	p := textPage{exports: e, handle: e.call(e.loadText, page), fonts: map[uint64]*font{}, styles: map[uint64]*style{}, hidden: drawn.hidden}
	if p.handle == 0 && e.err == nil {
		return layer, errors.New("its text cannot be loaded")
	}
	r.glyphs = p.glyphs(r.glyphs[:0])
	layer.glyphs, layer.undecoded = len(r.glyphs), r.unmapped.settle(r.glyphs)
	layer.hasPictures = drawn.hasPictures
	correctSizes(r.glyphs)
	shown, hidden := r.glyphs[:0], []glyph(nil)
	for _, g := range r.glyphs {
		if g.style.isHidden {
			hidden = append(hidden, g)
		} else {
			shown = append(shown, g)
		}
	}
	markStruck(shown, drawn.rules, display)
	layer.Words, layer.Rules, layer.hidden = p.words(shown, display), drawn.rules, p.words(hidden, display)
	e.call(e.closeText, p.handle)
	return layer, e.err
}
