package prose

import (
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format/table"
)

func isTableRule(text string) bool {
	return strings.Trim(text, "|-: \t") == "" && strings.Contains(text, "|") && strings.Contains(text, "-")
}

func (p *parser) isRuled(all []line) bool {
	return len(all) > 1 && strings.Contains(p.text(all[0]), "|") && isTableRule(p.text(all[1]))
}

func (p *parser) startsTable(all []line) bool {
	text := p.body(all[0])
	return len(text) > 1 && text[0] == '|' && text[len(text)-1] == '|' || p.isRuled(all)
}

func (p *parser) table(all []line, in nesting) (content.Span, int) {
	layout := table.Layout{Separator: "|", RowGap: p.lineGap(in), Ruled: p.isRuled(all)}
	var rows []table.Row
	for i, l := range all {
		body, _ := p.trimmed(l)
		if text := p.text(body); i > 1 && headingLevel(text) > 0 || !strings.Contains(text, "|") || p.err != nil {
			break
		}
		rows = append(rows, p.row(body, layout.Ruled && i == 1))
		p.count(len(rows[i].Cells) + 1)
	}
	layout.Ruled = layout.Ruled && len(rows) > 1
	p.recall()
	return table.Build(p.source, rows, layout, table.Earlier(p.tables, rows[0])), len(rows)
}

// row splits a line at its bars. A cell's padding is layout, and so is the length of a rule.
func (p *parser) row(l line, isRule bool) table.Row {
	row := table.Row{Start: l.Start, End: l.End}
	start := l.Start
	if p.source[start] == '|' {
		start++
	}
	add := func(end int) {
		value := strings.Trim(p.source[start:end], " \t")
		if left, right, found := strings.Cut(value, "-"); isRule && found {
			value = left + "-" + strings.TrimLeft(right, "-")
		}
		row.Cells, start = append(row.Cells, table.Cell{Start: start, End: end, Value: value}), end+1
	}
	for at := start; at < l.End && len(row.Cells) <= content.MaxUnits; at++ {
		if p.source[at] == '|' && p.source[at-1] != '\\' {
			add(at)
		}
	}
	if start < l.End || len(row.Cells) == 0 {
		add(l.End)
	}
	return row
}
