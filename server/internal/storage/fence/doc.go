// Package fence locks a file that several processes append to, and passes over a holder that has stalled.
//
// Nobody can take a file lock from a paused process, so the others leave it the file. They seal the file,
// by making it read-only, and rename a copy over it. A holder checks for the seal after each write, and so
// knows that a write which passed the check is in every later copy. Whatever else it does reaches only the old file.
//
// The process that copies may stall too, so it needs a turn, which can be taken away. A turn is a file
// with a random name in a folder beside the locked file. Renaming that file fails once it has been taken.
//
// Once that file is complete, it is renamed as ready. From then on the turn stays, and any process may finish it.
//
// Only renames and permissions are used, so this works on NFS and without hard links.
package fence

import (
	"errors"
	"time"
)

const (
	// Patience is how long a holder may show no sign of life before it is passed over.
	Patience = 2 * time.Second
	// waitLimit is how long a holder that is alive may keep another waiting.
	waitLimit = 10 * time.Second
	poll      = time.Millisecond
)

// ErrFenced means that the file has been sealed or replaced, so what was just written may not count. Lock it again and look.
var ErrFenced = errors.New("another process has passed over this one's lock")

// Retry repeats an attempt, which must lock the file anew, for as long as it is fenced.
func Retry(attempt func() error) error {
	for {
		if err := attempt(); !errors.Is(err, ErrFenced) {
			return err
		}
	}
}
