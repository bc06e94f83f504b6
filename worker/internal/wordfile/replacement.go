package wordfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/internal/linediff"
	"bothy.example/bothy/worker/internal/opc"
)

// trackedAuthor is the author of the tracked changes that an edit makes.
const trackedAuthor = "Bothy"

// replacement is an edit of some paragraphs.
type replacement struct {
	doc      *document
	letters  []letter
	clusters []cluster
	// start and end are the clusters of the old text.
	start, end int
	// added has the new letters, by the index of the letter that they go before.
	added map[int][]letter
	why   string
}

func (r *replacement) at(cluster int) letter { return r.letters[r.clusters[cluster].letters[0]] }

// fewerHunks joins changes that only a space keeps apart, if their words look alike.
func (r *replacement) fewerHunks(hunks []linediff.Hunk) (fewer []linediff.Hunk) {
	for _, hunk := range hunks {
		if len(fewer) > 0 {
			last := &fewer[len(fewer)-1]
			first, next := r.clusters[r.start+last.AStart].letters[0], r.clusters[r.start+hunk.AStart].letters[0]
			if hunk.AStart == last.AEnd+1 && r.clusters[r.start+last.AEnd].text == " " && last.AEnd > last.AStart && hunk.AEnd > hunk.AStart &&
				continues(r.letters[first].piece, r.letters[next].piece) && next-first == hunk.AStart-last.AStart {
				last.AEnd, last.BEnd = hunk.AEnd, hunk.BEnd
				continue
			}
		}
		fewer = append(fewer, hunk)
	}
	return fewer
}

// change replaces the clusters from one index up to another.
func (r *replacement) change(from, to int, text []piece) {
	tracks := r.doc.tracksChanges()
	var model letter
	var at int
	if from == to {
		model, at = r.insertionAt(from)
	} else {
		model, at = r.at(from), r.clusters[from].letters[0]+1
	}
	removal := r.tracker("del")
	for _, each := range r.clusters[from:to] {
		for _, i := range each.letters {
			old := &r.letters[i]
			r.check(*old, old.ends)
			switch {
			case !tracks:
				old.removed = true
			case old.ends:
				old.endTracked = "del"
			default:
				if slices.Equal(old.wraps, model.wraps) && slices.Equal(old.fields, model.fields) {
					at = i + 1
				}
				old.wraps = append(slices.Clip(old.wraps), removal)
			}
		}
	}
	if model.ends {
		at = min(at, r.clusters[from].letters[0])
	}
	model.wraps = slices.DeleteFunc(slices.Clone(model.wraps), func(around *wrapper) bool { return listed("ins moveTo", around.element.Tag) })
	model.format = r.typedFormat(model)
	if tracks {
		model.wraps = append(model.wraps, r.tracker("ins"))
	}
	for _, each := range text {
		added := letter{piece: piece{node: model.at(nil), text: each.text, format: model.format, wraps: model.wraps, fields: model.fields}, paragraph: model.paragraph}
		if added.ends = each.text == "\n"; added.ends && tracks {
			added.endTracked = "ins"
		} else if each.text == "\t" {
			added.element = create("tab")
		}
		r.check(added, added.ends)
		r.added[at] = append(r.added[at], added)
	}
}

// insertionAt returns the letter whose look new text takes, and the index of the letter that it goes before.
func (r *replacement) insertionAt(cluster int) (letter, int) {
	next, at := r.at(cluster), r.clusters[cluster].letters[0]
	previous, floor := letter{ends: true}, 0
	if cluster > 0 {
		previous, floor = r.at(cluster-1), slices.Max(r.clusters[cluster-1].letters)+1
	}
	// It goes after what belongs to the word before, such as a note's reference, and before what starts with the next word.
	if i := slices.IndexFunc(r.letters[floor:at], func(l letter) bool { return !l.isVisible() && startsText(l.piece) }); i >= 0 {
		at = floor + i
	}
	model := previous
	if previous.ends || cluster == r.start && !next.ends || (previous.link() != "" || len(previous.fields) > 0) && !next.ends {
		model = next
	}
	shared := 0
	for shared < min(len(previous.fields), len(next.fields)) && previous.fields[shared] == next.fields[shared] {
		shared++
	}
	if model.link() != "" && previous.link() != next.link() {
		model.format = model.format.with([]string{"rStyle", "u", "color"}, &format{})
	}
	model.fields = slices.DeleteFunc(slices.Clone(model.fields), func(f *field) bool {
		return !f.spans && !slices.Contains(model.fields[:min(shared, len(model.fields))], f)
	})
	model.wraps = slices.DeleteFunc(slices.Clone(model.wraps), func(around *wrapper) bool {
		return around.element.Tag != "sdt" && (!slices.Contains(previous.wraps, around) || !slices.Contains(next.wraps, around))
	})
	return model, at
}

