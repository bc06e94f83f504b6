package repo

import (
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// ProposedFile is what a dry run would make of one path. Its object may be in no store.
type ProposedFile struct {
	Change  journal.Change
	Entry   gitstore.Entry
	Content []byte
}
