package wordfile

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format/prose"
	"bothy.example/bothy/worker/internal/opc"
)

// sentence is a sentence and the space after it. Every paragraph has at least one, which may be empty.
type sentence struct {
	words, gap []piece
	paragraph  *block
	// previous is the sentence before it in its paragraph.
	previous *sentence
	isLast   bool
	// leaf is its unit, before any labels.
	leaf *content.Unit
}

func (s *sentence) pieces() []piece { return slices.Concat(s.words, s.gap) }

func (b *block) sentences() []*sentence {
	if b.cache.sentences != nil {
		return b.cache.sentences
	}
	var text strings.Builder
	for _, each := range b.pieces {
		if each.isVisible() {
			text.WriteString(each.text)
		}
	}
	starts, offset := prose.SentenceStarts(text.String()), 0
	var current []piece
	var previous piece
	for _, each := range b.pieces {
		for more := true; more; {
			if len(starts) > 0 && starts[0] <= offset && startsText(each) {
				if starts[0] == offset && !areBound(previous, each) {
					b.addSentence(current)
					current = nil
				}
				starts = starts[1:]
				continue
			}
			head := each
			more = each.kind == letters && len(starts) > 0 && starts[0] < offset+len(each.text)
			if more {
				head.text, each.text = each.text[:starts[0]-offset], each.text[starts[0]-offset:]
			}
			if current = append(current, head); head.isVisible() {
				offset, previous = offset+len(head.text), head
			}
		}
	}
	b.addSentence(current).isLast = true
	return b.cache.sentences
}

// startsText reports whether a piece between two sentences belongs to the second.
func startsText(p piece) bool {
	return p.isVisible() || p.opens || p.kind == mark && strings.HasSuffix(p.element.Tag, "Start")
}

// areBound reports whether two pieces are in one field or link, which must stay whole.
func areBound(a, b piece) bool {
	return a.link() != "" && a.link() == b.link() || slices.ContainsFunc(a.fields, func(f *field) bool { return !f.spans && slices.Contains(b.fields, f) })
}

func (b *block) addSentence(pieces []piece) *sentence {
	s := &sentence{words: pieces, paragraph: b}
	if count := len(b.cache.sentences); count > 0 {
		s.previous = b.cache.sentences[count-1]
	}
	b.cache.sentences = append(b.cache.sentences, s)
	end := len(pieces)
	var marks []piece
	for ; end > 0; end-- {
		last := pieces[end-1]
		if last.kind == mark {
			marks = append(marks, last)
			continue
		}
		kept := strings.TrimRight(last.text, " \t\n\u00a0")
		if last.kind != letters || kept == last.text {
			break
		}
		last.text = last.text[len(kept):]
		s.gap = append(s.gap, last)
		if kept != "" {
			pieces[end-1].text = kept
			break
		}
	}
	slices.Reverse(marks)
	slices.Reverse(s.gap)
	s.words = append(pieces[:end], marks...)
	return s
}

// shown is the text of some pieces for people. Tracked changes stand in brackets.
func shown(pieces []piece) string {
	var text strings.Builder
	open := ""
	for _, each := range pieces {
		if !each.isVisible() {
			continue
		}
		if how := each.tracked(); how != open {
			if open != "" {
				text.WriteString(open + "}")
			}
			if open = how; how != "" {
				text.WriteString("{" + how)
			}
		}
		text.WriteString(each.text)
	}
	if open != "" {
		text.WriteString(open + "}")
	}
	return text.String()
}

