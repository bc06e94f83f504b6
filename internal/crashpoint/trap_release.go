//go:build !testhooks

package crashpoint

// Trap does nothing in a build without the tag "testhooks".
type Trap struct{}

// At returns nil, because this build cannot set a trap.
func At(Step) *Trap { return nil }

// Reach does nothing. The compiler inlines it, so a call costs nothing either.
func (*Trap) Reach(Step) {}
