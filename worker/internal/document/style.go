package document

import (
	"cmp"

	"bothy.example/bothy/worker/internal/codepage"
)

// Style is the formatting that changes what text means.
type Style struct {
	Struck, Hidden bool
	Shift          Shift
	// Font decodes every character, and SymbolFont only those in the private use area.
	Font, SymbolFont codepage.Font
}

// Shift is the position of text against the baseline.
type Shift int

// The positions of subscript, ordinary and superscript text.
const (
	Lowered Shift = iota - 1
	Level
	Raised
)

// Format is a change of style. It leaves alone the properties that are nil.
type Format struct {
	Struck, Hidden   *bool
	Shift            *Shift
	Font, SymbolFont *codepage.Font
}

// With returns the style after a change.
func (s Style) With(change Format) Style {
	return Style{
		Struck: valueOr(change.Struck, s.Struck), Hidden: valueOr(change.Hidden, s.Hidden), Shift: valueOr(change.Shift, s.Shift),
		Font: valueOr(change.Font, s.Font), SymbolFont: valueOr(change.SymbolFont, s.SymbolFont),
	}
}

func valueOr[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

// With returns the change that f and then next make.
func (f Format) With(next Format) Format {
	return Format{
		Struck: cmp.Or(next.Struck, f.Struck), Hidden: cmp.Or(next.Hidden, f.Hidden), Shift: cmp.Or(next.Shift, f.Shift),
		Font: cmp.Or(next.Font, f.Font), SymbolFont: cmp.Or(next.SymbolFont, f.SymbolFont),
	}
}

// MaxInheritance limits a chain of base styles, which may be a cycle.
const MaxInheritance = 32

// NamedFormat is a style that a document defines, as a change to its base style.
type NamedFormat[Key comparable] struct {
	Base Key
	Format
}

// Formats holds a document's styles by name.
type Formats[Key comparable] map[Key]NamedFormat[Key]

// Resolve returns what a style and its base styles change.
func (all Formats[Key]) Resolve(name Key) (resolved Format) {
	for range MaxInheritance {
		named, ok := all[name]
		if !ok {
			break
		}
		resolved = named.With(resolved)
		name = named.Base
	}
	return resolved
}
