package docx

import (
	"cmp"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/numbering"
	"bothy.example/bothy/worker/internal/ooxml"
)

// definition is an abstract list. Its instances share its counters.
type definition struct {
	numbering.List
	// style is set when the definition takes its levels from that style's list.
	style string
	// levelOf holds the level of each paragraph style that is tied to one.
	levelOf map[string]int
}

type instance struct {
	numbering.Override
	definition *definition
	levelOf    map[string]int
}

// readLists needs the styles to have been read.
func (r *reader) readLists(_ ooxml.Part, root markup.Element) {
	definitions := map[string]*definition{}
	definedBy := map[string]string{}
	for element := range root.Children() {
		switch element.Name {
		case "abstractNum":
			definitions[element.Attr("abstractNumId")] = readDefinition(element)
		case "num":
			r.lists[element.Attr("numId")], definedBy[element.Attr("numId")] = readInstance(element)
		}
	}
	for id, each := range r.lists {
		found := definitions[definedBy[id]]
		if found == nil || id == "0" { // A paragraph names list 0 to leave its style's list.
			delete(r.lists, id)
			continue
		}
		each.definition = cmp.Or(definitions[definedBy[r.styles.paragraphs[found.style].list]], found)
		each.List = &each.definition.List
	}
}

func readDefinition(element markup.Element) *definition {
	read := &definition{levelOf: map[string]int{}}
	for child := range element.Children() {
		if index := child.Int("ilvl", unset); child.Name == "lvl" && isLevel(index) {
			var style string
			read.Levels[index], style = readLevel(child)
			read.levelOf[style] = index
		} else if child.Name == "numStyleLink" {
			read.style = child.Attr("val")
		}
	}
	return read
}

func readInstance(element markup.Element) (read *instance, definition string) {
	read = &instance{Override: numbering.Override{Starts: map[int]int{}, Levels: map[int]numbering.Level{}}, levelOf: map[string]int{}}
	for child := range element.Children() {
		if child.Name == "abstractNumId" {
			definition = child.Attr("val")
		}
		index := child.Int("ilvl", unset)
		for override := range child.Children() {
			if override.Name == "startOverride" {
				read.Starts[index] = override.Int("val", 0)
			} else if override.Name == "lvl" && isLevel(index) {
				var style string
				read.Levels[index], style = readLevel(override)
				read.levelOf[style] = index
			}
		}
	}
	return read, definition
}

func isLevel(index int) bool { return 0 <= index && index < numbering.Levels }

func readLevel(element markup.Element) (level numbering.Level, style string) {
	for property := range element.Children() {
		value := property.Attr("val")
		switch property.Name {
		case "start":
			level.Start = property.Int("val", 1)
		case "lvlText":
			level.Template = value
		case "numFmt":
			level.Style = numbering.Style(cmp.Or(property.Attr("format"), value))
		case "lvlRestart":
			level.RestartedBy = new(property.Int("val", 0))
		case "isLgl":
			level.Legal = property.Bool("val", true)
		case "pStyle":
			style = value
		}
	}
	return level, style
}

// number counts a paragraph in its list, if it is in one, and gives it its marker.
func (r *reader) number(paragraph paragraphProperties) {
	list, level := paragraph.list, paragraph.level
	var chain []string
	for name := paragraph.style; name != "" && len(chain) < document.MaxInheritance; name = r.styles.paragraphs[name].style {
		chain = append(chain, name)
		list = cmp.Or(list, r.styles.paragraphs[name].list)
	}
	used := r.lists[list]
	if used == nil {
		return
	}
	for i := 0; i < len(chain) && level == unset; i++ {
		level = r.levelOfStyle(used, chain[i])
	}
	level = min(max(level, 0), numbering.Levels-1)
	if !used.Level(level).Style.Known() {
		r.w.Doubt(numbering.Unknown)
	}
	if marker := used.Next(level); marker != "" {
		r.w.Prefix(2*level, marker)
	}
}

func (r *reader) levelOfStyle(list *instance, style string) int {
	for _, levelOf := range []map[string]int{list.levelOf, list.definition.levelOf} {
		if level, ok := levelOf[style]; ok {
			return level
		}
	}
	if properties, ok := r.styles.paragraphs[style]; ok {
		return properties.level
	}
	return unset
}

func (r *reader) resetLists() {
	for _, list := range r.lists {
		list.Reset()
	}
}