// typedFormat also ends a content control's time as a placeholder, as typing in it does.
func (r *replacement) typedFormat(model letter) *format {
	dropped := []string{"rPrChange"}
	for _, settings := range model.controls() {
		opc.Detach(opc.Child(settings, "showingPlcHdr"))
	}
	if r.doc.styles.nameOf(opc.Attr(model.format.item("rStyle"), "val")) == "placeholder text" {
		dropped = append(dropped, "rStyle")
	}
	if model.format.item("rPrChange") == nil && len(dropped) == 1 {
		return model.format
	}
	return model.format.with(dropped, &format{})
}

func (r *replacement) tracker(tag string) *wrapper {
	return &wrapper{node: r.doc.main.at(create(tag, "id", "0", "author", trackedAuthor))}
}

// controls returns the settings of each wrapper of a letter, and then of each element around its paragraph. They are nil for what is no content control.
func (l letter) controls() (settings []*etree.Element) {
	for _, around := range l.wraps {
		settings = append(settings, opc.Child(around.element, "sdtPr"))
	}
	for around := l.paragraph.element; around != nil; around = around.Parent() {
		if around.Tag == "sdt" {
			settings = append(settings, opc.Child(around, "sdtPr"))
		}
	}
	return settings
}

// check notes why a letter cannot be added or removed, if that is so.
func (r *replacement) check(l letter, isEnd bool) {
	for _, in := range l.fields {
		switch {
		case in.link == "" && in.keyword != "FORMTEXT":
			r.why = cmp.Or(r.why, "the text is the result of a "+in.keyword+" field, which Word would write again; change what the field refers to, or only the words around it")
		case isEnd && !in.spans:
			r.why = cmp.Or(r.why, "a paragraph cannot end inside a link or a field; put the line break before or after it")
		}
	}
	for i, settings := range l.controls() {
		switch {
		case opc.Child(settings, "dataBinding") != nil:
			r.why = cmp.Or(r.why, "the text is in a content control that Word fills from the document's properties or data; change it in Word")
		case strings.HasSuffix(value(settings, "lock"), "ontentLocked"):
			r.why = cmp.Or(r.why, "the text is in a locked content control; unlock it in Word first")
		case opc.Child(settings, "checkbox") != nil, opc.Child(settings, "dropDownList") != nil, opc.Child(settings, "date") != nil:
			r.why = cmp.Or(r.why, "the text is the value of a check box, a list or a date picker; change it in Word")
		case isEnd && settings != nil && (i < len(l.wraps) || opc.Child(settings, "text") != nil):
			r.why = cmp.Or(r.why, "the text is in a content control that holds one paragraph; leave the line break out")
		}
	}
}

// paragraphs returns the edited paragraphs. Each looks like the one that its first word comes from.
func (r *replacement) paragraphs() (paragraphs []*block) {
	var all []letter
	for i, each := range r.letters {
		if all = append(all, r.added[i]...); !each.removed {
			all = append(all, each)
		} else if inner := len(each.wraps) - 1; inner >= 0 && each.wraps[inner].element.Tag == "sdt" {
			// A content control stays when it is emptied.
			all = append(all, letter{piece: piece{node: each.at(nil), kind: glue, wraps: each.wraps}, paragraph: each.paragraph})
		}
	}
	var pieces []piece
	var first *block
	for i, each := range all {
		if !each.ends {
			if pieces = append(pieces, each.piece); each.isVisible() {
				first = cmp.Or(first, each.paragraph)
			}
			continue
		}
		paragraph := cmp.Or(first, each.paragraph).changed()
		paragraph.pieces = rejoined(pieces)
		paragraph.format = paragraph.format.with([]string{"rPr"}, r.endFormat(all[i]))
		paragraphs, pieces, first = append(paragraphs, paragraph), nil, nil
	}
	return paragraphs
}

// endFormat holds the properties of a paragraph's end, which say whether it is a tracked change.
func (r *replacement) endFormat(end letter) *format {
	if end.endTracked == "" {
		return end.paragraph.format
	}
	properties := create("rPr")
	if own := end.paragraph.format.item("rPr"); own != nil {
		properties = own.Copy()
	}
	if end.endTracked == "ins" {
		opc.Detach(opc.Child(properties, "del"))
	}
	opc.Detach(opc.Child(properties, end.endTracked))
	opc.Insert(properties, r.tracker(end.endTracked).element, strings.Fields(propertyOrder("rPr")))
	return &format{items: []node{end.paragraph.at(properties)}}
}
