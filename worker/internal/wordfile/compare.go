package wordfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/linediff"
	"bothy.example/bothy/internal/office"
)

// Compare lists what differs between two versions of a Word file.
func Compare(before, after []byte) (office.Comparison, error) {
	docs, err := openVersions(before, after)
	if err != nil {
		return office.Comparison{}, err
	}
	found := compare(docs[0], docs[1])
	return office.Comparison{Changes: found.changes, Notes: found.notes.clauses()}, failure(docs...)
}

type comparer struct {
	before, after *document
	isExact       bool
	changes       []office.Change
	notes         notes
}

func compare(before, after *document) *comparer {
	c := &comparer{before: before, after: after, isExact: after.spellsLike(before)}
	c.story(before.body, after.body)
	for _, now := range after.annexes {
		if !now.isHidden() && after.byID[now.id] == now {
			c.annexes(before.byID[now.id], now)
		}
	}
	for _, was := range before.annexes {
		if !was.isHidden() && after.byID[was.id] == nil {
			c.annexes(was, nil)
		}
	}
	c.styles()
	c.parts()
	return c
}

func lineOf(a *annex) int {
	if a == nil || a.paragraph == nil {
		return 0
	}
	return a.paragraph.line
}

// annexes compares two versions of an annex, of which one may be nil.
func (c *comparer) annexes(was, now *annex) {
	either := cmp.Or(now, was)
	change := office.Change{Where: either.label, OldLine: cmp.Or(lineOf(was), lineOf(now)), NewLine: cmp.Or(lineOf(now), lineOf(was))}
	if either.paragraph != nil {
		change.Section = either.paragraph.heading
	}
	switch {
	case was != nil && now != nil && len(was.stories) == len(now.stories):
		first := len(c.changes)
		for i, story := range now.stories {
			c.story(was.stories[i], story)
		}
		for i := range c.changes[first:] {
			inner := &c.changes[first+i]
			inner.Where = joined(", ", now.label, strings.TrimPrefix(strings.TrimPrefix(inner.Where, now.label), ", "))
			if now.paragraph != nil {
				inner.Section, inner.OldLine, inner.NewLine = change.Section, change.OldLine, change.NewLine
			}
		}
	case was != nil && now != nil:
		if change.Op, change.Before, change.After = office.Modified, was.shown(), now.shown(); change.Before != change.After {
			c.changes = append(c.changes, change)
		}
	case either.shown() == "" && either.isDrawing() && was == nil:
		c.notes.add(withArticle(either.kind)+" was added", either.paragraph)
	case either.shown() == "" && either.isDrawing():
		c.notes.add(withArticle(either.kind)+" was removed", either.paragraph)
	case either.shown() == "":
	case was == nil:
		change.Op, change.After = office.Added, now.shown()
		c.changes = append(c.changes, change)
	default:
		change.Op, change.Before = office.Removed, was.shown()
		c.changes = append(c.changes, change)
	}
	if was != nil && now != nil {
		c.annexNotes(was, now)
	}
}

func (c *comparer) story(was, now *block) {
	if was.print() == now.print() {
		return
	}
	earlier := outlineOf(was, nil, baseVersion, content.Forward)
	later := outlineOf(now, earlier, theirVersion, content.Forward)
	c.siblings(earlier, later, was, now)
}

// siblings compares the children of a story or a table.
func (c *comparer) siblings(earlier, later *outline, was, now *block) {
	tokens := func(o *outline, parent *block) (all [][]byte) {
		for _, child := range parent.children {
			all = append(all, fmt.Append(nil, o.ids[child]))
		}
		return all
	}
	at := office.Change{OldLine: max(was.line-1, 0), NewLine: max(now.line-1, 0)}
	i, j := 0, 0
	for _, hunk := range append(linediff.Diff(tokens(earlier, was), tokens(later, now)), linediff.Hunk{AStart: len(was.children), AEnd: len(was.children), BEnd: len(now.children)}) {
		for ; i < hunk.AStart; i, j = i+1, j+1 {
			c.pair(earlier, later, was.children[i], now.children[j])
			at.OldLine, at.NewLine = lastLine(was.children[i]), lastLine(now.children[j])
		}
		for ; i < hunk.AEnd; i++ {
			if old := was.children[i]; later.items[earlier.ids[old]].block == nil {
				c.oneSided(office.Removed, was, i, at)
			}
			at.OldLine = lastLine(was.children[i])
		}
		for ; j < hunk.BEnd; j++ {
			added := now.children[j]
			if old := earlier.items[later.ids[added]].block; old == nil {
				c.oneSided(office.Added, now, j, at)
			} else {
				c.moved(old, added)
				c.pair(earlier, later, old, added)
			}
			at.NewLine = lastLine(added)
		}
	}
}

