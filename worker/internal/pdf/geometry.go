package pdf

import "math"

type point struct{ x, y float64 }

type rectangle struct{ low, high point }

// around returns the smallest rectangle that holds points.
func around(points []point) rectangle {
	r := rectangle{point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}}
	for _, p := range points {
		r = rectangle{point{min(r.low.x, p.x), min(r.low.y, p.y)}, point{max(r.high.x, p.x), max(r.high.y, p.y)}}
	}
	return r
}

// within returns the part of r that is inside other.
func (r rectangle) within(other rectangle) rectangle {
	return rectangle{
		point{max(r.low.x, other.low.x), max(r.low.y, other.low.y)}, point{min(r.high.x, other.high.x), min(r.high.y, other.high.y)},
	}
}

func (r rectangle) isEmpty() bool { return r.low.x > r.high.x || r.low.y > r.high.y }

// matrix is a PDF transformation matrix.
type matrix struct{ a, b, c, d, e, f float64 }

func (m matrix) apply(x, y float64) (float64, float64) {
	return m.a*x + m.c*y + m.e, m.b*x + m.d*y + m.f
}

// then returns the transformation that applies m first.
func (m matrix) then(n matrix) matrix {
	e, f := n.apply(m.e, m.f)
	return matrix{m.a*n.a + m.b*n.c, m.a*n.b + m.b*n.d, m.c*n.a + m.d*n.c, m.c*n.b + m.d*n.d, e, f}
}

func (m matrix) point(x, y float64) point {
	x, y = m.apply(x, y)
	return point{x, y}
}
