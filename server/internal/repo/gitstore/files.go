package gitstore

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/fsync"
)

// fileMode is the permission of the files that the store makes.
const fileMode = 0o640

func (s *Store) tempDir() string    { return filepath.Join(s.dir, "tmp") }
func (s *Store) retiredDir() string { return filepath.Join(s.dir, "retired") }
func (s *Store) tempPath() string   { return filepath.Join(s.tempDir(), rand.Text()) }

// Sweep deletes the packs that were retired before the given time, and the files that dead
// processes left before it. It reports whether any retired packs remain.
func (s *Store) Sweep(before time.Time) (remaining bool, err error) {
	lacksIndex := func(path string) bool {
		base, isPack := strings.CutSuffix(path, ".pack")
		_, err := os.Stat(base + ".idx")
		// Earlier releases let a Git that failed leave its unfinished pack here.
		return isPack && errors.Is(err, fs.ErrNotExist) || strings.HasPrefix(filepath.Base(path), "tmp_")
	}
	// The temporary folder and the pack folder hold work in progress, so their
	// cutoff is never later than the longest that Git may run.
	abandoned := time.Now().Add(-maxGitRuntime)
	if before.Before(abandoned) {
		abandoned = before
	}
	// The modification time of a quarantine's folder does not change while a
	// push arrives, so look at the file being received.
	stalled := func(path string) bool {
		info, err := os.Stat(filepath.Join(path, receivedFile))
		return err != nil || info.ModTime().Before(abandoned)
	}
	err = errors.Join(
		sweep(s.retiredDir(), before, func(string) bool { return true }),
		sweep(s.tempDir(), abandoned, stalled),
		sweep(s.packDir(), abandoned, lacksIndex),
	)
	retired, listErr := os.ReadDir(s.retiredDir())
	s.forgetSwept(retired)
	return len(retired) > 0, errors.Join(err, listErr)
}

// SweepUnread is Sweep after a grace period, which for a pack begins only once no Git process can have it open.
// Packs that are kept longer stop counting in Bytes, so that a slow clone uses up nobody's quota.
func (s *Store) SweepUnread(grace time.Duration) (remaining bool, err error) {
	now := time.Now()
	remaining, err = s.Sweep(s.ReadingSince(now).Add(-grace))
	s.forgetRetiredBefore(now.Add(-grace))
	return remaining, err
}

func sweep(dir string, before time.Time, unwanted func(path string) bool) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		if info, statErr := file.Info(); statErr == nil && info.ModTime().Before(before) && unwanted(path) {
			err = errors.Join(err, removeAll(path))
		}
	}
	return err
}

// publish makes a pack durable and then visible. Git and Bothy both overlook a
// .pack until its .idx is there, so only the index needs a rename.
func (s *Store) publish(writePack func(io.Writer) (index []byte, err error), replaced map[ID]ID) (*pack, error) {
	path, tempIndex := s.newPackPath(), s.tempPath()
	var published *pack
	indexed := make(chan error, 1)
	err := fsync.CreateFile(path+".pack", fileMode, func(w io.Writer) error {
		counted := &countingWriter{Writer: w}
		index, err := writePack(counted)
		if err == nil {
			published, err = newPack(path, index, counted.bytes)
		}
		if err == nil {
			// The pack and its index are synced concurrently, so that they can share one flush of the disk.
			go func() { indexed <- fsync.CreateFile(tempIndex, fileMode, fsync.From(bytes.NewReader(index))) }()
		}
		return err
	})
	if published != nil {
		err = errors.Join(err, <-indexed)
	}
	if err == nil {
		s.CrashAt.Reach(crashpoint.PackWritten)
		err = os.Rename(tempIndex, path+".idx")
	}
	if err != nil {
		_ = os.Remove(tempIndex)
		_ = os.Remove(path + ".pack")
		return nil, err
	}
	if err := fsync.Path(s.packDir()); err != nil {
		return nil, err
	}
	published.replaced = replaced
	s.addPack(published)
	return published, nil
}

type countingWriter struct {
	io.Writer
	bytes int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.bytes += int64(n)
	return n, err
}

// publishMoved publishes a pack that Git wrote in the temporary folder, without needing room for a second copy.
func (s *Store) publishMoved(source *pack) (*pack, error) {
	published := *source
	published.path = s.newPackPath()
	for _, extension := range []string{".pack", ".idx"} {
		from := source.path + extension
		err := errors.Join(os.Chmod(from, fileMode), fsync.Path(from))
		if err == nil {
			err = os.Rename(from, published.path+extension)
		}
		if err != nil {
			_ = os.Remove(published.path + ".pack")
			return nil, err
		}
	}
	if err := fsync.Path(s.packDir()); err != nil {
		return nil, err
	}
	s.addPack(&published)
	return &published, nil
}

// publishCopy publishes a pushed pack. It copies the file, for two reasons: S3 Files has no
// hard links, and a write that loses the race for the head publishes the same pack again.
func (s *Store) publishCopy(source *pack) (*pack, error) {
	return s.publish(func(w io.Writer) ([]byte, error) {
		file, err := os.Open(source.path + ".pack")
		if err != nil {
			return nil, err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return source.index, err
	}, nil)
}

// CreateTemp makes a file beside the repository. If the caller dies, Sweep removes it.
func (s *Store) CreateTemp() (*os.File, error) { return os.CreateTemp(s.tempDir(), "") }

// WriteFile durably replaces a file in the repository's folder.
func (s *Store) WriteFile(name string, content io.Reader) error {
	return fsync.ReplaceFile(filepath.Join(s.dir, filepath.FromSlash(name)), s.tempDir(), fileMode, content)
}
