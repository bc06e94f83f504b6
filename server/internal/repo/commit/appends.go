package commit

import (
	"bytes"

	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// minNotedSize is the size from which reading every version of a file is slow. It is above that of any pointer or link.
const minNotedSize = 16 << 10

// noteAppends sets AppendedTo in the changes of an accepted step, however it was written.
func noteAppends(objects *gitstore.Reader, step checkedStep) error {
	sizes := map[string]int64{}
	for _, change := range step.report.Changes {
		size, err := sizeBeforeAppend(objects, change)
		if err != nil {
			return err
		}
		if size > 0 {
			sizes[change.Path] = size
		}
	}
	for i, change := range step.changes {
		if change.Op == journal.Modify {
			step.changes[i].AppendedTo = sizes[change.Path]
		}
	}
	return nil
}

// sizeBeforeAppend returns zero unless a change only adds to the end of a long file.
func sizeBeforeAppend(objects *gitstore.Reader, change contract.Change) (int64, error) {
	if change.Blob.Size <= minNotedSize || !change.Before.IsFile() {
		return 0, nil
	}
	size, err := objects.Size(change.Before.ID)
	if err != nil || size < minNotedSize || size >= change.Blob.Size {
		return 0, err
	}
	before, err := objects.Blob(change.Before.ID)
	if err != nil {
		return 0, err
	}
	after, err := objects.Blob(change.After.ID)
	if err != nil || !bytes.HasPrefix(after, before) {
		return 0, err
	}
	return size, nil
}
