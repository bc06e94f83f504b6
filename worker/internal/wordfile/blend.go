package wordfile

import (
	"cmp"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/office"
)

// sentence merges the versions of a sentence. Its words come from one side, the lead, and take on the other's formatting and anchors.
func (s *storyMerge) sentence(unit *content.Unit, items three[item]) *sentence {
	v := each3(items, func(i item) *sentence { return i.sentence })
	if v.host == nil || v.donor == nil {
		return cmp.Or(v.host, v.donor, v.base)
	}
	v.base = cmp.Or(v.base, &sentence{})
	if items.host.unit.Sum == unit.Sum && (printOf(v.donor.words) == printOf(v.base.words) && printOf(v.donor.gap) == printOf(v.base.gap) ||
		printOf(v.donor.words) == printOf(v.host.words) && printOf(v.donor.gap) == printOf(v.host.gap)) {
		return v.host
	}
	at := s.positionOf(each3(items, func(i item) *block { return i.block }))
	words, gaps := each3(v, func(of *sentence) []piece { return of.words }), each3(v, func(of *sentence) []piece { return of.gap })
	donorLeads, clashes := s.leadOf(words)
	_, settled := s.settled.TookMine[unit.ID]
	if settled = settled && items.host.unit.Sum != items.donor.unit.Sum; settled {
		donorLeads = items.donor.unit.Sum == unit.Sum
	}
	blended, loses := s.blend(words, donorLeads, at)
	if (clashes || loses) && !settled {
		texts := each3(items, item.described)
		if s.takesDonor(office.BothEdited, at.line, s.distinct(at.String(), texts), texts) != donorLeads {
			if donorLeads {
				return v.host
			}
			return v.donor
		}
	}
	donorLeads, _ = s.leadOf(gaps)
	gap, _ := s.blend(gaps, donorLeads, at)
	if printOf(blended) == printOf(v.host.words) && printOf(gap) == printOf(v.host.gap) {
		return v.host
	}
	return &sentence{words: blended, gap: gap}
}

// leadOf picks the side that changed the words, fields or content controls of a text, and reports whether both did.
func (m *merger) leadOf(v three[[]piece]) (donorLeads, clashes bool) {
	said, written := each3(v, says), each3(v, structure)
	labels := each3(v, func(pieces []piece) (all []string) {
		for _, each := range pieces {
			all = append(all, labelsOf(each.wraps)...)
		}
		return slices.Compact(all)
	})
	hostWrote, donorWrote := said.host != said.base && said.host != said.donor, said.donor != said.base && said.host != said.donor
	restructured := func(side *document, structure string, controls []string) bool {
		return written.host != written.donor && structure != written.base && (m.isExact(side) || addsControl(labels.base, controls))
	}
	byHost, byDonor := hostWrote || restructured(m.host, written.host, labels.host), donorWrote || restructured(m.donor, written.donor, labels.donor)
	if said.host == said.donor && said.host != said.base {
		// Both wrote the same, and who tracked it when does not matter.
		return false, false
	}
	return donorWrote || byDonor && !byHost, byHost && byDonor
}

// blend is one text of three versions.
type blend struct {
	*merger
	at                position
	base, lead, other glyphs
	donorLeads        bool
	// loses means that the lead has removed words which the other side formatted, commented on or edited a note of.
	loses bool
}

func (m *merger) blend(v three[[]piece], donorLeads bool, at position) (pieces []piece, loses bool) {
	b := &blend{merger: m, at: at, base: glyphsOf(v.base), lead: glyphsOf(v.host), other: glyphsOf(v.donor), donorLeads: donorLeads}
	if donorLeads {
		b.lead, b.other = b.other, b.lead
	}
	b.reformat()
	b.reanchor()
	return b.lead.pieces(), b.loses
}

func (g glyphs) pieces() (pieces []piece) {
	for i, hidden := range g.hidden {
		if pieces = append(pieces, hidden...); i < len(g.visible) {
			pieces = append(pieces, g.visible[i])
		}
	}
	return rejoined(pieces)
}

// rejoined puts single characters back together.
func rejoined(glyphs []piece) (pieces []piece) {
	for start, end := 0, 0; start < len(glyphs); start = end {
		first := glyphs[start]
		var text strings.Builder
		for ; end < len(glyphs) && (end == start || continues(first, glyphs[end])); end++ {
			text.WriteString(glyphs[end].text)
		}
		first.text = text.String()
		pieces = append(pieces, first)
	}
	return pieces
}

func continues(a, b piece) bool {
	return a.kind == letters && b.kind == letters && a.element == nil && b.element == nil && a.format == b.format &&
		slices.Equal(a.wraps, b.wraps) && slices.Equal(a.fields, b.fields)
}

