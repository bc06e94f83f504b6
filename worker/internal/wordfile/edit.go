package wordfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/opc"
)

// Edit replaces one piece of text in a Word file.
func Edit(file []byte, edit office.Edit) (office.Result, error) {
	docs, err := openVersions(file)
	if err != nil {
		return office.Result{}, err
	}
	doc := docs[0]
	lineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	old, wanted := lineEnds.Replace(edit.Old), lineEnds.Replace(edit.New)
	if why := doc.objection(edit, old, wanted); why != "" {
		return office.Result{Conflict: office.Invalid, Why: why}, nil
	}
	found, count := doc.find(searchable(old))
	switch {
	case count == 0:
		return office.Result{Conflict: office.NoMatch, Why: "the old text is not in the document; give it as Word shows it, without Markdown, and within one table cell"}, nil
	case count > 1:
		return office.Result{Conflict: office.NoMatch, Why: fmt.Sprintf("the old text is in the document %d times; include more of the words around it", count)}, nil
	case old == wanted:
		return office.Result{Content: file}, nil
	}
	if why := found.replace(old, wanted); why != "" {
		return office.Result{Conflict: office.Invalid, Why: why}, nil
	}
	content, err := newWriter(doc, nil).write(doc.body)
	if err != nil {
		return office.Result{}, err
	}
	return office.Result{Content: content}, nil
}

func (d *document) objection(edit office.Edit, old, wanted string) string {
	isControl := func(r rune) bool {
		return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\ufffe' || r == '\uffff'
	}
	switch {
	case len(edit.Cells) > 0:
		return "a Word file has no cells to set; give the old text and the new"
	case searchable(old) == "":
		return "the old text is empty; give the words to replace, or those beside which the new ones go"
	case !utf8.ValidString(wanted) || strings.ContainsFunc(wanted, isControl):
		return "the new text has a control character, which a Word file cannot hold; leave it out"
	case d.pkg.IsSigned():
		return "the document has a digital signature, which an edit would break; remove the signature in Word first"
	}
	return ""
}

// searchable spells a text in the one way in which it is searched.
func searchable(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '\u00a0', '\u202f', '\u2007':
			return ' '
		case '\u2011':
			return '-'
		case '\u00ad':
			return -1
		}
		return r
	}, norm.NFC.String(text))
}

func (p piece) isSearched() bool {
	return p.kind == letters && p.tracked() != deleted && !p.format.isHidden()
}

// match is the paragraphs that hold the old text.
type match struct {
	parent      *block
	first, last int
	// offset is where the old text starts in the first paragraph's searchable text.
	offset int
}

// find returns one place where a text is, and the number of such places.
func (d *document) find(text string) (found match, count int) {
	stories := []*block{d.body}
	for _, each := range d.annexes {
		if each.kind != comment && !each.isHidden() {
			stories = append(stories, each.stories...)
		}
	}
	for _, story := range stories {
		for parent := range story.walk() {
			all, starts := searchableText(parent)
			for at := 0; ; at++ {
				next := strings.Index(all[at:], text)
				if next < 0 {
					break
				}
				if at, count = at+next, count+1; count == 1 {
					first, _ := slices.BinarySearch(starts, at+1)
					last, _ := slices.BinarySearch(starts, at+len(text)+1)
					found = match{parent, first - 1, last - 1, at - starts[first-1]}
				}
			}
		}
	}
	return found, count
}

// searchableText returns the text of a block's own paragraphs, and where each child starts in it.
func searchableText(parent *block) (string, []int) {
	var all strings.Builder
	var starts []int
	for i, child := range parent.children {
		if i > 0 {
			// No text can be found across a table, or across the edge of a content control.
			if previous := parent.children[i-1]; previous.kind == paragraphBlock && child.kind == paragraphBlock && slices.Equal(previous.wraps, child.wraps) {
				all.WriteByte('\n')
			} else {
				all.WriteByte(0)
			}
		}
		starts = append(starts, all.Len())
		var text strings.Builder
		for _, each := range child.pieces {
			if each.isSearched() {
				text.WriteString(each.text)
			}
		}
		all.WriteString(searchable(text.String()))
	}
	return all.String(), starts
}

