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

// drawing is what a page's objects say about its text.
type drawing struct {
	*exports
	// rules are the straight lines, which show where the cells of a table end.
	rules []layout.Rule
	// hidden holds the text objects that are clipped away. A figure is often a whole page of another
	// document, of which only a part shows.
	hidden      map[uint64]bool
	hasPictures bool
	segments    uint64
}

func drawingOf(e *exports, page uint64, display matrix) drawing {
	d := drawing{exports: e, hidden: map[uint64]bool{}}
	everywhere := rectangle{point{math.Inf(-1), math.Inf(-1)}, point{math.Inf(1), math.Inf(1)}}
	for index := range e.count(e.countObjects, page) {
		d.visit(e.call(e.object, page, index), display, everywhere, 0)
	}
	return d
}

func (d *drawing) visit(object uint64, outer matrix, visible rectangle, depth int) {
	switch kind := enums.FPDF_PAGEOBJ(d.call(d.objectType, object)); {
	case kind == enums.FPDF_PAGEOBJ_TEXT:
		d.text(object, outer, visible, depth > 0)
	case kind == enums.FPDF_PAGEOBJ_IMAGE:
		d.hasPictures = true
	case kind == enums.FPDF_PAGEOBJ_PATH && d.segments <= maxSegments:
		d.path(object, outer)
	case kind == enums.FPDF_PAGEOBJ_FORM && depth < maxFormDepth:
		visible = d.clipped(visible, object, outer)
		d.call(d.objectMatrix, object, d.scratch)
		inner := d.results().matrix().then(outer)
		for index := range d.count(d.countFormObjects, object) {
			d.visit(d.call(d.formObject, object, index), inner, visible, depth+1)
		}
	}
}

func (d *drawing) text(object uint64, m matrix, visible rectangle, isInForm bool) {
	if own := d.place(object, matrix{a: 1, d: 1}); own.high.x-own.low.x < 0.01 {
		d.widen(object)
	}
	if isInForm && d.clipped(visible, object, m).within(d.place(object, m)).isEmpty() {
		d.hidden[object] = true
	}
}

// place returns the rectangle around an object.
func (d *drawing) place(object uint64, m matrix) rectangle {
	d.call(d.bounds, object, d.scratch, d.scratch+4, d.scratch+8, d.scratch+12)
	found := d.results()
	left, bottom, right, top := found.float(0), found.float(1), found.float(2), found.float(3)
	return around([]point{m.point(left, bottom), m.point(left, top), m.point(right, bottom), m.point(right, top)})
}

// widen gives an outline to a text object that has no ink, since PDFium would leave it out of the
// text. It may be a space, or a letter in a font that the file does not include.
func (d *drawing) widen(object uint64) {
	one := math.Float64bits(1)
	d.call(d.setRenderMode, object, uint64(enums.FPDF_TEXTRENDERMODE_STROKE))
	d.call(d.setStrokeWidth, object, uint64(math.Float32bits(1)))
	d.call(d.transform, object, one, 0, 0, one, 0, 0) // This makes PDFium measure the object again.
}

// clipped narrows what is visible to an object's clipping rectangles.
func (d *drawing) clipped(visible rectangle, object uint64, m matrix) rectangle {
	const maxPaths, maxCorners = 8, 6
	clip := d.call(d.clip, object)
	for path := range min(d.count(d.countClipPaths, clip), maxPaths) {
		count := d.count(d.countClipSegments, clip, path)
		if count == 0 || count > maxCorners {
			continue
		}
		corners := make([]point, 0, maxCorners)
		for index := range count {
			corners = append(corners, d.end(d.call(d.clipSegment, clip, path, index), m))
		}
		visible = visible.within(around(corners))
	}
	return visible
}

// end returns where a segment of a path ends.
func (d *drawing) end(segment uint64, m matrix) point {
	d.call(d.segmentPoint, segment, d.scratch, d.scratch+4)
	found := d.results()
	return m.point(found.float(0), found.float(1))
}

func (d *drawing) path(object uint64, outer matrix) {
	const rectangleSegments = 5
	d.call(d.drawMode, object, d.scratch, d.scratch+4)
	isStroked := d.results()[4] != 0
	count := d.count(d.countSegments, object)
	d.segments += count
	if d.segments > maxSegments {
		return
	}
	if !isStroked && count <= rectangleSegments {
		d.filled(d.place(object, outer))
		return
	}
	d.call(d.objectMatrix, object, d.scratch)
	m := d.results().matrix().then(outer)
	var outline []point
	for index := range count {
		segment := d.call(d.segment, object, index)
		switch enums.FPDF_SEGMENT(d.call(d.segmentType, segment)) {
		case enums.FPDF_SEGMENT_MOVETO:
			d.outline(outline, isStroked)
			outline = outline[:0]
		case enums.FPDF_SEGMENT_BEZIERTO:
			return
		}
		end := d.end(segment, m)
		if isStroked && len(outline) > 0 && isSlanting(outline[len(outline)-1], end) {
			return // It is a line of a chart, which may have thousands of segments.
		}
		outline = append(outline, end)
	}
	d.outline(outline, isStroked)
}

func isSlanting(a, b point) bool {
	width, height := math.Abs(a.x-b.x), math.Abs(a.y-b.y)
	return min(width, height) > 0.05*max(width, height)
}

// outline adds the sides of a stroked shape, or a filled one.
func (d *drawing) outline(points []point, isStroked bool) {
	if !isStroked && len(points) >= 4 {
		d.filled(around(points))
	}
	for i := 1; isStroked && i < len(points); i++ {
		d.rules = append(d.rules, layout.Rule{X1: points[i-1].x, Y1: points[i-1].y, X2: points[i].x, Y2: points[i].y})
	}
}

// filled adds the middle of a shape that is thin enough to be a line.
func (d *drawing) filled(shape rectangle) {
	low, high := shape.low, shape.high
	switch width, height := high.x-low.x, high.y-low.y; {
	case height <= maxBorderWidth && width > maxBorderWidth:
		d.rules = append(d.rules, layout.Rule{X1: low.x, Y1: low.y + height/2, X2: high.x, Y2: low.y + height/2})
	case width <= maxBorderWidth && height > maxBorderWidth:
		d.rules = append(d.rules, layout.Rule{X1: low.x + width/2, Y1: low.y, X2: low.x + width/2, Y2: high.y})
	}
}