// says is the same for pieces that have the same words, objects, links, fields and tracked changes.
func says(pieces []piece) string {
	var text strings.Builder
	mode := ""
	for _, each := range pieces {
		if each.opens {
			if opened := each.fields[len(each.fields)-1]; opened.link == "" && !opened.spans {
				text.WriteString("\x01" + hashed(opened.keyword, opened.argument, checkedState(each)) + "\x01")
			}
		}
		if !each.isVisible() || slices.ContainsFunc(each.fields, func(f *field) bool { return f.computed }) {
			continue
		}
		now := each.tracked()
		if link := each.link(); link != "" && !slices.ContainsFunc(each.fields, func(f *field) bool { return f.spans }) {
			now += hashed(link)
		}
		if now != mode {
			mode = now
			text.WriteString("\x02" + mode + "\x02")
		}
		if each.annex != nil {
			text.WriteString("\x03" + each.annex.id + "\x03")
		} else {
			text.WriteString(each.text + each.name)
		}
	}
	return text.String()
}

// checkedState is the value of a form's check box or list, which is not in its text.
func checkedState(begin piece) string {
	data := opc.Child(begin.element, "ffData")
	if box := opc.Child(data, "checkBox"); isOn(opc.Child(box, "checked")) || opc.Child(box, "checked") == nil && isOn(opc.Child(box, "default")) {
		return "checked"
	}
	return plain(value(data, "ddList", "result"))
}

// structure is the same for pieces whose invisible parts and unmerged objects are written alike.
func structure(pieces []piece) string {
	var parts []string
	var wraps []*wrapper
	for _, each := range pieces {
		if each.kind == mark {
			continue
		}
		for _, around := range each.wraps {
			if !slices.Contains(wraps, around) {
				parts = append(parts, around.canonical())
			}
		}
		wraps = each.wraps
		if each.element != nil && each.annex == nil && each.kind != letters {
			parts = append(parts, each.canonical())
		}
	}
	return strings.Join(parts, "")
}

// printOf is the same for pieces that differ only in how they are cut into runs.
func printOf(pieces []piece) uint64 {
	hash := xxhash.New()
	write := func(text string) { _, _ = hash.WriteString(text) }
	write(says(pieces))
	write(structure(pieces))
	current := ""
	for _, each := range pieces {
		if each.kind == mark {
			write("\x01" + each.markKey())
		} else if now := each.format.print(); now != current && each.isVisible() {
			current = now
			write("\x02" + now)
		}
		if write(each.text); each.isEdited() {
			write("\x03")
		}
	}
	return hash.Sum64()
}

// print is the same for blocks that are written alike. Of their annexes, it covers only whether they were edited.
func (b *block) print() uint64 {
	if b.cache.print == 0 {
		sum := binary.LittleEndian.AppendUint64([]byte{byte(b.kind)}, printOf(b.pieces))
		sum = append(sum, b.format.print()+b.extra.canonical()+wrapsPrint(b.wraps)...)
		for _, child := range b.children {
			sum = binary.LittleEndian.AppendUint64(sum, child.print())
		}
		b.cache.print = xxhash.Sum64(sum)
	}
	return b.cache.print
}

func wrapsPrint(wraps []*wrapper) (text string) {
	for _, around := range wraps {
		text += around.canonical()
	}
	return text
}

func (b *block) shown() string { return b.text(shown) }

// says leaves out the space at the end of each paragraph.
func (b *block) says() string {
	return b.text(func(pieces []piece) string { return strings.TrimRight(says(pieces), " \t") })
}

func (b *block) text(of func([]piece) string) string {
	if len(b.children) == 0 {
		return of(b.pieces)
	}
	texts := make([]string, len(b.children))
	for i, child := range b.children {
		texts[i] = child.text(of)
	}
	if b.kind == rowBlock {
		return strings.Join(texts, " | ")
	}
	return strings.Trim(strings.Join(texts, "\n"), "\n")
}

// annotated is the text of some pieces with that of their comments, notes and text boxes, which may be what a conflict is about.
func annotated(text string, pieces []piece) string {
	var notes []string
	for _, each := range pieces {
		if each.annex == nil || isRange(each.element.Tag) {
			continue
		}
		if inner := each.annex.shown(); inner != "" || each.kind == mark {
			notes = append(notes, "["+joined(": ", each.annex.label, inner)+"]")
		}
	}
	return joined(" ", text, strings.Join(notes, " "))
}
