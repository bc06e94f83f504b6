package pdf

import (
	"bytes"
	"math"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/enums"

	"bothy.example/bothy/worker/internal/layout"
)

// style is what the glyphs of one text object share.
type style struct {
	font *font
	size float64
	// cos and sin give the direction of the baseline in the page's space.
	cos, sin float64
	// slant is how far the glyphs lean forward, for each unit of height.
	slant float64
	// isHidden is set for text that is clipped away, and isInvisible for text that is not painted.
	isHidden, isInvisible bool
}

// along and across return a point's position in the direction of the text, and upwards from it.
func (s *style) along(x, y float64) float64  { return x*s.cos + y*s.sin }
func (s *style) across(x, y float64) float64 { return y*s.cos - x*s.sin }

// glyph is one shape on the page, which may stand for several characters.
type glyph struct {
	text  string
	style *style
	// x and y are the glyph's origin in the page's space.
	x, y, width float64
	// index is the number by which PDFium knows the glyph.
	index uint64
	// space is what PDFium has between this glyph and the one before.
	space spacing
	// isUnmapped is set if the font does not say what the glyph means. Its text is then its code.
	isUnmapped bool
}

type spacing int8

const (
	noSpace spacing = iota
	guessedSpace
	typedSpace
)

// textPage reads one page's glyphs.
type textPage struct {
	*exports
	handle uint64
	fonts  map[uint64]*font
	styles map[uint64]*style
	// hidden holds the text objects that are clipped away.
	hidden map[uint64]bool
	// typesSpaces is set if the page has space characters, and does not only leave gaps.
	typesSpaces bool
}

// glyphs appends the page's glyphs to buffer, in PDFium's order. That is roughly the drawing order.
func (p *textPage) glyphs(glyphs []glyph) []glyph {
	space := noSpace
	var object, spaceIndex uint64
	var current *style
	for index := range p.count(p.countChars, p.handle) {
		r := rune(p.call(p.unicode, p.handle, index))
		if (r == ' ' || r == '\r' || r == '\n') && p.call(p.isGenerated, p.handle, index) == 1 {
			if r == ' ' {
				space = max(space, guessedSpace)
			}
			continue
		}
		if next := p.call(p.textObject, p.handle, index); next != object || current == nil {
			object, current = next, p.styleOf(next, index)
		}
		g := glyph{style: current, index: index, space: space, isUnmapped: p.call(p.isUnmapped, p.handle, index) == 1}
		r = p.character(g, r)
		if r == ' ' {
			space, spaceIndex = typedSpace, index
			p.typesSpaces = true
		}
		if r == ' ' || r == 0 {
			continue
		}
		g.isUnmapped = g.isUnmapped && r != '-'
		p.place(&g)
		if space == typedSpace && len(glyphs) > 0 && layout.IsRightToLeft(r) && !p.isBetween(spaceIndex, glyphs[len(glyphs)-1], g) {
			g.space = noSpace
		}
		glyphs = p.add(glyphs, g, r)
		space = noSpace
	}
	return glyphs
}

// isBetween reports whether a character stands between two glyphs. PDFium misplaces some spaces
// when it reverses right-to-left text.
func (p *textPage) isBetween(index uint64, a, b glyph) bool {
	p.call(p.origin, p.handle, index, p.scratch, p.scratch+8)
	x, y := p.results().double(0), p.results().double(1)
	return a.style.along(a.x-x, a.y-y)*a.style.along(b.x-x, b.y-y) <= 0
}

// add appends a glyph, unless it is only a further character of the one before.
func (p *textPage) add(glyphs []glyph, g glyph, r rune) []glyph {
	g.text = textOf(r)
	if len(glyphs) == 0 {
		return append(glyphs, g)
	}
	last := &glyphs[len(glyphs)-1]
	if last.style != g.style || last.x != g.x || last.y != g.y {
		return append(glyphs, g)
	}
	if high := rune(p.call(p.unicode, p.handle, g.index-1)); utf16.IsSurrogate(r) && utf16.DecodeRune(high, r) != unicode.ReplacementChar {
		last.text = last.text[:len(last.text)-len(textOf(high))]
		g.text = string(utf16.DecodeRune(high, r))
	}
	if g.space != noSpace {
		last.text += " "
	}
	last.text += g.text
	// Where a PDF gives the text of a whole run of glyphs, PDFium spreads it over the run's ink.
	last.width = max(last.width, g.width, p.ink(g).right)
	return glyphs
}

