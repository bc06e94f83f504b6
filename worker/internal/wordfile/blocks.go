package wordfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/beevik/etree"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/opc"
)

// blocks turns the children of a merged unit into blocks.
func (s *storyMerge) blocks(parent *content.Unit) (blocks []*block) {
	for _, unit := range blocksOf(parent) {
		blocks = append(blocks, s.block(unit))
	}
	return blocks
}

func (s *storyMerge) block(unit *content.Unit) *block {
	items := s.items(unit.ID)
	v := each3(items, func(i item) *block { return i.block })
	own := cmp.Or(v.host, v.donor, v.base)
	if own == nil {
		// This is the cell of one side's new row in the other's new column.
		return &block{node: s.host.main.at(nil), kind: cellBlock, rebuilt: true}
	}
	at := s.positionOf(v)
	merged := own.changed()
	switch own.kind {
	case cellBlock:
		merged.children = s.cell(unit.ID, v).children
	case tableBlock, rowBlock:
		merged.children, merged.extra = s.blocks(unit), s.extra(unit, items)
	default:
		merged.pieces = s.text(unit, own)
	}
	if v.host != nil && v.donor != nil {
		formats := three[*format]{host: v.host.format, donor: v.donor.format}
		if v.base != nil {
			formats.base = v.base.format
			merged.wraps = s.wraps(each3(v, func(b *block) []*wrapper { return b.wraps }), at)
		}
		merged.format = s.format(formats, at.line, func() string { return at.String() + ", formatting of the " + own.kind.String() })
	}
	samePieces := len(merged.pieces) == len(own.pieces) && (len(own.pieces) == 0 || &merged.pieces[0] == &own.pieces[0])
	if samePieces && merged.format == own.format && merged.extra == own.extra && slices.Equal(merged.wraps, own.wraps) && slices.Equal(merged.children, own.children) {
		return own
	}
	return merged
}

func (k blockKind) String() string {
	switch k {
	case tableBlock:
		return "table"
	case rowBlock:
		return "row"
	case cellBlock:
		return "cell"
	}
	return "paragraph"
}

func (s *storyMerge) cell(id content.ID, v three[*block]) *block {
	tookMine, contested := s.settled.TookMine[id]
	switch {
	case v.host == nil || v.donor == nil:
		return cmp.Or(v.host, v.donor, v.base)
	case contested && !s.deferred[id] && tookMine == s.hostIsMine:
		return v.host
	case contested && !s.deferred[id]:
		return v.donor
	case v.base == nil:
		v.base = &block{node: s.base.main.at(nil), kind: cellBlock}
	}
	return s.story(v)
}

// extra returns a table's grid, or a row's exceptions.
func (s *storyMerge) extra(unit *content.Unit, v three[item]) node {
	if v.host.unit == nil || v.donor.unit == nil || v.base.unit == nil {
		return cmp.Or(v.host.block, v.donor.block, v.base.block).extra
	}
	hostFits, donorFits := slices.Equal(v.host.unit.Columns, unit.Columns), slices.Equal(v.donor.unit.Columns, unit.Columns)
	written := each3(v, func(i item) string { return i.block.extra.canonical() })
	switch {
	case donorFits && (!hostFits || written.donor != written.base && (written.host == written.base || s.isExact(s.donor))):
		return v.donor.block.extra
	case hostFits:
		return v.host.block.extra
	}
	grid := etree.NewElement("w:tblGrid")
	for _, key := range unit.Columns {
		column := opc.Add(grid, "gridCol")
		for _, side := range []item{v.donor, v.host} {
			if i, all := slices.Index(side.unit.Columns, key), opc.Children(side.block.extra.element, "gridCol"); i >= 0 && i < len(all) {
				column.CreateAttr("w:w", cmp.Or(opc.Attr(all[i], "w"), "0"))
			}
		}
	}
	return s.host.main.at(grid)
}

func labelsOf(wraps []*wrapper) (labels []string) {
	for _, around := range wraps {
		if around.element.Tag == "sdt" {
			labels = append(labels, around.label())
		}
	}
	return labels
}

// addsControl reports whether a side has a content control that the base lacks. One that is missing says nothing, since programs drop some.
func addsControl(base, side []string) bool {
	return slices.ContainsFunc(side, func(label string) bool { return label != "sdt" && !slices.Contains(base, label) })
}

// wraps merges the content controls around a block.
func (m *merger) wraps(v three[[]*wrapper], at position) []*wrapper {
	written, labels := each3(v, wrapsPrint), each3(v, labelsOf)
	byHost := written.host != written.base && (m.isExact(m.host) || addsControl(labels.base, labels.host))
	byDonor := written.donor != written.base && (m.isExact(m.donor) || addsControl(labels.base, labels.donor))
	if !byDonor || written.host == written.donor ||
		byHost && !m.takesDonor(office.BothEdited, at.line, at.String()+", content control", each3(labels, func(all []string) string { return strings.Join(all, ", ") })) {
		return v.host
	}
	return v.donor
}

// text returns the pieces of a merged paragraph. They are its own pieces if nothing in it changes.
func (s *storyMerge) text(unit *content.Unit, own *block) (pieces []piece) {
	units := unit.Children
	if unit.Kind.IsLeaf() {
		units = []*content.Unit{unit}
	}
	merged, versions := make([]*sentence, len(units)), make([][]*sentence, len(units))
	for i, each := range units {
		v := s.items(each.ID)
		merged[i] = s.sentence(each, v)
		versions[i] = slices.DeleteFunc([]*sentence{v.host.sentence, v.donor.sentence}, func(found *sentence) bool { return found == nil })
	}
	if slices.Equal(merged, own.sentences()) {
		return own.pieces
	}
	for i, each := range merged {
		gap, wasLast := each.gap, slices.ContainsFunc(versions[i], func(found *sentence) bool { return found.isLast })
		if isLast := i == len(merged)-1; isLast && !wasLast {
			gap = nil
		} else if !isLast && wasLast && len(gap) == 0 {
			gap = gapBefore(versions[i+1], each)
		}
		pieces = append(append(pieces, each.words...), gap...)
	}
	return pieces
}

// gapBefore finds the space between two sentences that meet for the first time.
func gapBefore(versions []*sentence, previous *sentence) []piece {
	for _, each := range versions {
		if each.previous != nil {
			return each.previous.gap
		}
	}
	for _, last := range slices.Backward(previous.words) {
		if r, _ := utf8.DecodeLastRuneInString(last.text); last.kind == letters && content.IsUnspaced(r) {
			break
		} else if last.kind == letters {
			return []piece{{node: last.at(nil), text: " ", format: last.format}}
		}
	}
	return nil
}