// letter is a character, an object, a mark or the end of a paragraph.
type letter struct {
	piece
	// paragraph is the one that it comes from, and ends means that it is the end of one.
	paragraph *block
	ends      bool
	// endTracked is "ins" or "del" for an end that this edit tracks.
	endTracked string
	removed    bool
}

// cluster is a character with its accents, by the indexes of its letters.
type cluster struct {
	text    string
	letters []int
}

// clustersOf gives a soft hyphen to the character before it.
func clustersOf(all []letter) (clusters []cluster) {
	for i, each := range all {
		last := len(clusters) - 1
		if !each.isSearched() && !each.ends {
			continue
		} else if searchable(each.text) == "" {
			if last >= 0 && clusters[last].text != "\n" {
				clusters[last].letters = append(clusters[last].letters, i)
			}
		} else if last >= 0 && !norm.NFC.PropertiesString(each.text).BoundaryBefore() && clusters[last].text != "\n" {
			clusters[last] = cluster{clusters[last].text + each.text, append(clusters[last].letters, i)}
		} else {
			clusters = append(clusters, cluster{each.text, []int{i}})
		}
	}
	return clusters
}

// typed cuts a user's text into characters with their accents.
func typed(text string) (pieces []piece) {
	var all []letter
	for _, r := range text {
		all = append(all, letter{piece: piece{text: string(r)}})
	}
	for _, each := range clustersOf(all) {
		pieces = append(pieces, piece{text: each.text})
	}
	return pieces
}

func (m match) letters() (all []letter) {
	for _, paragraph := range m.parent.children[m.first : m.last+1] {
		text := glyphsOf(paragraph.pieces)
		for i, hidden := range text.hidden {
			for _, each := range slices.Concat(hidden, text.visible[i:min(i+1, len(text.visible))]) {
				all = append(all, letter{piece: each, paragraph: paragraph})
			}
		}
		end := piece{node: paragraph.at(nil), text: "\n", format: paragraph.at(opc.Child(paragraph.element, "pPr")).formatOf("rPr", styleContext{})}
		end.format = end.format.with([]string{"ins", "del", "moveFrom", "moveTo", "rPrChange", "vanish"}, &format{})
		if len(paragraph.pieces) > 0 {
			end.fields = slices.DeleteFunc(slices.Clone(paragraph.pieces[len(paragraph.pieces)-1].fields), func(f *field) bool { return !f.spans || f.endsIn == paragraph })
		}
		all = append(all, letter{piece: end, paragraph: paragraph, ends: true})
	}
	return all
}

// replace changes the matched paragraphs, or returns the reason that it cannot.
func (m match) replace(old, wanted string) string {
	r := &replacement{doc: m.parent.doc, letters: m.letters(), added: map[int][]letter{}}
	r.clusters = clustersOf(r.letters)
	start, offset := 0, 0
	for ; offset < m.offset; start++ {
		offset += len(searchable(r.clusters[start].text))
	}
	before, after := typed(old), typed(wanted)
	r.start, r.end = start, start+len(before)
	if r.end >= len(r.clusters) || !slices.EqualFunc(before, r.clusters[start:r.end], func(a piece, b cluster) bool { return searchable(a.text) == searchable(b.text) }) {
		return "the old text starts or ends in the middle of a character; include the whole word"
	}
	for _, hunk := range r.fewerHunks(align(before, after).hunks) {
		r.change(start+hunk.AStart, start+hunk.AEnd, after[hunk.BStart:hunk.BEnd])
	}
	if r.why == "" {
		m.parent.children, m.parent.rebuilt = slices.Concat(m.parent.children[:m.first], r.paragraphs(), m.parent.children[m.last+1:]), true
	}
	return r.why
}
