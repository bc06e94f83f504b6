//go:build linux

package bench_test

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// These are the indexes of the peers in a row's figures. Bothy's index is 0.
const (
	stockGit  = 1
	giteaPeer = 2
)

// figure is one side's result. It is zero for a side that did not take part.
type figure struct {
	// value is a median time or a size, or a rate if isRate is set.
	value    float64
	isRate   bool
	rejected int
	text     string
}

func timeFigure(samples []time.Duration) figure {
	median := milliseconds(samples, 50)
	return figure{value: median, text: fmt.Sprintf("%s / %s ms", round(median), round(milliseconds(samples, 99)))}
}

func rateFigure(authors []*author, took time.Duration) figure {
	result := figure{isRate: true}
	latencies := latenciesOf(authors)
	for _, writer := range authors {
		result.rejected += writer.rejected
	}
	result.value = float64(len(latencies)) / took.Seconds()
	result.text = fmt.Sprintf("%s/s, %d rejected", round(result.value), result.rejected)
	if len(latencies) > 0 {
		result.text += "; " + timeFigure(latencies).text
	}
	return result
}

// round formats a number with two significant digits, or as a whole number from 10 up.
func round(value float64) string {
	if value >= 10 {
		return humanize.Comma(int64(math.Round(value)))
	}
	return fmt.Sprintf("%.2g", value)
}

type row struct {
	work    string
	figures [3]figure
	// against is the peer that the chart compares Bothy with, if any. wanted is the target for that ratio.
	against int
	wanted  float64
	target  string
	met     bool
}

// ratio is how many times faster Bothy is, or 0 if that is unknown.
func (r row) ratio(peer int) float64 {
	ours, theirs := r.figures[0], r.figures[peer]
	switch {
	case r.against == 0 || theirs.value == 0:
		return 0
	case ours.isRate:
		return ours.value / theirs.value
	}
	return theirs.value / ours.value
}

func versus(work string, figures [3]figure, peer int, wanted float64) row {
	r := row{work: work, figures: figures, against: peer, wanted: wanted}
	r.met = r.ratio(peer) >= wanted
	if wanted > 0 && r.ratio(peer) > 0 {
		r.target = fmt.Sprintf("%s× %s", round(wanted), peerName(peer))
	}
	return r
}

func peerName(peer int) string {
	return map[int]string{stockGit: "stock Git", giteaPeer: "Gitea"}[peer]
}

// table formats the rows as Markdown. Times are shown as p50 / p99.
func table(rows []row) string {
	var out strings.Builder
	out.WriteString("| Work | Bothy | Stock Git | Gitea | Target |\n|---|---|---|---|---|\n")
	for _, r := range rows {
		fmt.Fprintf(&out, "| %s | %s |", r.work, r.figures[0].text)
		for _, peer := range []int{stockGit, giteaPeer} {
			out.WriteString(" " + r.figures[peer].text)
			if r.ratio(peer) > 0 {
				fmt.Fprintf(&out, " (**%s×**)", round(r.ratio(peer)))
			}
			out.WriteString(" |")
		}
		out.WriteString(" " + r.target)
		if r.target != "" && !r.met {
			out.WriteString(": **missed**")
		}
		out.WriteString(" |\n")
	}
	return out.String()
}

// chart draws how many times faster Bothy is at each work, as SVG on a logarithmic scale.
func chart(rows []row) []byte {
	const width, left, top, pitch, decade = 880, 260, 64, 26, 110
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.ratio(r.against) == 0 })
	x := func(ratio float64) float64 { return left + 30 + decade*math.Log10(ratio) }
	bottom := top + pitch*len(rows)
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="26" font-size="16" font-weight="bold">How many times faster Bothy is</text>
<text x="16" y="46" fill="#555">Medians and rates from one run. A black mark is a target.</text>
`, width, bottom+30)
	for ratio := 1.0; ratio <= 10_000; ratio *= 10 {
		svg = fmt.Appendf(svg, `<path d="M%.0f %dV%d" stroke="#ccc"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle" fill="#555">%s×</text>`+"\n", x(ratio), top, bottom, bottom+18, round(ratio))
	}
	for i, r := range rows {
		y := top + pitch*i
		ratio := r.ratio(r.against)
		colour := map[int]string{stockGit: "#2f6f5e", giteaPeer: "#7fa8c9"}[r.against]
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, left, y+17, html.EscapeString(r.work))
		svg = fmt.Appendf(svg, `<rect x="%.1f" y="%d" width="%.1f" height="18" fill="%s"/>`, min(x(1), x(ratio)), y+4, math.Abs(x(ratio)-x(1)), colour)
		if r.wanted > 0 {
			svg = fmt.Appendf(svg, `<path d="M%.1f %dv22" stroke="#000" stroke-width="2"/>`, x(r.wanted), y+2)
		}
		svg = fmt.Appendf(svg, `<text x="%.1f" y="%d">%s× %s</text>`+"\n", x(max(ratio, r.wanted, 1))+6, y+17, round(ratio), peerName(r.against))
	}
	return append(svg, "</svg>\n"...)
}