func lastLine(b *block) int {
	if b.kind == tableBlock && len(b.children) > 0 {
		return b.children[len(b.children)-1].line
	}
	return b.line
}

func (c *comparer) moved(was, now *block) {
	if text := now.shown(); strings.TrimSpace(text) != "" {
		c.changes = append(c.changes, office.Change{Op: office.Moved, Section: now.heading, Where: fmt.Sprintf("%q", excerpt(text)), OldLine: was.line, NewLine: now.line,
			Before: was.String(), After: now.String()})
	}
}

func excerpt(text string) string {
	const longest = 60
	text = strings.Join(strings.Fields(text), " ")
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}

// oneSided reports a child that only one version has.
func (c *comparer) oneSided(op string, parent *block, index int, change office.Change) {
	b := parent.children[index]
	text := b.shown()
	switch {
	case b.kind == tableBlock:
		for i := range b.children {
			c.oneSided(op, b, i, change)
		}
		return
	case b.kind == rowBlock:
		change.Where = fmt.Sprint("row ", index+1)
	case strings.TrimSpace(text) == "":
		// Programs add the empty paragraph that must follow a table.
		if len(parent.children) > 1 && (index == 0 || parent.children[index-1].kind == paragraphBlock) && len(b.pieces) == 0 {
			c.notes.add("empty paragraphs were added or removed", b)
		}
		return
	}
	if change.Op, change.Section = op, b.heading; op == office.Added {
		change.After, change.NewLine = text, b.line
	} else {
		change.Before, change.OldLine = text, b.line
	}
	c.changes = append(c.changes, change)
}

func (c *comparer) pair(earlier, later *outline, was, now *block) {
	if was.print() == now.print() {
		return
	}
	switch now.kind {
	case tableBlock:
		c.siblings(earlier, later, was, now)
	case rowBlock:
		for _, cell := range now.children {
			c.cell(earlier.items[later.ids[cell]].block, cell, was, now)
		}
		for _, cell := range was.children {
			if later.items[earlier.ids[cell]].block == nil {
				c.cell(cell, nil, was, now)
			}
		}
	default:
		c.texts(was, now, "")
	}
	c.formatting(was, now)
}

func (c *comparer) cell(was, now, oldRow, row *block) {
	change := office.Change{Section: row.heading, Where: cmp.Or(now, was).within, OldLine: oldRow.line, NewLine: row.line}
	switch {
	case was == nil:
		change.Op, change.After = office.Added, now.shown()
	case now == nil:
		change.Op, change.Before = office.Removed, was.shown()
	default:
		c.texts(was, now, now.within)
		// A cell is one change, so only the notes about its paragraphs count.
		count := len(c.changes)
		c.story(was, now)
		c.changes = c.changes[:count]
		c.formatting(was, now)
		return
	}
	if change.Before+change.After == "" {
		c.notes.add("empty cells were added or removed", row)
	} else {
		c.changes = append(c.changes, change)
	}
}

func (c *comparer) texts(was, now *block, where string) {
	if strings.TrimSpace(was.says()) == strings.TrimSpace(now.says()) {
		return
	}
	change := office.Change{Op: office.Modified, Section: now.heading, Where: where, OldLine: was.line, NewLine: now.line, Before: was.shown(), After: now.shown()}
	if change.Before != change.After {
		c.changes = append(c.changes, change)
	}
	if old, links := linksIn(was), linksIn(now); old != links {
		change.Where, change.Before, change.After = joined(", ", where, "links"), old, links
		c.changes = append(c.changes, change)
	} else if change.Before == change.After {
		c.notes.add("a field, a link or an object changed", now)
	}
}

func linksIn(b *block) string {
	var links []string
	for _, each := range b.allPieces() {
		if link := each.link(); link != "" && each.isVisible() && !strings.HasPrefix(link, "#_Toc") {
			links = append(links, link)
		}
	}
	return strings.Join(slices.Compact(links), " ")
}
