// Package prose is the adapter for Markdown and plain text.
//
// It does not use a Markdown library, because it needs the exact bytes of every block, and
// because people's notes follow CommonMark only loosely: a log's lines are no paragraph.
package prose

import (
	"errors"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format/data"
	"bothy.example/bothy/internal/content/format/lines"
)

// FrontMatter is the key of the block of settings at the top of a file.
const FrontMatter = "front matter"

// maxEarlierTables bounds the search for a table's earlier version.
const maxEarlierTables = 200

type line = lines.Line

type parser struct {
	source, ending string
	markdown       bool
	// wholeLines and tables are what the earlier version has.
	wholeLines map[string]bool
	earlier    *content.Unit
	tables     []*content.Unit

	units int
	err   error
}

// Parse returns the tree of a text. Earlier is the tree of an earlier version, or nil.
func Parse(text string, markdown bool, earlier *content.Unit) (*content.Unit, error) {
	all, err := lines.Split(text)
	if err != nil {
		return nil, err
	}
	p := &parser{source: text, ending: lines.Ending(text), markdown: markdown, earlier: earlier}
	front, rest := p.frontMatter(all)
	blocks := p.blocks(rest, nesting{})
	sections, _ := p.sections(blocks, 0)
	root := content.Unit{Kind: content.Document, Joint: p.ending + p.ending}
	return content.Container(root, text, 0, len(text), append(front, sections...)).Unit, p.err
}

// recall reads what the earlier version can tell, the first time that it is needed.
func (p *parser) recall() {
	if p.wholeLines != nil || p.earlier == nil {
		return
	}
	p.wholeLines = map[string]bool{}
	p.earlier.Walk(func(unit *content.Unit, _ int) bool {
		if unit.OwnLine {
			p.wholeLines[unit.Text] = true
		} else if unit.Kind == content.Table && len(unit.Children) > 0 && len(p.tables) < maxEarlierTables {
			p.tables = append(p.tables, unit)
		}
		return unit.Kind != content.Table
	})
}

// count stops the parse once the file has too many units.
func (p *parser) count(units int) {
	p.units += units
	if p.units > content.MaxUnits {
		p.err = content.ErrTooComplex
	}
}

func (p *parser) text(l line) string { return p.source[l.Start:l.End] }

// sections puts each heading, with the blocks up to the next one of its level, into a Section.
// It returns the blocks from the first heading of at most the given level.
func (p *parser) sections(blocks []content.Span, level int) (children, rest []content.Span) {
	for len(blocks) > 0 {
		block := blocks[0]
		if block.Unit.Kind != content.Heading {
			children, blocks = append(children, block), blocks[1:]
			continue
		}
		if block.Unit.Level <= level {
			break
		}
		section := content.Unit{Kind: content.Section, Key: block.Unit.Value, Level: block.Unit.Level, Joint: p.ending + p.ending}
		var body []content.Span
		body, blocks = p.sections(blocks[1:], section.Level)
		parts := append([]content.Span{block}, body...)
		children = append(children, content.Container(section, p.source, block.Start, parts[len(parts)-1].End(), parts))
	}
	return children, blocks
}

// frontMatter reads the YAML or TOML at the top of a file. If that does not parse, it merges by lines.
func (p *parser) frontMatter(all []line) (front []content.Span, rest []line) {
	if !p.markdown || len(all) < 2 {
		return nil, all
	}
	fence := strings.TrimRight(p.text(all[0]), " ")
	parse := data.YAML
	if fence == "+++" {
		parse = data.TOML
	} else if fence != "---" {
		return nil, all
	}
	for i := 1; i < len(all); i++ {
		if closing := strings.TrimRight(p.text(all[i]), " "); closing != fence && (closing != "..." || fence != "---") {
			continue
		}
		// A rule may also stand above a file's first entry.
		if first := p.text(all[1]); i > 1 && !strings.ContainsAny(first, ":=#[") && !strings.ContainsAny(p.source[all[1].Start:all[i].Start], ":=") {
			break
		}
		settings, err := parse(p.source[all[1].Start:all[i].Start])
		if errors.Is(err, content.ErrTooComplex) {
			p.err = err
		}
		if err != nil {
			return []content.Span{p.code(all[:i+1], FrontMatter, nesting{})}, all[i+1:]
		}
		settings.Key, settings.Unique = FrontMatter, true
		inner := content.Span{Start: all[1].Start, Unit: content.Sealed(*settings)}
		outer := content.Unit{Kind: content.Map, Key: FrontMatter, Unique: true}
		return []content.Span{content.Container(outer, p.source, 0, all[i].End, []content.Span{inner})}, all[i+1:]
	}
	return nil, all
}

// Definitions counts the link and footnote labels that a text defines.
func Definitions(text string) map[string]int {
	counts := map[string]int{}
	for each := range strings.Lines(text) {
		if label := definedLabel(each); label != "" {
			counts[strings.ToLower(label)]++
		}
	}
	return counts
}

func definedLabel(text string) string {
	if !strings.HasPrefix(text, "[") {
		return ""
	}
	label, rest, _ := strings.Cut(text[1:], "]")
	if !strings.HasPrefix(rest, ":") {
		return ""
	}
	// A log's line may start the same way, but it has no address after the colon.
	if target := strings.Fields(rest[1:]); !strings.HasPrefix(label, "^") && (len(target) == 0 || !strings.ContainsAny(strings.TrimRight(target[0], "."), "/.#")) {
		return ""
	}
	return label
}