// textOf is string(r), without an allocation for ASCII.
func textOf(r rune) string {
	const printable = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~"
	if ' ' <= r && r <= '~' {
		return printable[r-' ' : r-' '+1]
	}
	return string(r)
}

func (p *textPage) styleOf(object, index uint64) *style {
	if known := p.styles[object]; known != nil {
		return known
	}
	size := p.double(p.fontSize, p.handle, index)
	p.call(p.matrix, p.handle, index, p.scratch)
	m := p.results().matrix()
	s := &style{font: p.fontOf(object), size: 1, cos: 1, isHidden: p.hidden[object]}
	if scale, area := math.Hypot(m.a, m.b), math.Abs(m.a*m.d-m.b*m.c); area > 0 && size != 0 {
		scale = math.Copysign(scale, size)
		s.size, s.cos, s.sin = size*area/scale, m.a/scale, m.b/scale
		s.slant = (m.a*m.c + m.b*m.d) / area
	}
	s.isInvisible = enums.FPDF_TEXT_RENDERMODE(p.call(p.renderMode, object)) == enums.FPDF_TEXTRENDERMODE_INVISIBLE
	p.styles[object] = s
	return s
}

func (p *textPage) fontOf(object uint64) *font {
	handle := p.call(p.font, object)
	if p.fonts[handle] == nil {
		var name []byte
		if size := p.call(p.fontName, handle, p.scratch, scratchBytes); size > 0 && size <= scratchBytes {
			name = bytes.TrimRight(p.results()[:size], "\x00")
		}
		p.fonts[handle] = newFont(string(name))
	}
	return p.fonts[handle]
}

func (p *textPage) place(g *glyph) {
	p.call(p.origin, p.handle, g.index, p.scratch, p.scratch+8)
	p.call(p.looseBox, p.handle, g.index, p.scratch+16)
	found, s := p.results(), g.style
	g.x, g.y = found.double(0), found.double(1)
	e := g.extent(found.float(4), found.float(6), found.float(7), found.float(5))
	if math.Abs(s.cos*s.sin) > 0.01 {
		// PDFium's box is upright, and so too large for a slanting line, but its middle is right.
		g.width = e.left + e.right
	} else {
		g.width = e.right - max(s.slant, 0)*e.top
	}
	g.width = max(g.width, 0)
}

// extent is a rectangle measured from a glyph's origin, with the glyph upright.
type extent struct{ left, right, bottom, top float64 }

func (g glyph) extent(left, right, bottom, top float64) extent {
	x1, y1, x2, y2 := left-g.x, bottom-g.y, right-g.x, top-g.y
	s := g.style
	return extent{
		min(s.along(x1, y1), s.along(x2, y2)), max(s.along(x1, y1), s.along(x2, y2)),
		min(s.across(x1, y1), s.across(x2, y2)), max(s.across(x1, y1), s.across(x2, y2)),
	}
}

// ink returns the part of the page that a glyph marks.
func (p *textPage) ink(g glyph) extent {
	p.call(p.inkBox, p.handle, g.index, p.scratch, p.scratch+8, p.scratch+16, p.scratch+24)
	p.call(p.origin, p.handle, g.index, p.scratch+32, p.scratch+40)
	found := p.results()
	g.x, g.y = found.double(4), found.double(5)
	return g.extent(found.double(0), found.double(1), found.double(2), found.double(3))
}

// correctSizes finds the size of text in a font that has a scale of its own, as Type 3 fonts do.
func correctSizes(glyphs []glyph) {
	for _, g := range glyphs {
		g.style.font.glyphs++
		g.style.font.ems += g.width / g.style.size
	}
	corrected := map[*style]bool{}
	for _, g := range glyphs {
		f := g.style.font
		if usual := f.ems / float64(f.glyphs); !f.isNamed && (usual > 1.3 || usual > 0 && usual < 0.2) && !corrected[g.style] {
			corrected[g.style] = true
			g.style.size *= 2 * usual
		}
	}
}
