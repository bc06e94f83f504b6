package send

import (
	"fmt"
	"net/http"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
)

// check refuses the paths and texts that the server would refuse, before anything is uploaded. JSON could not even carry some of them.
func (b *builder) check(edits []*state.Entry) error {
	var violations []models.Violation
	for _, entry := range edits {
		if err := pathrule.Check(entry.Path); err != nil {
			violations = append(violations, models.Violation{
				Rule: "path", Path: entry.Path, Message: fmt.Sprintf("%q %v", entry.Path, err), Fix: "Rename it, or add it to .gitignore.",
			})
		} else if b.outgrewText(entry) {
			message, fix := lfs.TextTooLarge(entry.Path, entry.Disk.Size)
			violations = append(violations, models.Violation{Rule: "max_inline_bytes", Path: entry.Path, Message: message, Fix: fix})
		}
	}
	if len(violations) == 0 {
		return nil
	}
	return Refusal(violations)
}

// outgrewText reports whether sending a file would turn text that others may be writing to into a pointer.
func (b *builder) outgrewText(e *state.Entry) bool {
	return isText(e.Base) && e.Base.Size > 0 && !e.Disk.Pointer && e.Disk.Size > lfs.MaxTextSize && !lfs.IsBinary(b.tree.Start(e.Path, lfs.SniffSize))
}

// Refusal is the error that the server would give for violations, of which there must be at least one.
func Refusal(violations []models.Violation) error {
	return &bothy.Problem{Problem: models.Problem{
		Status: http.StatusUnprocessableEntity, Title: http.StatusText(http.StatusUnprocessableEntity), Code: bothy.CodeContractViolation,
		Detail: violations[0].Message, Hint: violations[0].Fix, Violations: violations,
	}}
}
