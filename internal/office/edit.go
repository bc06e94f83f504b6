package office

// Edit is a change in place: either Cells for a workbook, or Old and New for a Word file.
type Edit struct {
	Cells []CellEdit
	// Blind means that the author has not read the workbook, and so may fill only empty cells.
	Blind bool
	// Old must occur exactly once.
	Old, New string
}

// CellEdit sets one cell. With no value and no formula, it clears the cell.
type CellEdit struct {
	// Cell is a name such as "B4" or "Model!B4".
	Cell    string
	Text    *string
	Number  *float64
	Boolean *bool
	// Date is in ISO 8601, with or without a time of day.
	Date    string
	Formula string
}

// The reasons for which an edit is a conflict, as the API names them. Result.Why has the details.
const (
	// NoMatch means that Old is not in the file, or is in it more than once.
	NoMatch = "no_match"
	// NoBase means that a Blind edit would replace a value.
	NoBase = "no_base"
	// Invalid means that the edit itself cannot be made, such as to a sheet that does not exist.
	Invalid = "invalid_edit"
)
