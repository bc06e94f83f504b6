package pdf

import (
	"math"

	"github.com/klippa-app/go-pdfium/enums"

	"bothy.example/bothy/worker/internal/layout"
)

const (
	// maxBorderWidth is in points. A thicker shape is a background or a bar of a chart.
	maxBorderWidth = 3
	// maxSegments is more than the borders of a page's tables have. A page with more is a drawing.
	maxSegments  = 30_000
	maxFormDepth = 8
)

// borders finds the straight lines that a page draws, which show where the cells of a table end.
type borders struct {
	*exports
	rules    []layout.Rule
	segments uint64
}

func bordersOf(e *exports, page uint64, display matrix) []layout.Rule {
	b := borders{exports: e}
	for index := range e.count(e.countObjects, page) {
		b.visit(e.call(e.object, page, index), display, 0)
	}
	return b.rules
}

func (b *borders) visit(object uint64, outer matrix, depth int) {
	if b.segments > maxSegments {
		return
	}
	kind := enums.FPDF_PAGEOBJ(b.call(b.objectType, object))
	if kind != enums.FPDF_PAGEOBJ_PATH && kind != enums.FPDF_PAGEOBJ_FORM || b.call(b.objectMatrix, object, b.scratch) == 0 {
		return
	}
	m := b.results().matrix().then(outer)
	if kind == enums.FPDF_PAGEOBJ_PATH {
		b.path(object, m)
	} else if depth < maxFormDepth {
		for index := range b.count(b.countFormObjects, object) {
			b.visit(b.call(b.formObject, object, index), m, depth+1)
		}
	}
}

type point struct{ x, y float64 }

func (b *borders) path(object uint64, m matrix) {
	b.call(b.drawMode, object, b.scratch, b.scratch+4)
	isStroked := b.results()[4] != 0
	count := b.count(b.countSegments, object)
	if b.segments += count; b.segments > maxSegments {
		return
	}
	var outline []point
	for index := range count {
		segment := b.call(b.segment, object, index)
		switch enums.FPDF_SEGMENT(b.call(b.segmentType, segment)) {
		case enums.FPDF_SEGMENT_MOVETO:
			b.outline(outline, isStroked)
			outline = outline[:0]
		case enums.FPDF_SEGMENT_BEZIERTO:
			return
		}
		b.call(b.segmentPoint, segment, b.scratch, b.scratch+4)
		x, y := m.apply(b.results().float(0), b.results().float(1))
		outline = append(outline, point{x, y})
	}
	b.outline(outline, isStroked)
}

// outline adds the sides of a stroked shape, or the middle of a thin filled one.
func (b *borders) outline(points []point, isStroked bool) {
	low, high := point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for i, p := range points {
		if isStroked && i > 0 {
			b.rules = append(b.rules, layout.Rule{X1: points[i-1].x, Y1: points[i-1].y, X2: p.x, Y2: p.y})
		}
		low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
	}
	switch width, height := high.x-low.x, high.y-low.y; {
	case isStroked || len(points) < 4:
	case height <= maxBorderWidth && width > maxBorderWidth:
		b.rules = append(b.rules, layout.Rule{X1: low.x, Y1: low.y + height/2, X2: high.x, Y2: low.y + height/2})
	case width <= maxBorderWidth && height > maxBorderWidth:
		b.rules = append(b.rules, layout.Rule{X1: low.x + width/2, Y1: low.y, X2: low.x + width/2, Y2: high.y})
	}
}
