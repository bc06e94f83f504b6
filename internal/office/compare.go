package office

// Unit is the smallest thing that has an author: a cell, a sentence or a comment.
type Unit struct {
	// Text is one line, or part of one. A cell's starts with its address.
	Text string
	// Continues means that the unit is on the same line as the one before it.
	Continues bool `json:",omitempty"`
}

// The operations of a Change, as the API names them.
const (
	Added    = "add"
	Removed  = "delete"
	Modified = "modify"
	Moved    = "move"
)

// Change is one difference between two versions of a file.
type Change struct {
	Op string
	// Section is the sheet, the heading or the slide that the change is in.
	Section string
	// Where names what changed within its section, such as "B4", "rows 5 to 7" or "comment by Ana". It is empty for a plain paragraph.
	Where string
	// OldLine and NewLine are the numbers of its row, paragraph or slide in each version. Where a version lacks it, that is the number before.
	OldLine, NewLine int
	// Before is empty for Added, and After for Removed. For Moved, each says where the thing is.
	Before, After string
	// Gone means that a cell went with its row, column or sheet, so that Where is the address that it had.
	Gone bool
}

// Comparison is all that differs between two versions of a file, whichever programs saved them.
type Comparison struct {
	Changes []Change
	// MoreChanges counts those that the child process left out, since there were too many.
	MoreChanges int
	// Notes name the changes that have no text, as clauses such as "the formatting of Model!B4:B9 changed".
	Notes []string
}

// Size is about how many bytes a comparison holds.
func (c Comparison) Size() (size int) {
	const bytesPerChange = 128
	for _, change := range c.Changes {
		size += bytesPerChange + len(change.Before) + len(change.After)
	}
	return size + bytesPerChange*(1+len(c.Notes))
}

// Trace links a version's units with those of the version before.
type Trace struct {
	// Earlier has an element for each unit of the later version: the index of the same, unedited unit in the earlier version, or -1.
	Earlier []int
}
