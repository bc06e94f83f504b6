package opc

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/beevik/etree"

	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/worker/internal/markup"
)

// Header starts every part that is written.
const Header = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\r\n"

// Parse reads XML into a tree.
func Parse(content []byte) (*etree.Document, error) {
	tree := etree.NewDocument()
	tree.ReadSettings.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	tree.ReadSettings.MaxDepth = markup.MaxDepth
	decoded, _ := textcode.Decode(content)
	if err := tree.ReadFromBytes(decoded); err != nil {
		return nil, err
	} else if tree.Root() == nil {
		return nil, errors.New("it is empty")
	}
	return tree, nil
}

// Serialize writes a tree as UTF-8.
func Serialize(tree *etree.Document) []byte {
	return append([]byte(Header), Markup(tree.Root())...)
}

// Markup writes one element. Line ends and tabs are escaped where a reader would change them.
func Markup(element *etree.Element) []byte {
	var out bytes.Buffer
	element.WriteTo(&out, &etree.WriteSettings{CanonicalText: true, CanonicalAttrVal: true})
	return out.Bytes()
}

// Walk yields an element and all the elements in it, in the file's order. The element may be nil.
func Walk(element *etree.Element) iter.Seq[*etree.Element] {
	return func(yield func(*etree.Element) bool) {
		if element != nil {
			walk(element, yield)
		}
	}
}

func walk(element *etree.Element, yield func(*etree.Element) bool) bool {
	if !yield(element) {
		return false
	}
	for _, token := range element.Child {
		if child, ok := token.(*etree.Element); ok && !walk(child, yield) {
			return false
		}
	}
	return true
}

// Find returns the elements in an element that have one of some local names. The element may be nil.
func Find(element *etree.Element, names ...string) (found []*etree.Element) {
	for each := range Walk(element) {
		if slices.Contains(names, each.Tag) {
			found = append(found, each)
		}
	}
	return found
}

// Child follows local names down from an element, and returns nil if the element or one of them is missing.
func Child(element *etree.Element, names ...string) *etree.Element {
	for _, name := range names {
		if element == nil {
			return nil
		}
		element = element.SelectElement(name)
	}
	return element
}

// Children returns the children that have a local name. The element may be nil.
func Children(element *etree.Element, name string) []*etree.Element {
	if element == nil {
		return nil
	}
	return element.SelectElements(name)
}

// Attr returns an attribute by its local name, or "". The element may be nil.
func Attr(element *etree.Element, name string) string {
	if element == nil {
		return ""
	}
	return element.SelectAttrValue(name, "")
}

// RelationID returns an element's first attribute that is the id of a relation, or "". The element may be nil.
func RelationID(element *etree.Element) string {
	if element != nil {
		if i := slices.IndexFunc(element.Attr, IsRelationID); i >= 0 {
			return element.Attr[i].Value
		}
	}
	return ""
}

// Add appends a child in its parent's namespace. The attributes are names and values in turn.
func Add(parent *etree.Element, name string, attrs ...string) *etree.Element {
	child := parent.CreateElement(name)
	child.Space = parent.Space
	for pair := range slices.Chunk(attrs, 2) {
		child.CreateAttr(pair[0], pair[1])
	}
	return child
}

// Insert adds a child where a schema's order of local names wants it, after any others of its name.
func Insert(parent, child *etree.Element, order []string) {
	later := order[slices.Index(order, child.Tag)+1:]
	for _, sibling := range parent.ChildElements() {
		if sibling != child && slices.Contains(later, sibling.Tag) {
			parent.InsertChildAt(sibling.Index(), child)
			return
		}
	}
	parent.AddChild(child)
}

// Ensure returns a child, and inserts an empty one if there is none.
func Ensure(parent *etree.Element, name string, order []string) *etree.Element {
	child := parent.SelectElement(name)
	if child == nil {
		child = Add(parent, name)
		Insert(parent, child, order)
	}
	return child
}

// Detach removes an element from its parent. The element may be nil.
func Detach(element *etree.Element) {
	if element != nil && element.Parent() != nil {
		element.Parent().RemoveChild(element)
	}
}

// DetachAll removes the children that a test picks, in one pass.
func DetachAll(parent *etree.Element, picks func(*etree.Element) bool) {
	children := slices.Clone(parent.Child)
	for i := range slices.Backward(children) {
		parent.RemoveChildAt(i)
	}
	for _, token := range children {
		if child, ok := token.(*etree.Element); !ok || !picks(child) {
			parent.AddChild(token)
		}
	}
}
