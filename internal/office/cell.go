package office

// Cell is a cell of a workbook, exactly as the file has it.
type Cell struct {
	Sheet, Name string
	// Type is "number", "text", "boolean" or "error". It is empty for a formula that has not been calculated.
	Type string
	// Value is the constant, or the result that the formula last had.
	Value string
	// Formula starts with an equals sign.
	Formula string
	// Shown is a number as its format displays it, if that is not its Value.
	Shown string
	// Line says all of this in one line.
	Line string
}

// CellQuery chooses a page of a workbook's cells.
type CellQuery struct {
	// Range is a sheet's name, or cells such as "A1:C9" or "Model!B:B". If it is empty, all cells are listed.
	Range       string
	Skip, Limit int
}

// CellPage is some cells, sheet by sheet and row by row.
type CellPage struct {
	Cells []Cell
	More  bool
	// Invalid says what is wrong with the query's Range.
	Invalid string
	Sheets  []Sheet
}

// Sheet says how far a sheet's content reaches.
type Sheet struct {
	Name          string
	Rows, Columns int
	Hidden        bool
}
