package content

// Kind is what sort of thing a unit is. It decides how the unit is matched and merged.
type Kind uint8

// The kinds of leaf. A leaf is never merged: two different changes to one are a conflict.
const (
	// Sentence is a sentence of prose, or a line of it that stands by itself.
	Sentence Kind = iota + 1
	// Heading is the first child of a Section.
	Heading
	// Line is a line of source code, or of other text that has no known structure.
	Line
	// Record is a line of a log. Two equal records are still two records.
	Record
	// Cell is a cell of a Row. Its Key is its column.
	Cell
	// Scalar is a value in a data file.
	Scalar
	// Comment is a run of comment lines in a data file. It belongs to the unit after it.
	Comment
	// Output is a member of a notebook's cell that running the cell writes. Changing it is not an edit.
	Output
	// Blank is an empty paragraph of a Word file. One that goes and one that comes elsewhere are never the same one.
	Blank
)

// The kinds of container.
const (
	// Document is the root of every tree.
	Document Kind = iota + 32
	// Section is a Heading and everything under it.
	Section
	// Paragraph holds sentences.
	Paragraph
	// Quote holds the blocks of a block quote.
	Quote
	// List holds items.
	List
	// Item is a list item. It holds the sentences of its first paragraph, and then its other blocks.
	Item
	// Code holds lines that merge by Git's rules.
	Code
	// Table holds rows, starting with its header if it has one.
	Table
	// Row holds cells.
	Row
	// Map holds members that are Unique by their Key, and comments. Their order means nothing.
	Map
	// Array holds elements and comments. An element that has an id has it as its Key.
	Array
	// Tuple is an array of numbers, in which a number's position may be its meaning.
	Tuple
	// NotebookCell is a Map whose Output members must come from the same version as its source.
	NotebookCell
)

// IsLeaf reports whether units of the kind have no parts.
func (k Kind) IsLeaf() bool { return k < Document }

// Unordered reports whether the order of a container's children means nothing.
func (k Kind) Unordered() bool { return k == Map || k == NotebookCell || k == Row }

// Anonymous reports whether a container only groups its children, and says nothing about them.
func (k Kind) Anonymous() bool { return k == Paragraph || k == List || k == Quote }

// movable reports whether a unit can be the same unit under another parent. A value in a data
// file cannot, because its meaning and its indentation come from its parent.
func (k Kind) movable() bool {
	switch k {
	case Sentence, Section, Paragraph, Quote, List, Item, Code, Table:
		return true
	default:
		return false
	}
}

// IsArray reports whether the kind is Array or Tuple. An array changes between the two as its elements do.
func (k Kind) IsArray() bool { return k == Array || k == Tuple }
