package opc

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

const compatibilitySpace = "http://schemas.openxmlformats.org/markup-compatibility/2006"

// Import copies a part of another package, as it is now, with all that it leads to. It returns the copy's name.
func (p *Package) Import(from *Package, name string) string {
	original := from.parts[key(name)]
	if original == nil {
		p.Fail("its part %q is missing", strings.TrimPrefix(name, "/"))
		return name
	}
	if copied, done := p.imported[original]; done {
		return copied
	}
	copied := p.Create(name, from.ContentType(name), from.current(original))
	p.imported[original] = copied
	for _, relation := range from.Relations(name) {
		p.ImportRelation(copied, from, relation)
	}
	return copied
}

// ImportRelation gives an owner a relation of another package, with a copy of its target. It returns the relation's id.
func (p *Package) ImportRelation(owner string, from *Package, relation Relation) string {
	if !relation.External {
		relation.Target = p.Import(from, relation.Target)
	}
	return p.Relate(owner, relation)
}

// Carry copies an element of another package's part for use under root, which belongs to owner.
// It declares the copy's namespaces, and imports what its relation ids lead to.
func (p *Package) Carry(owner string, root *etree.Element, from *Package, fromOwner string, element *etree.Element) *etree.Element {
	copied := Adopt(root, element)
	copies := slices.Collect(Walk(copied))
	for i, original := range slices.Collect(Walk(element)) {
		for _, attr := range original.Attr {
			if relation := from.Relation(fromOwner, attr.Value); relation.ID != "" && IsRelationID(attr) {
				relation.ID = ""
				copies[i].CreateAttr(attr.FullKey(), p.ImportRelation(owner, from, relation))
			}
		}
	}
	return copied
}

// IsRelationID reports whether an attribute's value is the id of a relation.
func IsRelationID(attr etree.Attr) bool {
	return attr.Space != "" && attr.Space != "xmlns" && (attr.Key == "relid" || strings.HasSuffix(attr.NamespaceURI(), "/relationships"))
}

// Adopt copies an element of one tree for use under another tree's root. The copy keeps its prefixes. One that the root
// lacks is declared there, and one that the root uses for something else is declared on the copy.
func Adopt(root, element *etree.Element) *etree.Element {
	copied := element.Copy()
	for _, prefix := range prefixesIn(element) {
		declaration := strings.TrimSuffix("xmlns:"+prefix, ":")
		space := inherited(element.Parent(), declaration)
		switch there := inherited(root, declaration); {
		case space == "" || there == space || inherited(copied, declaration) != "":
		case there == "" && prefix != "":
			root.CreateAttr(declaration, space)
			if isIgnorable(element, prefix) {
				markIgnorable(root, prefix)
			}
		default:
			copied.CreateAttr(declaration, space)
		}
	}
	return copied
}

func prefixesIn(element *etree.Element) []string {
	var prefixes []string
	for each := range Walk(element) {
		prefixes = append(prefixes, each.Space)
		for _, attr := range each.Attr {
			if attr.Key == "Requires" {
				prefixes = append(prefixes, strings.Fields(attr.Value)...)
			} else if attr.Space != "" && attr.Space != "xmlns" && attr.Space != "xml" {
				prefixes = append(prefixes, attr.Space)
			}
		}
	}
	slices.Sort(prefixes)
	return slices.Compact(prefixes)
}

// inherited returns an attribute of an element or of its nearest ancestor that has it.
func inherited(element *etree.Element, fullKey string) string {
	space, name, hasPrefix := strings.Cut(fullKey, ":")
	if !hasPrefix {
		space, name = "", fullKey
	}
	for ; element != nil; element = element.Parent() {
		for _, attr := range element.Attr {
			if attr.Space == space && attr.Key == name {
				return attr.Value
			}
		}
	}
	return ""
}

func isIgnorable(element *etree.Element, prefix string) bool {
	return slices.Contains(strings.Fields(inherited(element, "mc:Ignorable")), prefix)
}

// Declare gives a root a prefix for a namespace that programs may ignore.
func Declare(root *etree.Element, prefix, space string) {
	if inherited(root, "xmlns:"+prefix) == "" {
		root.CreateAttr("xmlns:"+prefix, space)
		markIgnorable(root, prefix)
	}
}

// markIgnorable lets a program that does not know a namespace still open the file.
func markIgnorable(root *etree.Element, prefix string) {
	root.CreateAttr("xmlns:mc", compatibilitySpace)
	root.CreateAttr("mc:Ignorable", strings.TrimSpace(inherited(root, "mc:Ignorable")+" "+prefix))
}

// Digest sums up a part and all that it leads to, whatever their names, prefixes and relation ids.
// It leaves out the elements and attributes whose local names are listed.
func (p *Package) Digest(name string, ignored ...string) string {
	return p.digest(name, ignored, map[string]string{})
}

func (p *Package) digest(name string, ignored []string, known map[string]string) string {
	if sum, seen := known[key(name)]; seen {
		return sum
	}
	known[key(name)] = "" // Relations may form a circle.
	content := p.Bytes(name)
	if strings.HasSuffix(key(name), ".xml") && len(content) > 0 {
		var text strings.Builder
		p.canonical(&text, name, p.XML(name), ignored, known)
		content = []byte(text.String())
	} else if inner, err := zip.NewReader(bytes.NewReader(content), int64(len(content))); err == nil {
		// An embedded Office file gets new dates whenever it is saved.
		content = nil
		for _, each := range inner.File {
			if !strings.HasPrefix(each.Name, "docProps/") {
				content = fmt.Appendln(content, each.Name, each.UncompressedSize64, each.CRC32)
			}
		}
	}
	known[key(name)] = fmt.Sprintf("%x", sha256.Sum256(content))
	return known[key(name)]
}

// Canonical is Digest for one element of a part, but is text that a person can read.
func (p *Package) Canonical(owner string, element *etree.Element, ignored ...string) string {
	var text strings.Builder
	if element != nil {
		p.canonical(&text, owner, element, ignored, map[string]string{})
	}
	return text.String()
}

func (p *Package) canonical(out *strings.Builder, owner string, element *etree.Element, ignored []string, known map[string]string) {
	var attrs []string
	for _, attr := range element.Attr {
		value := attr.Value
		if attr.Space == "xmlns" || attr.Key == "xmlns" || attr.Key == "Ignorable" || slices.Contains(ignored, attr.Key) {
			continue
		} else if IsRelationID(attr) {
			relation := p.Relation(owner, attr.Value)
			value = relation.Target
			if !relation.External {
				value = p.digest(relation.Target, ignored, known)
			}
		}
		attrs = append(attrs, fmt.Sprintf(" %s=%q", attr.Key, value))
	}
	slices.Sort(attrs)
	out.WriteString("<" + element.Tag + strings.Join(attrs, "") + ">")
	children := element.ChildElements()
	if len(children) == 0 {
		out.WriteString(element.Text())
	}
	for _, child := range children {
		if !slices.Contains(ignored, child.Tag) {
			p.canonical(out, owner, child, ignored, known)
		}
	}
	out.WriteString("</>")
}
