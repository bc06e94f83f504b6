// Package datadir manages the small files at the top of the data folder. Replicas share
// them, so each file is replaced atomically, and is created under a lock.
package datadir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gofrs/flock"

	"bothy.example/bothy/internal/fsync"
)

const (
	// Format is the newest layout that this program reads, and the one it writes.
	Format = 1

	manifestFile = "bothy.json"
	lockFile     = "bothy.lock"
)

// Placement says where each part of the data is kept, such as "ledger": "redis".
type Placement map[string]string

type manifest struct {
	Format    int       `json:"format"`
	Placement Placement `json:"placement"`
}

// Dir is an open data folder.
type Dir struct{ root string }

// Open creates the folder if need be, and refuses one in a newer format.
func Open(path string) (*Dir, error) {
	root, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(root, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the data folder: %w", path, err)
	}
	d := &Dir{root}
	_, err = d.manifest()
	return d, err
}

// Path returns the absolute path of a name in the folder, or of the folder for "".
func (d *Dir) Path(name string) string { return filepath.Join(d.root, name) }

// Check says why the folder is not usable now, as when its filesystem has gone.
func (d *Dir) Check() error {
	_, err := os.Stat(d.Path(manifestFile))
	return err
}

// CheckOwner fails if root is about to work in another user's data folder. The server,
// running as that user, could not open the files that root would leave.
func (d *Dir) CheckOwner() error {
	if info, err := os.Stat(d.Path(manifestFile)); err == nil && os.Geteuid() == 0 {
		if owner := info.Sys().(*syscall.Stat_t).Uid; owner != 0 {
			return fmt.Errorf("the server runs as user %d, and could not open files that root makes in %s: run this with sudo -u '#%[1]d'", owner, d.root)
		}
	}
	return nil
}

// Read returns a file's content.
func (d *Dir) Read(name string) ([]byte, error) { return os.ReadFile(d.Path(name)) }

// Write durably replaces a file, which only its owner can read.
func (d *Dir) Write(name string, content []byte) error {
	return fsync.ReplaceFile(d.Path(name), d.root, 0o600, bytes.NewReader(content))
}

// Locked runs work under the folder's exclusive lock, which all processes share. Calls must not nest.
func (d *Dir) Locked(work func() error) error {
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(d.Path(lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot write in the data folder: %w", err)
	}
	defer lock.Close()
	return work()
}

// ReadOrCreate returns a file's content. If no process has written the file
// yet, it stores and returns the result of create.
func (d *Dir) ReadOrCreate(name string, create func() ([]byte, error)) (content []byte, err error) {
	content, err = d.Read(name)
	if !errors.Is(err, fs.ErrNotExist) {
		return content, err
	}
	err = d.Locked(func() error {
		content, err = d.Read(name)
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		content, err = create()
		if err != nil {
			return err
		}
		return d.Write(name, content)
	})
	return content, err
}

// Compare returns the recorded placement, and fails if the given one contradicts it. Otherwise a
// forgotten flag would open an empty store, and start a second history.
func (d *Dir) Compare(placement Placement) (Placement, error) {
	recorded, err := d.manifest()
	if err != nil {
		return nil, err
	}
	for _, part := range slices.Sorted(maps.Keys(placement)) {
		if was, known := recorded.Placement[part]; known && was != placement[part] {
			return nil, fmt.Errorf("the %s of the data folder %s is %q, but these flags make it %q: give the same --cell, --redis, --dynamodb-table and --s3-bucket as before, or another --data",
				part, d.root, was, placement[part])
		}
	}
	return recorded.Placement, nil
}

// Record stores a placement, so that Compare refuses any other from then on.
func (d *Dir) Record(placement Placement) error {
	return d.Locked(func() error {
		recorded, err := d.Compare(placement)
		if err != nil {
			return err
		}
		known := len(recorded)
		maps.Copy(recorded, placement)
		if len(recorded) == known {
			return nil
		}
		content, err := json.Marshal(manifest{Format, recorded})
		if err != nil {
			return err
		}
		return d.Write(manifestFile, append(content, '\n'))
	})
}

func (d *Dir) manifest() (manifest, error) {
	recorded := manifest{Format, Placement{}}
	content, err := d.Read(manifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return recorded, nil
	} else if err == nil {
		err = json.Unmarshal(content, &recorded)
	}
	if recorded.Format > Format {
		return recorded, fmt.Errorf("the data folder %s is in format %d, and this bothyd reads formats up to %d: run a newer bothyd", d.root, recorded.Format, Format)
	}
	if err != nil {
		return recorded, fmt.Errorf("cannot read %s: %w", d.Path(manifestFile), err)
	}
	return recorded, nil
}