// reformat gives the lead's characters the other side's changes of format.
func (b *blend) reformat() {
	otherInBase := align(b.other.visible, b.base.visible).same
	baseFormat := func(j int) *format {
		if otherInBase[j] < 0 {
			return nil
		}
		return b.base.visible[otherInBase[j]].format
	}
	known := map[three[*format]]*format{}
	applied := map[string]bool{}
	change := func(j int) string {
		was, now := baseFormat(j), b.other.visible[j].format
		if !shows(was, now) {
			return ""
		}
		return now.describe(was.changes(now))
	}
	seen := map[[2]*format]bool{}
	for i, j := range align(b.lead.visible, b.other.visible).standIns(b.other.visible) {
		glyph := &b.lead.visible[i]
		if j < 0 || glyph.format == nil || baseFormat(j) == nil && len(b.base.visible) > 0 {
			continue
		}
		v := three[*format]{baseFormat(j), glyph.format, b.other.visible[j].format}
		if pair := [2]*format{v.base, v.donor}; !seen[pair] {
			seen[pair], applied[change(j)] = true, true
		}
		if b.donorLeads {
			v.host, v.donor = v.donor, v.host
		}
		if known[v] == nil {
			known[v] = b.format(v, b.at.line, func() string { return b.at.String() + ", formatting of the text" })
		}
		glyph.format = known[v]
	}
	for j, glyph := range b.other.visible {
		if pair := [2]*format{baseFormat(j), glyph.format}; !seen[pair] && glyph.kind == letters && strings.TrimSpace(glyph.text) != "" {
			seen[pair] = true
			b.loses = b.loses || change(j) != "" && !applied[change(j)]
		}
		b.loses = b.loses || glyph.isEdited() && b.leadDoc().byID[glyph.annex.id] == nil
	}
}

func (b *blend) leadDoc() *document {
	if b.donorLeads {
		return b.donor
	}
	return b.host
}

func (b *blend) otherDoc() *document {
	if b.donorLeads {
		return b.host
	}
	return b.donor
}

// marks has the place of each mark, by its key.
func (g glyphs) marks() map[string]int {
	places := map[string]int{}
	for i, hidden := range g.hidden {
		for _, each := range hidden {
			if each.kind == mark {
				places[each.markKey()] = i + 1
			}
		}
	}
	return places
}

// reanchor gives the lead the marks that the other side added or moved, and takes away those that it removed.
func (b *blend) reanchor() {
	inBase, inLead, inOther := b.base.marks(), b.lead.marks(), b.other.marks()
	moved := func(each piece) bool {
		key := each.markKey()
		return inBase[key] > 0 && inOther[key] > 0 && inLead[key] > 0 && inOther[key] != inBase[key] && len(b.other.visible) == len(b.base.visible)
	}
	for i, hidden := range b.lead.hidden {
		b.lead.hidden[i] = slices.DeleteFunc(hidden, func(each piece) bool {
			return each.kind == mark && (moved(each) || inBase[each.markKey()] > 0 && inOther[each.markKey()] == 0 && !b.outlives(each, b.otherDoc()))
		})
	}
	toLead := align(b.other.visible, b.lead.visible)
	starts, ends := toLead.gapsIn(len(b.lead.visible))
	for j, hidden := range b.other.hidden {
		for _, each := range hidden {
			if each.kind != mark || !moved(each) && (inLead[each.markKey()] > 0 || inBase[each.markKey()] > 0 && !b.outlives(each, b.leadDoc())) {
				continue
			}
			at := ends[j]
			if startsText(each) {
				at = starts[j]
			}
			b.lead.hidden[at] = append(b.lead.hidden[at], each)
			if each.element.Tag == "commentRangeStart" && inBase[each.markKey()] == 0 {
				end := cmp.Or(inOther["commentRangeEnd "+each.annex.id]-1, j)
				b.loses = b.loses || b.allGone(toLead.same, j, end)
			}
		}
	}
}

// allGone reports whether the lead has none of the words in a stretch of the other side's text. An end before the start is the text's end.
func (b *blend) allGone(same []int, start, end int) (gone bool) {
	if end < start {
		end = len(same)
	}
	for j := start; j < end; j++ {
		if content.HasWords(b.other.visible[j].text) {
			if same[j] >= 0 {
				return false
			}
			gone = true
		}
	}
	return gone
}

// outlives reports whether a comment or a floating drawing stays, although one side has taken its mark away.
func (m *merger) outlives(kept piece, remover *document) bool {
	if !kept.isEdited() || remover.byID[kept.annex.id] != nil {
		return false
	}
	describe := func(a *annex) string {
		texts := []string{cmp.Or(a.shown(), "["+a.label+"]")}
		for _, reply := range a.replies {
			texts = append(texts, "["+reply.label+": "+reply.shown()+"]")
		}
		return strings.Join(texts, " ")
	}
	old := m.base.byID[kept.annex.id]
	texts := three[string]{base: describe(old), host: describe(kept.annex)}
	if remover == m.host {
		texts.host, texts.donor = "", texts.host
	}
	at := old.paragraph.position
	return m.takesDonor(office.BothEdited, at.line, at.String()+", "+old.label, texts) == (remover == m.host)
}
