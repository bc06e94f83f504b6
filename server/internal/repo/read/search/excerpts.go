package search

import (
	"bytes"
	"slices"

	"bothy.example/bothy/gen/models"
)

const (
	// minRoom is what each excerpt may take at least, if the budget has it. Below minLeft, nothing more is added.
	minRoom, minLeft = 350, 60
	maxRoom          = 2500
	// A paragraph or a table is given whole if that takes at most wholeShare times the excerpt's room.
	wholeShare = 1.3
	// The first excerpt may take 1/firstShare of the budget.
	firstShare = 3
	// An excerpt has forwardLead bytes after its anchor before it has any above, and then forwardBias times as many.
	forwardLead, forwardBias = 60, 2
	// gapMark stands for the lines between a heading and the text that it belongs to.
	gapMark = "…\n"
)

// anchor is a unit that an excerpt may be built around.
type anchor struct {
	stretch *stretch
	at      int
	score   float64
}

func (a anchor) unit() *unit { return &a.stretch.units[a.at] }

// region is the units of one excerpt, from first to last.
type region struct {
	stretch     *stretch
	first, last int
	// above has the lines of the setting that come before the units.
	above []textLine
}

func (r *region) text() []byte {
	return bytes.TrimRight(r.stretch.text[r.stretch.units[r.first].start:r.stretch.units[r.last].end], "\n ")
}

func (r *region) render() models.Excerpt {
	line := r.stretch.units[r.first].line
	var text []byte
	for i, above := range r.above {
		text = append(append(text, above.text...), '\n')
		next := line
		if i+1 < len(r.above) {
			next = r.above[i+1].number
		}
		if next > above.number+1 {
			text = append(text, gapMark...)
		}
	}
	if len(r.above) > 0 {
		line = r.above[0].number
	}
	text = bytes.ToValidUTF8(append(text, r.text()...), []byte("?"))
	return models.Excerpt{Path: r.stretch.document.file.Path, Page: r.stretch.page, Line: line, Excerpt: string(text)}
}

// size is at least the length of what render gives.
func (r *region) size() int {
	size := len(r.text())
	for _, above := range r.above {
		size += len(above.text) + len("\n"+gapMark)
	}
	return size
}

// withSetting adds the headings and the table's header that the anchor needs.
func (r region) withSetting(s setting) *region {
	start := r.stretch.units[r.first].line
	r.above = slices.DeleteFunc(s.lines(), func(l textLine) bool { return l.number >= start })
	return &r
}

// picker spends a budget on excerpts.
type picker struct {
	budget, left int
	regions      []*region
	// said has the text of each anchor so far, so that what a document repeats is given once.
	said map[string]*document
}

// excerpts gives the first anchors the most room, and the rest enough to judge them by.
func excerpts(anchors []anchor, budget int) []models.Excerpt {
	p := picker{budget: budget, left: budget, said: map[string]*document{}}
	for _, a := range anchors {
		if p.left < minLeft && len(p.regions) > 0 {
			break
		}
		p.consider(a)
	}
	items := make([]models.Excerpt, len(p.regions))
	for i, r := range p.regions {
		items[i] = r.render()
	}
	if len(items) == 0 && len(anchors) > 0 {
		// The budget is smaller than any sentence.
		a := anchors[0]
		only := (&region{stretch: a.stretch, first: a.at, last: a.at}).render()
		only.Excerpt = only.Excerpt[:runeStart([]byte(only.Excerpt), min(budget, len(only.Excerpt)))]
		items = append(items, only)
	}
	return items
}

func (p *picker) consider(a anchor) {
	u := a.unit()
	if u.shown || u.end-u.start > p.left+len("\n\n") {
		return
	}
	text := string(bytes.TrimSpace(a.stretch.textOf(u)))
	// The same row in another year's report is news, and so is the same row under another heading.
	if by, repeated := p.said[text]; repeated && u.kind != rowLine && by == a.stretch.document {
		return
	}
	room := min(max(p.budget/(firstShare+3*len(p.regions)), minRoom), maxRoom)
	chosen := a.grow(min(room, p.left), min(int(wholeShare*float64(room)), p.left))
	if chosen.size() > p.left {
		if len(p.regions) > 0 || len(chosen.text()) > p.left {
			return
		}
		chosen.above = nil
	}
	p.said[text] = a.stretch.document
	for i := chosen.first; i <= chosen.last; i++ {
		a.stretch.units[i].shown = true
	}
	p.add(chosen)
}

// add joins a region to an earlier one that it touches, so that a reader gets one text in order.
func (p *picker) add(chosen *region) {
	for _, earlier := range p.regions {
		joined := *earlier
		switch {
		case earlier.stretch != chosen.stretch:
			continue
		case earlier.last+1 == chosen.first:
			joined.last = chosen.last
		case chosen.last+1 == earlier.first:
			joined.first, joined.above = chosen.first, chosen.above
		default:
			continue
		}
		if more := joined.size() - earlier.size(); more <= p.left {
			p.left -= more
			*earlier = joined
			return
		}
	}
	p.left -= chosen.size()
	p.regions = append(p.regions, chosen)
}

// grow returns the anchor's whole paragraph or table if that fits in most, and adds what is around it within room.
func (a anchor) grow(room, most int) *region {
	units, its := a.stretch.units, a.unit().setting
	fits := func(first, last, limit int) bool {
		return first >= 0 && last < len(units) && !units[first].shown && !units[last].shown &&
			units[last].end-units[first].start <= limit+2 && (region{stretch: a.stretch, first: first, last: last}).withSetting(its).size() <= limit
	}
	first, last := a.at, a.at
	if from, to := a.paragraph(); fits(from, to, most) && !slices.ContainsFunc(units[from:to], func(u unit) bool { return u.shown }) {
		first, last = from, to
	}
	for {
		// A heading belongs to what follows it.
		up := fits(first-1, last, room) && (units[first].kind != headingLine || units[first-1].kind == headingLine)
		down := fits(first, last+1, room) || units[last].kind == headingLine && fits(first, last+1, most)
		switch {
		// What follows a match is more often the answer than what precedes it.
		case up && (!down || units[last].end-units[a.at].end > forwardBias*(units[a.at].start-units[first].start)+forwardLead):
			first--
		case down:
			last++
		default:
			for last > a.at && units[last].kind == headingLine {
				last--
			}
			return region{stretch: a.stretch, first: first, last: last}.withSetting(its)
		}
	}
}

func (a anchor) paragraph() (first, last int) {
	units := a.stretch.units
	first, last = a.at, a.at
	for first > 0 && !units[first].opens {
		first--
	}
	for last+1 < len(units) && !units[last+1].opens {
		last++
	}
	return first, last
}
