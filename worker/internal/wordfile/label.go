package wordfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/internal/content"
)

// The versions that label the trees.
const (
	baseVersion = iota + 1
	theirVersion
	myVersion
)

// outline is one version of a story or a cell, as a labelled tree of package content.
type outline struct {
	story *block
	root  *content.Unit
	items map[content.ID]item
	// ids finds the unit of a block.
	ids map[*block]content.ID
	// ambiguous means that the other reading may give other labels.
	ambiguous bool
}

// item is a unit and what it stands for. A paragraph without words is one unit, and has a sentence too.
type item struct {
	unit     *content.Unit
	block    *block
	sentence *sentence
}

// outlineOf labels a story as the version after an earlier one, which is nil for the base.
func outlineOf(story *block, earlier *outline, version int64, reading content.Reading) *outline {
	var root *content.Unit
	if earlier != nil {
		root = earlier.root
	}
	keys := map[*block]tableKeys{}
	label := func() *outline {
		o := &outline{story: story, items: map[content.ID]item{}, ids: map[*block]content.ID{}}
		o.root, o.ambiguous = content.InheritApart(root, storyUnit(story, keys), version, reading)
		o.index(o.root, story)
		return o
	}
	for _, child := range story.children {
		if child.kind == tableBlock && earlier == nil {
			keys[child] = baseKeys(child)
		}
	}
	o := label()
	// Rows and columns can be told apart only once it is known which table is which.
	for _, child := range story.children {
		if child.kind == tableBlock && earlier != nil {
			keys[child] = keysAfter(earlier.items[o.ids[child]].block, child)
		}
	}
	if earlier == nil || len(keys) == 0 {
		return o
	}
	return label()
}

func container(unit content.Unit, gap string) *content.Unit {
	unit.Joint, unit.Gaps = gap, slices.Repeat([]string{gap}, max(len(unit.Children)-1, 0))
	return content.Joined(unit)
}

func storyUnit(story *block, keys map[*block]tableKeys) *content.Unit {
	// Two paragraphs that were both added at the very start of a text would be joined, so something stands before them.
	root := content.Unit{Kind: content.Document, Children: []*content.Unit{content.Leaf(content.Line, "", "\x00")}}
	for _, child := range story.children {
		if child.kind == tableBlock {
			root.Children = append(root.Children, tableUnit(child, keys[child]))
		} else {
			root.Children = append(root.Children, paragraphUnit(child))
		}
	}
	return container(root, "\n\n")
}

func paragraphUnit(b *block) *content.Unit {
	paragraph := content.Unit{Kind: content.Paragraph}
	for _, each := range b.sentences() {
		if each.leaf == nil {
			each.leaf = content.Leaf(content.Sentence, shown(each.words), strings.TrimLeft(says(each.words), " \t"))
		}
		paragraph.Children = append(paragraph.Children, new(*each.leaf))
	}
	first := paragraph.Children[0]
	if b.kind != paragraphBlock {
		return content.Leaf(content.Record, b.shown(), b.says())
	} else if len(paragraph.Children) > 1 || first.Value != "" {
		return container(paragraph, " ")
	}
	// Empty paragraphs are all alike, unless drawings float from them.
	said := ""
	for _, each := range b.pieces {
		if each.kind == mark && each.annex != nil && each.annex.isDrawing() {
			said += "\x03" + each.annex.id
		}
	}
	if said == "" {
		return content.Leaf(content.Blank, "", "")
	}
	return content.Leaf(content.Line, first.Text, said)
}

func tableUnit(table *block, keys tableKeys) *content.Unit {
	unit := content.Unit{Kind: content.Table, Columns: keys.columns}
	if unit.Columns == nil {
		unit.Columns = numbered("", widthOf(table))
	}
	for i, row := range table.children {
		cells := content.Unit{Kind: content.Row}
		if keys.rows != nil {
			cells.Key = keys.rows[i]
		}
		for j, cell := range row.children {
			said := cell.says()
			cells.Children = append(cells.Children, content.Sealed(content.Unit{Kind: content.Cell, Unique: true, Key: unit.Columns[j], Text: cell.shown(), Value: said}))
		}
		unit.Children = append(unit.Children, container(cells, " | "))
	}
	return container(unit, "\n")
}

func numbered(prefix string, count int) []string {
	keys := make([]string, count)
	for i := range keys {
		keys[i] = prefix + strconv.Itoa(i+1)
	}
	return keys
}

func (o *outline) index(unit *content.Unit, b *block) {
	found := item{unit: unit, block: b}
	switch unit.Kind {
	case content.Blank, content.Line, content.Record:
		found.sentence = b.sentences()[0]
	case content.Paragraph:
		for i, each := range b.sentences() {
			o.items[unit.Children[i].ID] = item{unit.Children[i], b, each}
		}
	case content.Document, content.Table, content.Row:
		for i, child := range blocksOf(unit) {
			o.index(child, b.children[i])
		}
	}
	o.items[unit.ID], o.ids[b] = found, unit.ID
}

// blocksOf returns the children of a unit that stand for blocks.
func blocksOf(unit *content.Unit) []*content.Unit {
	if unit.Kind == content.Document {
		return unit.Children[1:]
	}
	return unit.Children
}

func (i item) pieces() []piece {
	if i.sentence != nil {
		return i.sentence.words
	}
	return i.block.allPieces()
}

// markRewritten makes the units that a test picks count as rewritten by a version, so that they conflict with a removal.
func (o *outline) markRewritten(version int64, picks func(item) bool) {
	var visit func(unit *content.Unit) *content.Unit
	visit = func(unit *content.Unit) *content.Unit {
		// Units are shared between versions, so those that change are copied.
		changed := unit
		own := func() {
			if changed == unit {
				copied := *unit
				copied.Children, changed = slices.Clone(unit.Children), &copied
			}
		}
		for i, child := range unit.Children {
			if now := visit(child); now != child {
				own()
				changed.Children[i] = now
			}
		}
		if found := o.items[unit.ID]; found.block != nil && picks(found) {
			own()
			changed.Origin = version
		}
		return changed
	}
	o.root = visit(o.root)
}

// tableKeys name a table's columns and, if they have all stayed in place, its rows.
type tableKeys struct{ columns, rows []string }

func baseKeys(table *block) tableKeys {
	return tableKeys{numbered("", widthOf(table)), numbered(fmt.Sprint("\x00", table.print(), " "), len(table.children))}
}
