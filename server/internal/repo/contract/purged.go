package contract

import (
	"fmt"

	"bothy.example/bothy/gen/models"
)

// RulePurged is broken by a write that would bring purged content back.
const RulePurged = "purged"

// PurgedFile is the violation of a file that has the content of a purged one. The path is empty for an upload.
func PurgedFile(path string) models.Violation {
	what := "the upload"
	if path != "" {
		what = fmt.Sprintf("%q", path)
	}
	return models.Violation{Rule: RulePurged, Path: path, Message: what + " is a file that an owner has purged from this repository", Fix: "Delete your copy of it."}
}
