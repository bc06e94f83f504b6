package wordfile

import (
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/office"
)

// Units lists a Word file's sentences and cells. The units of a line, put end to end, are its text.
func Units(file []byte) ([]office.Unit, error) {
	docs, err := openVersions(file)
	if err != nil {
		return nil, err
	}
	var units []office.Unit
	for _, each := range docs[0].units() {
		units = append(units, each.Unit)
	}
	return units, failure(docs...)
}

// Trace links the units of a version with those of the version before.
func Trace(before, after []byte) (office.Trace, error) {
	docs, err := openVersions(before, after)
	if err != nil {
		return office.Trace{}, err
	}
	indexes := map[item]int{}
	for i, each := range docs[0].units() {
		indexes[each.item] = i + 1
	}
	earlierOf := map[item]item{}
	link := func(was, now *block) {
		earlier := outlineOf(was, nil, baseVersion, content.Forward)
		for id, each := range outlineOf(now, earlier, theirVersion, content.Forward).items {
			if old := earlier.items[id]; old.unit != nil && old.unit.Kind.IsLeaf() && old.unit.Value == each.unit.Value {
				earlierOf[item{block: each.block, sentence: each.sentence}] = item{block: old.block, sentence: old.sentence}
			}
		}
	}
	link(docs[0].body, docs[1].body)
	for _, now := range docs[1].annexes {
		if was := docs[0].byID[now.id]; was != nil {
			for i := range min(len(was.stories), len(now.stories)) {
				link(was.stories[i], now.stories[i])
			}
		}
	}
	var trace office.Trace
	for _, each := range docs[1].units() {
		trace.Earlier = append(trace.Earlier, indexes[earlierOf[each.item]]-1)
	}
	return trace, failure(docs...)
}

type blamed struct {
	office.Unit
	item item
}

func (d *document) units() []blamed {
	units := appendUnits(nil, d.body, "")
	for _, each := range d.annexes {
		if each.isHidden() {
			continue
		}
		for _, story := range each.stories {
			units = appendUnits(units, story, each.label+": ")
		}
	}
	return units
}

func appendUnits(units []blamed, parent *block, prefix string) []blamed {
	for _, b := range parent.children {
		first := len(units)
		add := func(text string, of item) {
			if len(units) == first {
				text = prefix + text
			}
			units = append(units, blamed{office.Unit{Text: strings.ReplaceAll(text, "\n", " "), Continues: len(units) > first}, of})
		}
		switch {
		case b.kind == tableBlock:
			units = appendUnits(units, b, prefix)
		case b.kind == rowBlock:
			separator := ""
			for _, cell := range b.children {
				if text := cell.shown(); text != "" {
					add(separator+text, item{block: cell})
					separator = ""
				}
				separator += " | "
			}
		case strings.TrimSpace(b.shown()) != "":
			for _, each := range b.sentences() {
				add(shown(each.pieces()), item{block: b, sentence: each})
			}
		}
	}
	return units
}
