package wordfile

import (
	"cmp"
	"maps"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// styleSheet is a version's styles. Programs change their ids, so they are known by their names.
type styleSheet struct {
	node
	byID, byName map[string]*etree.Element
	// normal is the id of the default style for paragraphs.
	normal   string
	resolved map[[2]string]settings
	offers   map[string]map[string]bool
}

func (d *document) readStyles() {
	s := styleSheet{node: d.related("styles"), byID: map[string]*etree.Element{}, byName: map[string]*etree.Element{},
		resolved: map[[2]string]settings{}, offers: map[string]map[string]bool{}}
	for _, style := range opc.Children(s.element, "style") {
		s.add(style)
		if opc.Attr(style, "type") == "paragraph" && listed("1 true on", opc.Attr(style, "default")) {
			s.normal = opc.Attr(style, "styleId")
		}
	}
	d.styles = s
}

func (s *styleSheet) add(style *etree.Element) {
	id := opc.Attr(style, "styleId")
	s.byID[id] = style
	s.byName[s.nameOf(id)] = cmp.Or(s.byName[s.nameOf(id)], style)
}

// nameOf is empty for a style that is not defined, and so does nothing.
func (s *styleSheet) nameOf(id string) string {
	if s.byID[id] == nil {
		return ""
	}
	name := strings.ToLower(cmp.Or(value(s.byID[id], "name"), id))
	// LibreOffice has its own names for some of Word's styles.
	switch name {
	case "internet link":
		return "hyperlink"
	case "visited internet link":
		return "followedhyperlink"
	case "text body":
		return "body text"
	case "footnote anchor", "footnote characters":
		return "footnote reference"
	case "endnote anchor", "endnote characters":
		return "endnote reference"
	case "footnote", "endnote":
		return name + " text"
	}
	return name
}

func (s *styleSheet) defaultFormat(tag string) node {
	return s.at(opc.Child(s.element, "docDefaults", tag+"Default"))
}

func (s *styleSheet) defaults(tag string) settings {
	key := [2]string{"", tag}
	if s.resolved[key] == nil {
		s.resolved[key] = settings{}
		s.readInto(s.resolved[key], opc.Child(s.defaultFormat(tag).element, tag))
	}
	return s.resolved[key]
}

func (s *styleSheet) readInto(found settings, properties *etree.Element) {
	if properties != nil {
		for _, item := range properties.ChildElements() {
			found.read(s.at(item))
		}
	}
}

// inherited returns what a style sets, by itself or through the styles that it is based on.
func (s *styleSheet) inherited(id, tag string) settings {
	key, style := [2]string{id, tag}, s.byID[id]
	if style == nil || id == "" {
		return nil
	} else if s.resolved[key] == nil {
		// The entry comes first, since styles may be based on each other in a circle.
		s.resolved[key] = settings{}
		maps.Copy(s.resolved[key], s.inherited(value(style, "basedOn"), tag))
		s.readInto(s.resolved[key], opc.Child(style, tag))
	}
	return s.resolved[key]
}

// offered has, as "key=value", every setting that a table's style gives to any part of the table.
func (s *styleSheet) offered(id string) map[string]bool {
	if s.offers[id] == nil && s.byID[id] != nil {
		s.offers[id] = map[string]bool{}
		maps.Copy(s.offers[id], s.offered(value(s.byID[id], "basedOn")))
		for _, properties := range opc.Find(s.byID[id], "pPr", "rPr", "tcPr", "trPr", "tblPr") {
			found := settings{}
			s.readInto(found, properties)
			for key, setting := range found {
				s.offers[id][key+"="+setting] = true
			}
		}
	}
	return s.offers[id]
}

// definition returns the properties of one kind that a style sets itself.
func (s *styleSheet) definition(style *etree.Element, tag string) *format {
	return s.at(style).formatOf(tag, styleContext{paragraph: value(style, "basedOn")})
}

// usedStyles has the names of the styles that the text uses, and of those that they are based on.
func (d *document) usedStyles() map[string]bool {
	used := map[string]bool{}
	for key, each := range d.formats {
		if key.tag == "style" {
			continue
		}
		for _, id := range []string{each.paragraph, each.table, opc.Attr(each.item("rStyle"), "val")} {
			for ; d.styles.byID[id] != nil && !used[d.styles.nameOf(id)]; id = value(d.styles.byID[id], "basedOn") {
				used[d.styles.nameOf(id)] = true
			}
		}
	}
	return used
}
