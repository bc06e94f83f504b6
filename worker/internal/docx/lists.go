package docx

import (
	"cmp"

	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/numbering"
	"bothy.example/bothy/worker/internal/ooxml"
)

const (
	unset = -1
	// maxInheritance limits the chain of base styles, which may be a cycle.
	maxInheritance = 16
)

// paragraphProperties belong to a paragraph or to a style. For a style, the style field names its
// base style.
type paragraphProperties struct {
	style, list string
	level       int
	markDeleted bool
}

// lists holds a document's numbering. Instances of the same definition share their counters.
type lists struct {
	styles      map[string]paragraphProperties
	definitions map[string]*definition
	instances   map[string]*instance
}

type definition struct {
	numbering.List
	// style is set when the definition takes its levels from that style's list.
	style string
}

type instance struct {
	definition string
	// restarts apply the first time that the instance is used at a level.
	restarts map[int]int
	levels   map[int]numbering.Level
}

func readParagraphProperties(element markup.Element) paragraphProperties {
	properties := paragraphProperties{level: unset}
	for property := range element.Find("pStyle", "numId", "ilvl", "del", "moveFrom", "pPrChange", "rPrChange") {
		switch property.Name {
		case "pStyle":
			properties.style = property.Attr("val")
		case "numId":
			properties.list = property.Attr("val")
		case "ilvl":
			properties.level = property.Int("val", 0)
		case "del", "moveFrom":
			properties.markDeleted = true
		}
	}
	return properties
}

func readLists(main ooxml.Part) *lists {
	l := &lists{styles: map[string]paragraphProperties{}, definitions: map[string]*definition{}, instances: map[string]*instance{}}
	main.Each("numbering", func(_ ooxml.Part, root markup.Element) {
		for element := range root.Children() {
			switch element.Name {
			case "abstractNum":
				l.definitions[element.Attr("abstractNumId")] = readDefinition(element)
			case "num":
				l.instances[element.Attr("numId")] = readInstance(element)
			}
		}
	})
	if len(l.instances) > 0 {
		main.Each("styles", l.readStyles)
	}
	return l
}

func (l *lists) readStyles(_ ooxml.Part, root markup.Element) {
	for style := range root.Find("style") {
		properties := paragraphProperties{level: unset}
		basedOn := ""
		for element := range style.Children() {
			switch element.Name {
			case "basedOn":
				basedOn = element.Attr("val")
			case "pPr":
				properties = readParagraphProperties(element)
			}
		}
		properties.style = basedOn
		l.styles[style.Attr("styleId")] = properties
	}
}

func readDefinition(element markup.Element) *definition {
	read := &definition{}
	for child := range element.Children() {
		if level := child.Int("ilvl", unset); child.Name == "lvl" && isLevel(level) {
			read.Levels[level] = readLevel(child)
		} else if child.Name == "numStyleLink" {
			read.style = child.Attr("val")
		}
	}
	return read
}

func readInstance(element markup.Element) *instance {
	read := &instance{restarts: map[int]int{}, levels: map[int]numbering.Level{}}
	for child := range element.Children() {
		if child.Name == "abstractNumId" {
			read.definition = child.Attr("val")
		}
		level := child.Int("ilvl", unset)
		for override := range child.Children() {
			if override.Name == "startOverride" {
				read.restarts[level] = override.Int("val", 1)
			} else if override.Name == "lvl" && isLevel(level) {
				read.levels[level] = readLevel(override)
			}
		}
	}
	return read
}

func isLevel(level int) bool { return 0 <= level && level < numbering.Levels }

func readLevel(element markup.Element) (level numbering.Level) {
	for property := range element.Children() {
		value := property.Attr("val")
		switch property.Name {
		case "start":
			level.Start = property.Int("val", 1)
		case "lvlText":
			level.Template = value
		case "numFmt":
			level.Style = map[string]numbering.Style{
				"decimalZero": numbering.PaddedDecimal, "bullet": numbering.Bullet, "none": numbering.None,
				"lowerLetter": numbering.LowerLetter, "upperLetter": numbering.UpperLetter,
				"lowerRoman": numbering.LowerRoman, "upperRoman": numbering.UpperRoman,
			}[value]
		}
	}
	return level
}

// next counts a paragraph in its list and returns its level and marker. The marker is "" if it is
// in no list.
func (l *lists) next(paragraph paragraphProperties) (level int, marker string) {
	for range maxInheritance {
		style, ok := l.styles[paragraph.style]
		if !ok {
			break
		}
		paragraph.style = style.style
		paragraph.list = cmp.Or(paragraph.list, style.list)
		if paragraph.level == unset {
			paragraph.level = style.level
		}
	}
	used := l.instances[paragraph.list]
	if used == nil || l.definitions[used.definition] == nil {
		return 0, ""
	}
	list := l.definitions[used.definition]
	if linked := l.instances[l.styles[list.style].list]; linked != nil {
		list = cmp.Or(l.definitions[linked.definition], list)
	}

	shared := list.Levels
	defer func() { list.Levels = shared }()
	for i, override := range used.levels {
		list.Levels[i] = override
	}
	level = max(paragraph.level, 0)
	if number, ok := used.restarts[level]; ok {
		list.Restart(level, number)
		delete(used.restarts, level)
	}
	return level, list.Next(level)
}
