package contract

import (
	"fmt"

	"bothy.example/bothy/gen/models"
)

// RulePurged is broken by a write that would bring purged content back.
const RulePurged = "purged"

const isPurged, deleteIt = "is a file that an owner has purged from this repository", "Delete your copy of it."

// PurgedFile is the violation of a file that has the content of a purged one.
func PurgedFile(path string) models.Violation {
	return models.Violation{Rule: RulePurged, Path: path, Message: fmt.Sprintf("%q %s", path, isPurged), Fix: deleteIt}
}

// PurgedUpload is PurgedFile for a large file that has no path yet.
func PurgedUpload(oid string) models.Violation {
	return models.Violation{Rule: RulePurged, OID: oid, Message: "the upload " + oid + " " + isPurged, Fix: deleteIt}
}
